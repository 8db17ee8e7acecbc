#include "formats/image/jpeg_errors.h"

#include <jerror.h>

static void fail(j_common_ptr codec) {
    gesso_jpeg_errors *errors = (gesso_jpeg_errors *)codec->err;
    char cause[JMSG_LENGTH_MAX];
    errors->manager.format_message(codec, cause);
    int code = errors->manager.msg_code;
    gesso_fail(errors->error, "%s", code == JWRN_JPEG_EOF ? "the file is cut short" : cause);
    longjmp(errors->escape, 1);
}

/* After most warnings libjpeg makes up the pixels that it lacks, so those are errors here. */
static void handle_message(j_common_ptr codec, int level) {
    int code = codec->err->msg_code;
    bool is_harmless = level >= 0 || code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                       code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (!is_harmless) {
        fail(codec);
    }
}

struct jpeg_error_mgr *gesso_jpeg_errors_start(gesso_jpeg_errors *errors, gesso_error *error) {
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = fail;
    errors->manager.emit_message = handle_message;
    errors->error = error;
    return &errors->manager;
}
