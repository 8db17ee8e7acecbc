// One run of a WebAssembly program on a canvas. This is the `host` that library.js calls.
import create, { type Runtime } from "program";
import type { Canvas } from "./canvas";
import type { Files } from "./files";
import { Glyphs } from "./glyphs";

/** Deep, so that a model can name files in the folders above its own. */
const FOLDER = "/_/_/_/_/_/_/_/_";

/** WebGL's extensions work only once they are asked for, which takes milliseconds each. These are the
 * ones that src/gpu/gl looks for. */
const EXTENSIONS = ["WEBGL_debug_renderer_info", "EXT_color_buffer_float", "EXT_color_buffer_half_float",
                    "OES_texture_float_linear"];

export const NO_WEBGL = "This needs WebGL 2, which this browser lacks or has turned off.";

export function openWebGl(canvas: HTMLCanvasElement, hasDepth: boolean): WebGL2RenderingContext | null {
    const gl = canvas.getContext("webgl2", {
        alpha: false, antialias: false, depth: hasDepth, stencil: hasDepth, preserveDrawingBuffer: true,
    });
    for (const name of EXTENSIONS) {
        gl?.getExtension(name);
    }
    return gl;
}

export interface Listener {
    onTitle?: (title: string) => void;
    onPrint?: (line: string) => void;
    /** From web/main.c. */
    onNews?: (news: number, text: string) => void;
    /** Whenever the loop gives way to the browser: whether it has drawn since it last did, and
     * whether only input can wake it. */
    onWait?: (hasDrawn: boolean, isIdle: boolean) => void;
}

export class Program {
    readonly glyphs = new Glyphs();
    runtime!: Runtime;
    private hasDrawn = false;
    private fail?: (cause: unknown) => void;
    private readonly mounted = new WeakSet<Uint8Array>();

    private constructor(readonly canvas: Canvas, readonly files: Files, private readonly listener: Listener) {}

    static async create(code: WebAssembly.Module, canvas: Canvas, files: Files, listener: Listener): Promise<Program> {
        const program = new Program(canvas, files, listener);
        program.runtime = await new Promise((resolve, reject) => {
            create({
                host: program,
                locateFile: (name) => name,
                print: listener.onPrint ?? console.log,
                printErr: listener.onPrint ?? console.error,
                instantiateWasm(imports, take) {
                    WebAssembly.instantiate(code, imports).then(take, reject);
                    return {};
                },
            }).then(resolve, reject);
        });
        program.runtime.FS.mkdirTree(FOLDER);
        program.runtime.FS.chdir(FOLDER);
        return program;
    }

    /** Shows the program the files that have come since it last looked. A file that it has open
     * keeps its old content. */
    mount(): void {
        const { FS } = this.runtime;
        for (const [name, bytes] of this.files.contents) {
            if (!this.mounted.has(bytes)) {
                const path = `${FOLDER}/${name}`;
                FS.mkdirTree(path.replace(/[^/]*$/, ""));
                if (FS.analyzePath(path).exists) {
                    FS.unlink(path);
                }
                FS.writeFile(path, bytes, { canOwn: true });
                this.mounted.add(bytes);
            }
        }
    }

    /** Calls a function as main() is called, and gives its status when it returns. */
    run(entry: string, ...words: string[]): Promise<number> {
        const { runtime } = this;
        this.mount();
        const addresses = [entry, ...words].map((word) => runtime.allocateUTF8(word));
        const argv = runtime._malloc(4 * (addresses.length + 1));
        runtime.HEAPU32.set([...addresses, 0], argv / 4);
        return new Promise((resolve, reject) => {
            this.fail = reject;
            runtime.ccall(entry, "number", ["number", "number"], [addresses.length, argv], { async: true })
                .then(resolve, reject);
        });
    }

    /** Does what dropping these does, once `files` has them. */
    drop(names: string[]): void {
        this.mount();
        for (const text of names) {
            this.canvas.push({ type: "drop", text });
        }
        this.canvas.push({ type: "dropEnd" });
    }

    openContext(isShown: boolean, hasDepth: boolean): WebGL2RenderingContext | null {
        return openWebGl(isShown ? this.canvas.element : document.createElement("canvas"), hasDepth);
    }

    closeContext(gl: WebGL2RenderingContext): void {
        if (gl.canvas !== this.canvas.element) {
            gl.getExtension("WEBGL_lose_context")?.loseContext();
        }
    }

    setTitle(title: string): void {
        this.listener.onTitle?.(title);
    }

    tell(news: number, text: string): void {
        this.listener.onNews?.(news, text);
    }

    present(): void {
        this.hasDrawn = true;
    }

    wait(seconds: number, wakeUp: () => void): void {
        const { canvas } = this;
        let timer: number | undefined;
        const awaitFrame = () => {
            canvas.onInput = undefined;
            clearTimeout(timer);
            requestAnimationFrame(() => {
                try {
                    wakeUp();
                } catch (cause) {
                    this.fail?.(cause);
                }
            });
        };
        if (seconds <= 0 || canvas.hasEvents) {
            awaitFrame();
        } else {
            canvas.onInput = awaitFrame;
            timer = seconds < Infinity ? setTimeout(awaitFrame, Math.ceil(1000 * seconds)) : undefined;
        }
        this.listener.onWait?.(this.hasDrawn, seconds === Infinity && !canvas.hasEvents);
        this.hasDrawn = false;
    }
}
