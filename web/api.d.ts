// Gesso's viewer in any canvas. docs/web.md is its manual.

/** One value or several. Where values are NAME=VALUE, an object gives them too. */
export type Repeated<Value> =
    | Value
    | readonly Value[]
    | Readonly<Record<string, string | number | readonly number[]>>;

/** The command's options. null or false brings back a default. */
export interface Options {
    // @OPTIONS@
}

/** A URL to fetch, a file, or a file's name and content. The name's suffix says what it is. */
export type Source = string | URL | File | { name: string; data: Blob | ArrayBuffer | Uint8Array | string };

export interface Content {
    /** What the command would be given: molecules, maps, meshes, an image, a shader or a scene. */
    inputs?: readonly Source[];
    /** What the inputs or the options name, such as materials, textures and looks. */
    files?: readonly Source[];
    options?: Options;
}

export interface Settings extends Content {
    /** Where gesso.wasm is, or its bytes. Default: beside gesso.js. */
    wasm?: string | URL | Uint8Array;
    /** Hears of what the canvas cannot show, such as a lost context; "" when that is over. */
    onMessage?: (text: string) => void;
    /** Hears the name of the first input, whenever others come on show. */
    onLoad?: (name: string) => void;
}

/** A call that fails changes nothing, and its error has the command's message. */
export interface Viewer {
    /** Changes these options, and keeps the rest. */
    set(options: Options): void;
    /** Shows other inputs, under these options alone. */
    load(content: Content): Promise<void>;
    /** Does what dropping these files on the canvas does. */
    drop(files: readonly Source[]): Promise<void>;
    /** Does what typing these keys does. */
    type(keys: string): void;
    /** The keys that act on what is on show: "s" only for molecules, " " only for what plays. */
    keys(): string;
    /** The inputs and options with which the command would draw this view, as it spells them. */
    describe(): { inputs: string[]; options: [name: string, value: string][] };
    /** The view as a PNG file. */
    picture(): Promise<Blob>;
    /** Resolves once the picture is refined and nothing more is due. While it plays, never. */
    settled(): Promise<void>;
    /** Ends the viewer, and frees the canvas for another. */
    destroy(): Promise<void>;
}

/** Resolves when the first picture is drawn. The canvas takes its size from the page's layout. */
export function createViewer(canvas: HTMLCanvasElement, settings: Settings): Promise<Viewer>;
