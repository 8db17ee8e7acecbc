/* A name that no dialect has is put in lower case with no underscores, and then compared with lists
 * of words, both whole and less its prefixes. Any further word makes it the user's own: `lightMVP`
 * and `start_time` have no meaning. */
#include "glsl/spellings.h"

#include "base/memory.h"
#include "base/word_list.h"

#include <stdio.h>

enum {
    NAME_BYTES = 64,
    LONGEST_HOST_PREFIX = 3 /* as in osg_ModelViewMatrix */
};

/* A name may say what kind of variable it is, or whose, and then what type it has. */
static const char KINDS[] =
    "u un uni unif uniform a attr attrib attribute in i g m my vs fs cc ext unity";
static const char TYPES[] = "f v v2 v3 v4 vec2 vec3 vec4 m m3 m4";
/* These are as short as a host's prefix, but change what a matrix is. */
static const char SHORT_WORDS[] = "inv old pre sun sky tex uv env ref obj";

#define VECTOR(what, fewest, most)                                                                 \
    .meaning = GESSO_MEANS_##what, .fewest_rows = (fewest), .most_rows = (most), .names =
#define MATRIX(what) VECTOR(what, 3, 4)
#define INPUT(what) .meaning = GESSO_MEANS_##what, .names =

/* Less the word for a matrix, and those for its inverse and transpose. */
static const gesso_known_name MATRICES[] = {
    {MATRIX(MODEL) "m model world object obj modeltoworld objecttoworld localtoworld"},
    {MATRIX(VIEW) "v view viewing camera cameraview lookat worldtoview worldtocamera"},
    {MATRIX(PROJECTION) "p proj project projection persp perspective ortho cameraprojection"},
    {MATRIX(MODEL_VIEW) "mv vm modelview viewmodel worldview"},
    {MATRIX(MODEL_VIEW) "n norm normal normals", .detail = GESSO_FOR_NORMALS},
    {MATRIX(VIEW_PROJECTION) "vp pv viewproj viewprojection projview projectionview"},
    {MATRIX(MODEL_VIEW_PROJECTION) "mvp wvp pvm pmv mvproj modelviewproj modelviewproject "
                                   "modelviewprojection "
                                   "worldviewproj worldviewprojection projmodelview "
                                   "projectionmodelview projviewmodel projectionviewmodel"},
    {MATRIX(IDENTITY) "tex texture uv texcoord"},
};

static const gesso_known_name VECTORS[] = {
    {VECTOR(EYE, 3,
            4) "eye eyepos eyeposition camera campos camerapos cameraposition viewpos viewposition",
     .detail = GESSO_IN_SHADERS_SPACE},
    {VECTOR(LIGHT_DIRECTION, 3, 4) "lightdir lightdirection lightvec lightvector tolight",
     .detail = GESSO_IN_SHADERS_SPACE},
    {VECTOR(LIGHT_POSITION, 3, 4) "light lightpos lightposition", .detail = GESSO_IN_SHADERS_SPACE},
    {VECTOR(TINT, 3, 4) "color colour basecolor diffusecolor materialcolor objectcolor coldiffuse"},
    {VECTOR(CONSTANT, 3, 4) "lightcolor lightcolour", .constant = 1},
    {VECTOR(CONSTANT, 1, 1) "pointsize", .constant = 1},
    {VECTOR(TIME, 1, 1) "time seconds globaltime elapsedtime currenttime"},
    {VECTOR(DELTA, 1, 1) "deltatime timedelta"},
    {VECTOR(FRAME_RATE, 1, 1) "framerate"},
    {VECTOR(FRAME, 1, 1) "frame framenumber frameindex"},
    {VECTOR(DATE, 4, 4) "date"},
    {VECTOR(MOUSE, 2, 4) "mouse mousepos mouseposition"},
    {VECTOR(RESOLUTION, 2,
            3) "resolution screenresolution screensize viewsize viewportsize windowsize"},
    {VECTOR(VIEWPORT, 2, 4) "viewport"},
    {VECTOR(NEAR, 1, 1) "near znear nearplane cameranear"},
    {VECTOR(FAR, 1, 1) "far zfar farplane camerafar"},
    {VECTOR(TEXTURE_SIZE, 2, 3) "tex0resolution texturesize textureresolution"},
};

