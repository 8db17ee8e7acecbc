// The viewer on a canvas. Its program ends with a lost context, and another then takes up its view.
import type * as Api from "./api";
import { Canvas } from "./canvas";
import { compressPicture, Files } from "./files";
import { NO_WEBGL, openWebGl, Program } from "./program";

/** In the order of viewer_news. */
const NEWS = ["loaded", "refused", "saved", "stopping"] as const;
const LOST = "The browser has taken the graphics context away. The picture returns when it gives that back.";
const PICTURE = "/tmp/picture.png";
const DOWNLOAD_MILLISECONDS = 60_000;

type Scalar = string | number;
type Value = string | string[] | null;

/** As web/main.c reads it. */
interface Request {
    do?: "load" | "set" | "save" | "describe" | "keys";
    inputs?: string[];
    options?: [name: string, value: Value][];
    path?: string;
}

function spell(value: unknown): Value {
    if (value === null || value === false) {
        return null;
    }
    if (Array.isArray(value)) {
        return value.map(String);
    }
    if (typeof value === "object") {
        return Object.entries(value).map(([name, item]) => `${name}=${String(item)}`);
    }
    return value === true ? "" : (value as Scalar).toString();
}

function spellOptions(options: Api.Options = {}): [string, Value][] {
    return Object.entries(options)
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => [name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`), spell(value)]);
}

async function compile(wasm: string | URL | Uint8Array): Promise<WebAssembly.Module> {
    if (wasm instanceof Uint8Array) {
        return WebAssembly.compile(new Uint8Array(wasm));
    }
    const response = await fetch(wasm);
    if (!response.ok) {
        throw new Error(`${String(wasm)}: the server did not send it (HTTP status ${String(response.status)})`);
    }
    return WebAssembly.compile(await response.arrayBuffer());
}

function download(name: string, file: Blob): void {
    const link = document.createElement("a");
    link.download = name.replace(/.*\//, "");
    link.href = URL.createObjectURL(file);
    link.click();
    setTimeout(() => { URL.revokeObjectURL(link.href); }, DOWNLOAD_MILLISECONDS);
}

export class Viewer implements Api.Viewer {
    private readonly files = new Files();
    private readonly canvas: Canvas;
    private readonly listening = new AbortController();
    /** While its loop runs. */
    private program?: Program;
    private ended: Promise<void> = Promise.resolve();
    /** What the next program starts on. */
    private view: Request = {};
    private refusal?: string;
    private isIdle = false;
    private waiting: (() => void)[] = [];

    constructor(element: HTMLCanvasElement, private readonly settings: Api.Settings) {
        this.canvas = new Canvas(element, (files) => {
            this.drop(files).catch((error: unknown) => { this.say((error as Error).message); });
        });
    }

    /** Resolves at the first picture. */
    async start(wasm: string | URL | Uint8Array): Promise<void> {
        const { element } = this.canvas;
        // The driver starts while the program is compiled and the files are inflated.
        const loading = Promise.all([compile(wasm), this.take(this.settings)]);
        const gl = openWebGl(element, false);
        const [code, view] = await loading;
        if (!gl) {
            throw new Error(NO_WEBGL);
        }
        this.view = view;
        element.addEventListener("webglcontextlost", (event) => {
            event.preventDefault();
            this.say(LOST);
            this.stop();
        }, { signal: this.listening.signal });
        await new Promise<void>((resolve, reject) => {
            this.ended = this.keepRunning(code, gl, resolve).catch((error: unknown) => {
                this.say((error as Error).message);
                reject(new Error((error as Error).message, { cause: error }));
            });
        });
    }

    set(options: Api.Options): void {
        this.ask({ do: "set", options: spellOptions(options) });
    }

    async load(content: Api.Content): Promise<void> {
        this.ask({ do: "load", ...(await this.take(content)) });
    }

    async drop(files: readonly Api.Source[]): Promise<void> {
        const names = await this.files.add(files);
        this.running().drop(names);
    }

    type(keys: string): void {
        for (const text of keys) {
            this.canvas.push({ type: "text", text });
        }
    }

    keys(): string {
        return this.ask({ do: "keys" });
    }

    describe(): ReturnType<Api.Viewer["describe"]> {
        return JSON.parse(this.ask({ do: "describe" })) as ReturnType<Api.Viewer["describe"]>;
    }

    async picture(): Promise<Blob> {
        this.ask({ do: "save", path: PICTURE });
        return compressPicture(this.running().runtime.FS.readFile(PICTURE));
    }

    settled(): Promise<void> {
        return this.isIdle && !this.canvas.hasEvents
            ? Promise.resolve()
            : new Promise((resolve) => this.waiting.push(resolve));
    }

    async destroy(): Promise<void> {
        this.listening.abort();
        this.canvas.close();
        this.stop();
        await this.ended;
    }

    private say(text: string): void {
        if (this.settings.onMessage) {
            this.settings.onMessage(text);
        } else if (text) {
            console.error(text);
        }
    }

    private stop(): void {
        if (this.program) {
            this.canvas.push({ type: "close" });
        }
    }

    private async take(content: Api.Content): Promise<Request> {
        const inputs = content.inputs ?? [];
        const names = await this.files.add([...inputs, ...(content.files ?? [])]);
        return { inputs: names.slice(0, inputs.length), options: spellOptions(content.options) };
    }

    private running(): Program {
        if (!this.program) {
            throw new Error("the viewer has been destroyed, or has lost its context");
        }
        return this.program;
    }

    private ask(request: Request): string {
        const { runtime } = this.running();
        this.running().mount();
        const text = runtime.allocateUTF8(JSON.stringify(request));
        this.takeRefusal();
        const address = runtime._web_ask(text);
        const answer = runtime.UTF8ToString(address);
        runtime._free(address);
        runtime._free(text);
        // An event with no meaning makes the loop look at what has changed.
        this.canvas.push({ type: "none" });
        const refusal = this.takeRefusal();
        if (refusal !== undefined) {
            throw new Error(refusal);
        }
        return answer;
    }

    private takeRefusal(): string | undefined {
        const { refusal } = this;
        this.refusal = undefined;
        return refusal;
    }

    private hear(news: number, text: string): void {
        switch (NEWS[news]) {
        case "loaded":
            this.say("");
            // Once the program has given way, so that the page may call it.
            queueMicrotask(() => this.settings.onLoad?.(text));
            break;
        case "refused":
            this.refusal = text;
            break;
        case "saved":
            void this.save(text);
            break;
        default:
            this.view = text ? (JSON.parse(text) as Request) : this.view;
        }
    }

    private async save(path: string): Promise<void> {
        const bytes = this.running().runtime.FS.readFile(path);
        download(path, /\.png$/i.test(path) ? await compressPicture(bytes) : new Blob([bytes]));
    }

    private async runOnce(code: WebAssembly.Module, onDrawn: () => void): Promise<void> {
        const program = await Program.create(code, this.canvas, this.files, {
            onNews: (news, text) => { this.hear(news, text); },
            onWait: (hasDrawn, isIdle) => {
                this.isIdle = isIdle;
                if (hasDrawn) {
                    onDrawn();
                }
                for (const resolve of isIdle ? this.waiting.splice(0) : []) {
                    resolve();
                }
            },
        });
        // What came while there was no program may hold the last one's "close".
        while (this.canvas.nextEvent());
        if (this.listening.signal.aborted) {
            return;
        }
        this.program = program;
        try {
            if ((await program.run("web_view", JSON.stringify(this.view))) !== 0) {
                throw new Error(this.takeRefusal());
            }
        } finally {
            this.program = undefined;
            this.isIdle = false;
        }
    }

    private async keepRunning(code: WebAssembly.Module, gl: WebGL2RenderingContext, onDrawn: () => void): Promise<void> {
        const { signal } = this.listening;
        while (!signal.aborted) {
            if (gl.isContextLost()) {
                await new Promise((resolve) => {
                    gl.canvas.addEventListener("webglcontextrestored", resolve, { once: true, signal });
                    signal.addEventListener("abort", resolve);
                });
            }
            await this.runOnce(code, onDrawn).catch((error: unknown) => {
                if (!gl.isContextLost()) {
                    throw error;
                }
            });
        }
    }
}

export async function openViewer(canvas: HTMLCanvasElement, settings: Api.Settings, wasm: string | URL | Uint8Array): Promise<Viewer> {
    const viewer = new Viewer(canvas, settings);
    try {
        await viewer.start(wasm);
        return viewer;
    } catch (error) {
        await viewer.destroy();
        throw error;
    }
}
