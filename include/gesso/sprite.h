/* The 2D layer: a canvas holds a tree of nodes, which are groups, sprites, shapes, labels and
 * menus. See docs/sprites.md. Lengths are in pixels of the finished picture, with y upwards. A
 * canvas and its nodes belong to their context's thread. */
#ifndef GESSO_SPRITE_H
#define GESSO_SPRITE_H

#include <gesso/events.h>
#include <gesso/label.h>
#include <gesso/shader_inputs.h>

enum {
    GESSO_DEEPEST_NODE = 256,
    GESSO_MOST_SHAPE_POINTS = 1024
};

typedef struct gesso_canvas gesso_canvas;
typedef struct gesso_node gesso_node;

/* What a node is filled with. None of it is copied or owned. */
typedef struct gesso_sprite_paint {
    gesso_texture *texture; /* top row at v = 0; with neither this nor a program, nothing shows */
    gesso_program *program; /* default: the texture times the tint */
    gesso_texture *extra_textures[GESSO_MOST_SHADER_TEXTURES - 1]; /* the program's second and on */
    gesso_settings *settings;                                      /* the program's uniforms */
    bool premultiplied; /* the texture is; so, then, are the program's vertex colour and result */
} gesso_sprite_paint;

typedef enum gesso_node_shape_kind {
    GESSO_NO_SHAPE,
    GESSO_RECTANGLE, /* fills the node's box */
    GESSO_CIRCLE,    /* an ellipse, where the box is not square */
    GESSO_LINE,      /* through its points, with round ends and joints */
    GESSO_POLYGON    /* of any outline; a place that it winds round twice is a hole */
} gesso_node_shape_kind;

/* Its edges are smooth at any scale. */
typedef struct gesso_node_shape {
    gesso_node_shape_kind kind;
    float color[4];     /* unlike the tint, it does not reach the children */
    float radius;       /* of a rectangle's corners */
    float line_width;   /* above 0: only the outline, which lies inside a rectangle or a circle */
    float (*points)[2]; /* from the node's position; the node owns them, and you may move them */
    size_t point_count; /* it may be lowered */
} gesso_node_shape;

/* How a node meets what is under it. Its opacity fades each of them out. */
typedef enum gesso_node_blend {
    GESSO_NODE_NORMAL,
    GESSO_NODE_ADD,
    GESSO_NODE_MULTIPLY,
    GESSO_NODE_SCREEN
} gesso_node_blend;

/* May change or destroy anything, its own node and canvas too. False is a failure. */
typedef bool (*gesso_node_action)(gesso_node *node, gesso_error *error);

/* Change any field at any time. A node is made only by the functions below; the canvas owns it. */
struct gesso_node {
    float position[2];      /* of its anchor, from its parent's */
    float anchor[2];        /* in its box: 0, 0 is the bottom left corner and 1, 1 the top right */
    float size[2];          /* of its box, before scaling; labels and menus set their own */
    float scale[2];         /* starts at 1; a negative one mirrors */
    float rotation_degrees; /* anticlockwise, round the anchor */
    /* Siblings are drawn by rising z, and then as they were added; below 0, behind their parent. */
    int z;
    float tint[3], opacity; /* start at 1, and multiply those of the children */
    bool hidden;            /* with its children */
    gesso_rect region;      /* of the texture, from its top left corner; default: all */
    gesso_sprite_paint paint;
    gesso_node_action action; /* runs when the box is clicked, touched, or chosen in a menu */
    void *user;
    gesso_node_shape shape; /* in place of the paint */
    gesso_node_blend blend; /* of the children too, unless they have another */
    float origin[2]; /* a share of the picture's size that moves it: 1, 1 is to the top right */
};

/* Where a new node starts. */
typedef struct gesso_node_place {
    float position[2], anchor[2];
    float rotation_degrees;
    int z;
    float origin[2];
} gesso_node_place;

typedef struct gesso_canvas_desc {
    const gesso_shader_clock *clock; /* for sprites' programs; must outlive the canvas */
} gesso_canvas_desc;

