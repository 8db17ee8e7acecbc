/* The ways that PVR and KTX files store texels, and copying them into an image. */
#ifndef GESSO_FORMATS_IMAGE_CODECS_H
#define GESSO_FORMATS_IMAGE_CODECS_H

#include "formats/image/reader.h"

/* Which number a container names a codec by. */
typedef enum gesso_codec_key {
    /* The low byte of the flags. */
    GESSO_CODEC_PVR2,
    /* The 64-bit pixel format. */
    GESSO_CODEC_PVR3,
    /* The internal format if compressed, and otherwise GESSO_KTX_PLAIN(). */
    GESSO_CODEC_KTX,
    GESSO_CODEC_KEY_COUNT
} gesso_codec_key;

#define GESSO_KTX_PLAIN(format, type) ((uint64_t)(type) << 32 | (format))

typedef struct gesso_codec gesso_codec;

/* A texture file, as its header describes it. */
typedef struct gesso_container {
    const gesso_codec *codec;
    /* Of uncompressed rows; 0 for none. */
    size_t row_alignment;
    size_t depth, array_length;
    /* Letters such as "XxYyZz", where a PVR file gives the order of its faces. */
    gesso_span face_order;
    gesso_span faces[GESSO_MOST_IMAGE_LEVELS][GESSO_IMAGE_CUBE_FACES];
} gesso_container;

/* Sets the container's codec, and the image's codec name, pixel format and `has_alpha`. */
void gesso_container_set_codec(gesso_container *container, gesso_codec_key key, uint64_t code,
                               gesso_image *image);

/* Marks the image as unsupported, with `adjective` put before its codec's name. */
void gesso_container_refuse_codec(const gesso_container *container, const char *adjective,
                                  gesso_image *image);

/* Bytes that the file has for one face of a level. */
size_t gesso_container_face_bytes(const gesso_container *container, const gesso_image *image,
                                  size_t level);

/* Finds the `faces` of a container in the data that follows its header. */
typedef bool gesso_face_finder(gesso_container *container, gesso_span data,
                               const gesso_image *image, gesso_error *error);

/* Does the rest of a reader's work, once the header is read. */
bool gesso_container_read(gesso_container *container, gesso_face_finder *find, gesso_span data,
                          bool header_only, gesso_image *image, gesso_error *error);

#endif