/* Too short to be sought inside other words. */
static const gesso_known_name INPUTS[] = {
    {INPUT(POSITION) "xyz coord2d coord3d vtx"},
    {INPUT(NORMAL) "nor nrm"},
    {INPUT(TEXCOORD) "tex st tc tcoord"},
    {INPUT(COLOR) "col rgb rgba"},
    {INPUT(RADIUS) "rad"},
};

/* The first that fits counts: "vertexNormal" is no position. */
static const gesso_known_name PARTS[] = {
    {.meaning = GESSO_MEANS_NORMAL, .names = "norm"},
    {.meaning = GESSO_MEANS_TANGENT, .names = "tangent"},
    {.meaning = GESSO_MEANS_COLOR, .names = "color colour"},
    {.meaning = GESSO_MEANS_RADIUS, .names = "radius"},
    {.meaning = GESSO_MEANS_TEXCOORD, .names = "texc tex_c texture uv"},
    {.meaning = GESSO_MEANS_POSITION, .names = "pos vert"},
};

/* Lower case, with no underscores. A name too long for any list comes out empty. */
static gesso_text squeeze(gesso_text name, char letters[NAME_BYTES]) {
    size_t length = 0;
    for (size_t i = 0; i < name.length && name.length < NAME_BYTES; i++) {
        char c = name.start[i];
        if (c != '_') {
            letters[length++] = (char)(gesso_is_upper(c) ? c - 'A' + 'a' : c);
        }
    }
    letters[length] = '\0';
    return (gesso_text){letters, length};
}

typedef struct word_table {
    const gesso_known_name *rows;
    size_t count;
} word_table;

#define TABLE(rows) ((word_table){(rows), GESSO_COUNT(rows)})

static const gesso_known_name *find_whole(word_table table, gesso_text name) {
    for (size_t i = 0; name.length > 0 && i < table.count; i++) {
        if (gesso_is_among(name, table.rows[i].names)) {
            return &table.rows[i];
        }
    }
    return NULL;
}

/* Whether the text is nothing, a kind, a type, or a kind and then a type. */
static bool is_prefix(gesso_text text) {
    bool is = text.length == 0;
    for (size_t length = 0; !is && length <= text.length; length++) {
        is = (length == 0 || gesso_is_among((gesso_text){text.start, length}, KINDS)) &&
             (length == text.length || gesso_is_among(gesso_text_after(text, length), TYPES));
    }
    return is;
}

/* Behind the shortest prefix that will do, so that "mvp" is not "vp" behind an "m". */
static const gesso_known_name *find_words(word_table table, gesso_text name) {
    for (size_t length = 0; length < name.length; length++) {
        const gesso_known_name *row = is_prefix((gesso_text){name.start, length})
                                          ? find_whole(table, gesso_text_after(name, length))
                                          : NULL;
        if (row) {
            return row;
        }
    }
    return NULL;
}

/* Cuts out the first of `words` that is there. */
static bool take_word(char *letters, const char *words) {
    gesso_text list = gesso_text_from(words);
    for (gesso_text word; (word = gesso_text_next_item(&list)).length > 0;) {
        char *at = memmem(letters, strlen(letters), word.start, word.length);
        if (at) {
            memmove(at, at + word.length, strlen(at + word.length) + 1);
            return true;
        }
    }
    return false;
}

