// The module that pages import.
import type * as Api from "./api";
import { openViewer } from "./viewer";

export const createViewer: typeof Api.createViewer = (canvas, settings) =>
    openViewer(canvas, settings, settings.wasm ?? new URL("gesso.wasm", import.meta.url));
