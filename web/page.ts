// The script of `gesso -o FILE.html`. The program and the files follow it, as src/formats/html.c
// writes them. Their names and content reach the document only as text.
import { type Bytes, inflate } from "./files";
import { openViewer } from "./viewer";

const DIGIT_BITS = 7;
const DIGIT_MASK = 0x7f;
const FIRST_PAIR = 0x100;
const BARRED = "\0\n\r<";

function find<Kind extends Element>(selector: string, kind: new () => Kind): Kind {
    const found = document.querySelector(selector);
    if (!(found instanceof kind)) {
        throw new Error("This page is damaged.");
    }
    return found;
}

function unpack(element: HTMLScriptElement): { name: string; data: Bytes } {
    const { text, dataset } = element;
    const data = new Uint8Array(Number(dataset.size));
    let size = 0;
    for (let i = 0, held = 0, heldBits = 0; i < text.length; i++) {
        // Of any other character only seven bits count, which python/gesso relies on.
        const code = text.charCodeAt(i);
        if (code >= FIRST_PAIR) {
            held = (held << DIGIT_BITS) | BARRED.charCodeAt((code - FIRST_PAIR) >> DIGIT_BITS);
            heldBits += DIGIT_BITS;
        }
        held = (held << DIGIT_BITS) | (code & DIGIT_MASK);
        for (heldBits += DIGIT_BITS; heldBits >= 8; ) {
            heldBits -= 8;
            data[size++] = held >> heldBits;
        }
    }
    element.remove();
    const name = Uint8Array.from(dataset.name?.match(/../g) ?? [], (digits) => parseInt(digits, 16));
    return { name: new TextDecoder().decode(name), data };
}

const message = find("#message", HTMLElement);

function say(text: string): void {
    message.textContent = text;
}

function complain(error: unknown): void {
    say(error instanceof WebAssembly.CompileError
        ? "This needs WebAssembly with SIMD, which this browser lacks or has turned off."
        : (error as Error).message);
}

async function main(): Promise<void> {
    const canvas = find("canvas", HTMLCanvasElement);
    const elements = document.querySelectorAll<HTMLScriptElement>('script[type="application/gzip"]');
    const [program, scene, ...files] = Array.from(elements, unpack);
    if (!program || !scene) {
        throw new Error("This page is cut short.");
    }
    let showButtons: (() => void) | undefined = undefined;
    const onLoad = (name: string) => {
        canvas.ariaLabel = document.title = name;
        showButtons?.();
    };
    const viewer = await openViewer(canvas, { inputs: [scene], files, onMessage: say, onLoad },
                                    await inflate(program.data));
    const picker = find("input", HTMLInputElement);
    picker.onchange = () => {
        viewer.drop([...(picker.files ?? [])]).catch(complain);
        picker.value = "";
    };
    for (const button of document.querySelectorAll("button")) {
        button.onclick = () => {
            if (button.dataset.keys) {
                viewer.type(button.dataset.keys);
            } else {
                picker.click();
            }
        };
        // The keys stay with the canvas.
        button.onmousedown = (event) => { event.preventDefault(); };
    }
    showButtons = () => {
        const keys = viewer.keys();
        for (const button of document.querySelectorAll("button")) {
            button.hidden = !keys.includes(button.dataset.keys ?? "");
        }
    };
    showButtons();
    message.onclick = () => { say(""); };
    find("nav", HTMLElement).hidden = false;
    // In a notebook, the focus is not the frame's to take, and the buttons wait for the pointer.
    if (window === top) {
        canvas.focus();
    } else {
        document.documentElement.classList.add("framed");
    }
    Object.assign(window, { viewer });
}

main().catch(complain);
