// A canvas as a window: its size, and the browser's events as those of gesso/events.h.

/** In the order of gesso_event_type. */
const TYPES = ["none", "press", "release", "move", "leave", "wheel", "pinch", "keyDown", "keyUp", "text",
               "drop", "dropEnd", "resize", "wake", "timer", "close"] as const;

export interface Input {
    type: (typeof TYPES)[number];
    time?: number;
    x?: number;
    y?: number;
    dx?: number;
    dy?: number;
    button?: number;
    finger?: number;
    key?: number;
    isRepeat?: boolean;
    modifiers?: number;
    text?: string;
}

/** Gesso's left, middle, right, back and forward, each with its bit in PointerEvent.buttons. */
const BUTTONS = [[1, 1], [2, 4], [4, 2], [8, 8], [16, 16]] as const;
const CONTROL_KEYS: Partial<Record<string, number>> = { Backspace: 8, Tab: 9, Enter: 13, Escape: 27, Delete: 127 };
/** From GESSO_KEY_LEFT on. */
const FIRST_NAMED_KEY = 0x110000;
const NAMED_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End", "PageUp", "PageDown",
                    ...Array.from({ length: 24 }, (_, i) => `F${String(i + 1)}`),
                    "Insert", "CapsLock", "NumLock", "ScrollLock", "PrintScreen", "Pause", "ContextMenu",
                    "ControlLeft", "ShiftLeft", "AltLeft", "MetaLeft", "ControlRight", "ShiftRight", "AltRight", "MetaRight"];
/** Of a wheel's notch, by WheelEvent.deltaMode: in pixels, lines and pages. */
const NOTCH = [100, 3, 1];
/** A pinch on a touchpad comes as a wheel with Ctrl, in far smaller steps. */
const PINCH_GAIN = 7;
/** The least that WebGL 2 is found to give on phones. */
const LONGEST_SIDE = 4096;

function common(event: MouseEvent | KeyboardEvent): Pick<Input, "time" | "modifiers"> {
    const held = [event.shiftKey, event.ctrlKey, event.altKey, event.metaKey];
    return { time: event.timeStamp, modifiers: held.reduce((sum, is, bit) => sum | (Number(is) << bit), 0) };
}

export class Canvas {
    /** Called for each new event. */
    onInput?: () => void;
    private readonly queue: Input[] = [];
    private readonly listening = new AbortController();
    private readonly observer = new ResizeObserver(() => { this.push({ type: "resize" }); });
    private heldButtons = 0;
    private left = 0;
    private top = 0;
    /** Tab leaves the canvas, unless the viewer's prompt is open. */
    private wantsTab = false;

    constructor(readonly element: HTMLCanvasElement, onDrop: (files: File[]) => void) {
        element.tabIndex = Math.max(element.tabIndex, 0);
        element.style.touchAction = "none";
        for (const name of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
            this.listen(name, (event) => { this.takePointer(event); });
        }
        this.listen("pointerleave", () => { this.push({ type: "leave" }); });
        this.listen("wheel", (event) => { this.takeWheel(event); });
        this.listen("keydown", (event) => { this.takeKey(event); });
        this.listen("keyup", (event) => { this.takeKey(event); });
        this.listen("contextmenu", (event) => { event.preventDefault(); });
        this.listen("dragover", (event) => { event.preventDefault(); });
        this.listen("drop", (event) => {
            event.preventDefault();
            onDrop([...(event.dataTransfer?.files ?? [])]);
        });
        this.observer.observe(element);
        this.watchPixelRatio();
    }

    close(): void {
        this.listening.abort();
        this.observer.disconnect();
    }

    push(input: Input): void {
        this.queue.push(input);
        this.onInput?.();
    }

    get hasEvents(): boolean {
        return this.queue.length > 0;
    }

    /** In the order of src/os/browser.h. */
    nextEvent(): { fields: number[]; text: string } | undefined {
        const input = this.queue.shift();
        if (!input) {
            return undefined;
        }
        const now = performance.now();
        const fields = [TYPES.indexOf(input.type), ((input.time ?? now) - now) / 1000, input.x, input.y,
                        input.dx, input.dy, input.button, input.finger, input.key, input.isRepeat,
                        input.modifiers];
        return { fields: fields.map((field) => Number(field ?? 0)), text: input.text ?? "" };
    }

