// The functions of src/os/browser.h, as a library for Emscripten's linker. They only carry values
// in and out of the program's memory; the work is that of `Module.host`, in program.ts.
/* global Asyncify, GL, HEAP32, HEAPF64, HEAPU8, LibraryManager, Module, UTF8ToString, mergeInto,
   stringToUTF8 */
mergeInto(LibraryManager.library, {
    gesso_browser_open_context__deps: ["$GL"],
    gesso_browser_open_context: function (isShown, hasDepth) {
        var gl = Module["host"].openContext(!!isShown, !!hasDepth);
        if (!gl) {
            return 0;
        }
        var handle = GL.registerContext(gl, { majorVersion: 2, enableExtensionsByDefault: false });
        GL.makeContextCurrent(handle);
        return handle;
    },
    gesso_browser_close_context: function (handle) {
        Module["host"].closeContext(GL.getContext(handle).GLctx);
        GL.contexts[handle] = null;
    },
    gesso_browser_use_context: function (handle) {
        GL.makeContextCurrent(handle);
    },
    gesso_browser_current_context: function () {
        return GL.currentContext ? GL.currentContext.handle : 0;
    },
    gesso_browser_measure_canvas: function (size) {
        HEAPF64.set(Module["host"].canvas.measure(), size >> 3);
    },
    gesso_browser_set_title: function (title) {
        Module["host"].setTitle(UTF8ToString(title));
    },
    gesso_browser_set_full_screen: function (isFullScreen) {
        Module["host"].canvas.setFullScreen(!!isFullScreen);
    },
    gesso_browser_capture_mouse: function (isCaptured) {
        Module["host"].canvas.captureMouse(!!isCaptured);
    },
    gesso_browser_present: function () {
        Module["host"].present();
    },
    gesso_browser_next_event: function (fields, text, capacity) {
        var event = Module["host"].canvas.nextEvent();
        if (event) {
            HEAPF64.set(event.fields, fields >> 3);
            stringToUTF8(event.text, text, capacity);
        }
        return !!event;
    },
    gesso_browser_wait__deps: ["$Asyncify"],
    gesso_browser_wait: function (seconds) {
        Asyncify.handleSleep(function (wakeUp) {
            Module["host"].wait(seconds, wakeUp);
        });
    },
    gesso_browser_decode_image: function (file, fileBytes, keepsValues, size, rgba) {
        var image = Module["host"].files.findImage(HEAPU8.subarray(file, file + fileBytes), !!keepsValues);
        if (image) {
            HEAP32.set([image.width, image.height], size >> 2);
        }
        if (image && rgba) {
            HEAPU8.set(image.rgba, rgba);
        }
        return !!image;
    },
    gesso_browser_measure_text: function (font, size, first, second, lengths) {
        HEAPF64.set(Module["host"].glyphs.measure(UTF8ToString(font), size, first, second), lengths >> 3);
    },
    gesso_browser_draw_glyph: function (font, size, character, halo, x, y, width, height, coverage) {
        Module["host"].glyphs.draw(UTF8ToString(font), size, character, halo, x, y, width,
                                   HEAPU8.subarray(coverage, coverage + width * height));
    },
    web_tell: function (news, text) {
        Module["host"].tell(news, UTF8ToString(text));
    },
});