/* `desc` may be NULL. */
GESSO_API gesso_canvas *gesso_canvas_create(gesso_context *context, const gesso_canvas_desc *desc,
                                            gesso_error *error);
GESSO_API void gesso_canvas_destroy(gesso_canvas *canvas);

/* A group at the picture's bottom left corner. */
GESSO_API gesso_node *gesso_canvas_root(gesso_canvas *canvas);

/* Draws over whatever came before it in the list, with no depth test. */
GESSO_API gesso_producer gesso_canvas_producer(gesso_canvas *canvas);

/* Lets menus and nodes with an action have the event. `is_taken`, which may be NULL, tells whether
 * one did; then the picture may have changed. Fails only if an action does. */
GESSO_API bool gesso_canvas_take_event(gesso_canvas *canvas, const gesso_event *event,
                                       bool *is_taken, gesso_error *error);

/* The canvas reads each file once, however many sprites name it, and keeps it to its own end. */
typedef struct gesso_sprite_desc {
    const char *image; /* a file, in place of `paint.texture` */
    gesso_node_place place;
    float size[2];      /* default: the region's */
    gesso_rect region;  /* as in the node */
    const char *shader; /* a file or a built-in effect's name, in place of `paint.program` */
    /* As gesso_ramp_load takes it: the second texture. With no program, the ramp effect runs. */
    const char *ramp;
    gesso_sampling sampling; /* of `image` */
    gesso_sprite_paint paint;
} gesso_sprite_desc;

/* `place` may be NULL. */
GESSO_API gesso_node *gesso_node_add_group(gesso_node *parent, const gesso_node_place *place,
                                           gesso_error *error);
GESSO_API gesso_node *gesso_node_add_sprite(gesso_node *parent, const gesso_sprite_desc *desc,
                                            gesso_error *error);

typedef struct gesso_node_shape_desc {
    gesso_node_shape_kind kind;
    gesso_node_place place;
    float size[2]; /* of a rectangle or an ellipse */
    /* Of a rectangle's corners; or of a circle, whose anchor is then its centre unless given. */
    float radius;
    const char *color;   /* as gesso_color_parse reads it; default black */
    float line_width;    /* a line's defaults to 1 */
    const float *points; /* x and y of each; copied */
    size_t point_count;
} gesso_node_shape_desc;

GESSO_API gesso_node *gesso_node_add_shape(gesso_node *parent, const gesso_node_shape_desc *desc,
                                           gesso_error *error);

/* `style` and `place` may be NULL. Unless it is turned or scaled, a label keeps to whole pixels. */
GESSO_API gesso_node *gesso_node_add_label(gesso_node *parent, const char *text,
                                           const gesso_label_style *style,
                                           const gesso_node_place *place, gesso_error *error);

/* The node's own label, to change its text or style; NULL for other nodes. */
GESSO_API gesso_label *gesso_node_label(gesso_node *node);

/* Gives a label up to 1,000 bytes of text, as printf would. The same text again costs nothing. */
GESSO_API bool gesso_node_print(gesso_node *node, gesso_error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

typedef struct gesso_menu_item {
    const char *text;
    gesso_node_action action; /* with none, the item is a heading */
    void *user;
} gesso_menu_item;

typedef struct gesso_menu_desc {
    const gesso_menu_item *items; /* each becomes a label */
    size_t item_count;
    gesso_label_style style;
    gesso_node_place place;
    bool is_row;   /* from left to right; default: a column, from the top */
    float padding; /* between items */
} gesso_menu_desc;

/* A menu lines up all its children that are not hidden, and sets their positions and anchors. Any
 * node that is added to it and given an action is a further item. */
GESSO_API gesso_node *gesso_node_add_menu(gesso_node *parent, const gesso_menu_desc *desc,
                                          gesso_error *error);

/* In drawing order, as of the last frame or event; NULL past the last. */
GESSO_API gesso_node *gesso_node_first_child(gesso_node *node);
GESSO_API gesso_node *gesso_node_next_sibling(gesso_node *node);

/* With its children. Of the root, only the children go. */
GESSO_API void gesso_node_destroy(gesso_node *node);

#endif
