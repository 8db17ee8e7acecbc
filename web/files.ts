// The files that a program can read. A browser inflates and decodes only asynchronously, and the
// program cannot wait for that, so both are done when a file comes.
import type { Source } from "./api";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Pixels {
    width: number;
    height: number;
    rgba: Uint8Array;
}

const GZIP = "\x1f\x8b\x08";
const IMAGE = /^(\x89PNG|\xff\xd8|RIFF....WEBP)/s;
const COLOR_SPACE = /iCCP|gAMA|cHRM|cICP|ICC_PROFILE|ICCP/;
/** A colour space is named before the pixels, after at most one segment of EXIF. */
const HEAD_BYTES = 1 << 17;
const GLB_JSON_START = 20;

function head(bytes: Uint8Array, length: number): string {
    return Array.from(bytes.subarray(0, length), (byte) => String.fromCharCode(byte)).join("");
}

async function inflateMember(bytes: Bytes): Promise<Bytes> {
    const stream = new ReadableStream<BufferSource>({
        start(controller) {
            controller.enqueue(bytes);
            controller.close();
        },
    });
    return new Uint8Array(await new Response(stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

function findMember(bytes: Bytes, from: number): number {
    let at = bytes.indexOf(GZIP.charCodeAt(0), from);
    while (at >= 0 && (bytes[at + 1] !== GZIP.charCodeAt(1) || bytes[at + 2] !== GZIP.charCodeAt(2))) {
        at = bytes.indexOf(GZIP.charCodeAt(0), at + 1);
    }
    return at < 0 ? bytes.length : at;
}

/** A browser takes one member of gzip at a time, and bgzip writes many. Each starts with the
 * signature, which may also come by chance within one. */
export async function inflate(bytes: Bytes): Promise<Bytes> {
    const whole = await inflateMember(bytes).catch(() => undefined);
    if (whole) {
        return whole;
    }
    const members: Bytes[] = [];
    for (let start = 0, end = 0; start < bytes.length; ) {
        end = findMember(bytes, end + 1);
        const member = await inflateMember(bytes.subarray(start, end)).catch(() => undefined);
        if (member) {
            members.push(member);
            start = end;
        } else if (end === bytes.length) {
            throw new Error("the gzip data is damaged or cut short");
        }
    }
    return new Uint8Array(await new Blob(members).arrayBuffer());
}

interface Gltf {
    images?: { uri?: string; bufferView?: number }[];
    bufferViews?: { buffer: number; byteOffset?: number; byteLength: number }[];
    buffers?: { uri?: string }[];
}

/** The images inside a glTF file, or inside the buffers that it names. */
function imagesOfGltf(bytes: Bytes, findFile: (name: string) => Bytes | undefined): Bytes[] {
    const isBinary = head(bytes, 4) === "glTF";
    const jsonEnd = isBinary
        ? GLB_JSON_START + new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true)
        : bytes.length;
    const gltf = JSON.parse(new TextDecoder().decode(bytes.subarray(isBinary ? GLB_JSON_START : 0, jsonEnd))) as Gltf;
    const isData = (uri: string) => uri.startsWith("data:");
    const decode = (uri: string) => Uint8Array.from(atob(uri.slice(uri.indexOf(",") + 1)), (c) => c.charCodeAt(0));
    const buffers = new Map<number, Bytes | undefined>();
    return (gltf.images ?? []).flatMap((image) => {
        const view = gltf.bufferViews?.[image.bufferView ?? -1];
        if (!view) {
            return image.uri && isData(image.uri) ? [decode(image.uri)] : [];
        }
        if (!buffers.has(view.buffer)) {
            const uri = gltf.buffers?.[view.buffer]?.uri;
            const inside = bytes.subarray(jsonEnd + 8);
            buffers.set(view.buffer, uri === undefined ? inside : isData(uri) ? decode(uri) : findFile(uri));
        }
        const start = view.byteOffset ?? 0;
        return buffers.get(view.buffer)?.subarray(start, start + view.byteLength) ?? [];
    });
}

/** Through WebGL, since a 2D canvas premultiplies and so loses the colour of clear pixels. */
async function decodeImage(gl: WebGL2RenderingContext, bytes: Bytes, keepsValues: boolean): Promise<Pixels> {
    const bitmap = await createImageBitmap(new Blob([bytes]), {
        premultiplyAlpha: "none",
        colorSpaceConversion: keepsValues ? "none" : "default",
    });
    const { width, height } = bitmap;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
    bitmap.close();
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    const rgba = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
    gl.deleteTexture(texture);
    if (gl.getError() !== gl.NO_ERROR) {
        throw new Error("the image is too large");
    }
    return { width, height, rgba };
}

/** The length, and the 32-bit FNV-1a hash. */
function keyOf(bytes: Uint8Array, keepsValues: boolean): string {
    let hash = 0x811c9dc5;
    for (const byte of bytes) {
        hash = Math.imul(hash ^ byte, 0x01000193);
    }
    return [bytes.length, hash, keepsValues].join();
}

function nameOf(source: Source): string {
    if (typeof source !== "string" && !(source instanceof URL)) {
        return source.name;
    }
    return decodeURIComponent(new URL(source, document.baseURI).pathname.replace(/.*\//, ""));
}

async function read(source: Source): Promise<Bytes> {
    if (typeof source === "string" || source instanceof URL) {
        const response = await fetch(source);
        if (!response.ok) {
            throw new Error(`the server did not send it (HTTP status ${String(response.status)})`);
        }
        return new Uint8Array(await response.arrayBuffer());
    }
    const data = source instanceof File ? source : source.data;
    return data instanceof Uint8Array ? new Uint8Array(data) : new Uint8Array(await new Blob([data]).arrayBuffer());
}

export class Files {
    readonly contents = new Map<string, Bytes>();
    private readonly images = new Map<string, Pixels>();

    /** Gives their names. */
    async add(sources: readonly Source[]): Promise<string[]> {
        const added = await Promise.all(sources.map(async (source) => {
            const name = nameOf(source);
            try {
                const bytes = await read(source);
                return { name, bytes: head(bytes, GZIP.length) === GZIP ? await inflate(bytes) : bytes };
            } catch (cause) {
                throw new Error(`${name}: ${(cause as Error).message}`, { cause });
            }
        }));
        const names = new Set<string>();
        for (const file of added) {
            // Two URLs may end alike.
            file.name = names.has(file.name) ? `${String(names.size + 1)}/${file.name}` : file.name;
            names.add(file.name);
            this.contents.set(file.name, file.bytes);
        }
        await this.decode(added.flatMap(({ name, bytes }) => this.imagesIn(name, bytes)));
        return [...names];
    }

    findImage(bytes: Uint8Array, keepsValues: boolean): Pixels | undefined {
        return this.images.get(keyOf(bytes, keepsValues)) ?? this.images.get(keyOf(bytes, false));
    }

    /** What is wrong with a file is for its reader to say. */
    private imagesIn(name: string, bytes: Bytes): Bytes[] {
        const findFile = (uri: string) => this.contents.get(name.replace(/[^/]*$/, "") + decodeURIComponent(uri));
        try {
            const found = /\.gl(b|tf)(\.\w+)?$/i.test(name) ? imagesOfGltf(bytes, findFile) : [bytes];
            return found.filter((image) => IMAGE.test(head(image, 12)));
        } catch {
            return [];
        }
    }

    private async decode(images: Bytes[]): Promise<void> {
        const gl = images.length > 0 ? document.createElement("canvas").getContext("webgl2") : null;
        if (!gl) {
            return;
        }
        for (const bytes of images) {
            for (const keepsValues of COLOR_SPACE.test(head(bytes, HEAD_BYTES)) ? [false, true] : [false]) {
                const pixels = await decodeImage(gl, bytes, keepsValues).catch(() => undefined);
                if (pixels) {
                    this.images.set(keyOf(bytes, keepsValues), pixels);
                }
            }
        }
        gl.getExtension("WEBGL_lose_context")?.loseContext();
    }
}

/** The program's PNG files are not compressed, so the browser writes them again. */
export async function compressPicture(bytes: Bytes): Promise<Blob> {
    const bitmap = await createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none" });
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
    return canvas.convertToBlob();
}