/* Takes off a host's short mark, such as the "osg_" of "osg_ViewMatrix". */
static gesso_text after_host_prefix(gesso_text name) {
    const char *mark = memchr(name.start, '_', name.length);
    char letters[NAME_BYTES];
    gesso_text prefix = squeeze(gesso_text_between(name.start, mark ? mark : name.start), letters);
    /* The "m_" of a member says nothing of the model: m_V is the view, and m_VP is no mvp. */
    bool is_member = gesso_text_starts_with(name, "m_") &&
                     gesso_is_upper(gesso_text_first(gesso_text_after(name, 2)));
    bool is_hosts =
        is_member || (prefix.length <= LONGEST_HOST_PREFIX &&
                      !gesso_is_among(prefix, SHORT_WORDS) && !find_whole(TABLE(MATRICES), prefix));
    gesso_text rest = gesso_text_between(mark ? mark : name.start, gesso_text_end(name));
    return is_hosts ? rest : name;
}

static bool guess_matrix(gesso_text name, gesso_known_name *meaning) {
    char letters[NAME_BYTES];
    squeeze(name, letters);
    /* "inv" could else be found across a prefix, as in "in_view". */
    bool has_inverse =
        gesso_text_has_any_case(name, "inv") && !gesso_text_has_any_case(name, "inview");
    int detail = take_word(letters, "transposed transpose") ? GESSO_TRANSPOSE : 0;
    detail |= has_inverse && take_word(letters, "inverse inverted inv") ? GESSO_INVERSE : 0;
    bool says_matrix = take_word(letters, "transformation transform xform");
    says_matrix |= take_word(letters, "matrix mat3 mat4 mat mtx");
    gesso_text rest = gesso_text_from(letters);
    const gesso_known_name *row = find_words(TABLE(MATRICES), rest);
    if (!row && says_matrix && is_prefix(rest)) {
        /* Just "the matrix". */
        row = find_whole(TABLE(MATRICES), gesso_text_from("mvp"));
    }
    if (row) {
        *meaning = *row;
        meaning->detail ^= detail;
    }
    return row != NULL;
}

bool gesso_meaning_of_uniform(gesso_text name, bool is_matrix, gesso_known_name *meaning) {
    const gesso_known_name *row = gesso_known_name_find(name, GESSO_NAME_UNIFORM);
    if (row && is_matrix == gesso_meaning_is_matrix(row->meaning)) {
        *meaning = *row;
        return true;
    }
    char letters[NAME_BYTES];
    row = is_matrix ? NULL : find_words(TABLE(VECTORS), squeeze(name, letters));
    *meaning = row ? *row : (gesso_known_name){0};
    bool is_known = is_matrix ? guess_matrix(after_host_prefix(name), meaning) : row != NULL;
    meaning->is_guess = true;
    return is_known;
}

static const gesso_known_name *find_by_part(gesso_text name) {
    for (size_t i = 0; i < GESSO_COUNT(PARTS); i++) {
        gesso_text list = gesso_text_from(PARTS[i].names);
        for (gesso_text item; (item = gesso_text_next_item(&list)).length > 0;) {
            char part[16];
            snprintf(part, sizeof part, "%.*s", (int)item.length, item.start);
            if (gesso_text_has_any_case(name, part)) {
                return &PARTS[i];
            }
        }
    }
    return NULL;
}

const gesso_known_name *gesso_meaning_of_input(gesso_text name, gesso_name_kind kind) {
    char letters[NAME_BYTES];
    gesso_text squeezed = squeeze(name, letters);
    const gesso_known_name *row = gesso_known_name_find(name, kind);
    row = row ? row : find_by_part(name);
    return row ? row : find_words(TABLE(INPUTS), squeezed);
}

bool gesso_is_meaning(gesso_text name) {
    gesso_known_name meaning;
    return gesso_meaning_of_input(name, GESSO_NAME_ATTRIBUTE) ||
           gesso_meaning_of_uniform(name, true, &meaning) ||
           gesso_meaning_of_uniform(name, false, &meaning);
}