    /** Gives the canvas the pixels that its place in the page has. That clears it, so it is done
     * only when the program asks, just before it draws. */
    measure(): [width: number, height: number, pixelRatio: number] {
        const { element } = this;
        const { clientWidth, clientHeight } = element;
        const ratio = Math.min(devicePixelRatio, LONGEST_SIDE / Math.max(clientWidth, clientHeight));
        const width = Math.round(clientWidth * ratio) || element.width;
        const height = Math.round(clientHeight * ratio) || element.height;
        if (element.width !== width || element.height !== height) {
            element.width = width;
            element.height = height;
        }
        // With no size from CSS, a canvas would grow with its pixels for ever.
        if (Math.abs(element.clientWidth - clientWidth) > 1) {
            element.style.width = `${String(clientWidth)}px`;
        }
        if (Math.abs(element.clientHeight - clientHeight) > 1) {
            element.style.height = `${String(clientHeight)}px`;
        }
        return [width, height, ratio];
    }

    setFullScreen(isFullScreen: boolean): void {
        (isFullScreen ? this.element.requestFullscreen() : document.exitFullscreen()).catch(console.warn);
    }

    captureMouse(isCaptured: boolean): void {
        if (isCaptured) {
            Promise.resolve(this.element.requestPointerLock()).catch(console.warn);
        } else {
            document.exitPointerLock();
        }
    }

    private listen<Name extends keyof HTMLElementEventMap>(name: Name, take: (event: HTMLElementEventMap[Name]) => void): void {
        this.element.addEventListener(name, take, { signal: this.listening.signal, passive: false });
    }

    private watchPixelRatio(): void {
        matchMedia(`(resolution: ${String(devicePixelRatio)}dppx)`).addEventListener("change", () => {
            this.push({ type: "resize" });
            this.watchPixelRatio();
        }, { signal: this.listening.signal, once: true });
    }

    private takePointer(event: PointerEvent): void {
        const { element } = this;
        // A captured mouse has no place, so its steps are added up.
        const isCaptured = document.pointerLockElement === element;
        this.left = isCaptured ? this.left + event.movementX : event.offsetX;
        this.top = isCaptured ? this.top + event.movementY : event.offsetY;
        const place = {
            ...common(event),
            x: ((this.left + 0.5) / element.clientWidth) * element.width,
            y: (1 - (this.top + 0.5) / element.clientHeight) * element.height,
        };
        if (event.type === "pointerdown" && event.isTrusted && !isCaptured) {
            element.setPointerCapture(event.pointerId);
            element.focus({ preventScroll: true });
        }
        if (event.pointerType === "touch") {
            const type = event.type === "pointerdown" ? "press" : event.type === "pointermove" ? "move" : "release";
            this.push({ ...place, type, finger: event.pointerId + 1 });
            return;
        }
        // A second button comes as a move, and a drag that began elsewhere is none of the canvas's.
        const buttons = event.button >= 0 ? event.buttons : event.buttons & this.heldButtons;
        const changed = BUTTONS.filter(([, bit]) => (buttons ^ this.heldButtons) & bit);
        for (const [button, bit] of changed) {
            this.push({ ...place, type: buttons & bit ? "press" : "release", button });
        }
        if (changed.length === 0) {
            this.push({ ...place, type: "move" });
        }
        this.heldButtons = buttons;
    }

    private takeWheel(event: WheelEvent): void {
        event.preventDefault();
        const notch = (NOTCH[event.deltaMode] ?? 1) / (event.ctrlKey && Math.abs(event.deltaY) < 50 ? PINCH_GAIN : 1);
        this.push({ ...common(event), type: "wheel", dx: event.deltaX / notch, dy: -event.deltaY / notch });
    }

    /** The browser keeps its shortcuts. */
    private takeKey(event: KeyboardEvent): void {
        const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
        const isLetter = /^.$/u.test(event.key);
        const named = Math.max(NAMED_KEYS.indexOf(event.key), isLetter ? -1 : NAMED_KEYS.indexOf(event.code));
        const key = isLetter ? event.key.toLowerCase().codePointAt(0)
                  : named >= 0 ? FIRST_NAMED_KEY + named : CONTROL_KEYS[event.key];
        if (!key || (event.key === "Tab" && !this.wantsTab)) {
            return;
        }
        const isDown = event.type === "keydown";
        this.push({ ...common(event), type: isDown ? "keyDown" : "keyUp", key, isRepeat: event.repeat });
        if (isDown && isLetter && !isShortcut) {
            this.push({ type: "text", text: event.key });
        }
        if (!isShortcut && named <= NAMED_KEYS.indexOf("F1")) {
            event.preventDefault();
        }
        this.wantsTab = event.key === ":" || (this.wantsTab && !["Enter", "Escape"].includes(event.key));
    }
}
