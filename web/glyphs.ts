// Measuring and drawing single characters on a 2D canvas. src/text lays them out.

/** So that a page looks like the command's picture where it can. */
const FAMILIES: Partial<Record<string, string>> = {
    "sans-serif": '"DejaVu Sans", Verdana, sans-serif',
    serif: '"DejaVu Serif", Georgia, serif',
    monospace: '"DejaVu Sans Mono", Menlo, monospace',
};

/** From a name as fontconfig has it, such as "serif:bold". */
function cssFont(name: string, size: number): string {
    const [family = "", ...styles] = name.split(":");
    const slant = /italic|oblique/i.test(styles.join()) ? "italic" : "";
    const weight = /bold/i.test(styles.join()) ? "bold" : "";
    const families = FAMILIES[family || "sans-serif"] ?? `${JSON.stringify(family)}, sans-serif`;
    return `${slant} ${weight} ${String(size)}px ${families}`;
}

export class Glyphs {
    private context?: OffscreenCanvasRenderingContext2D;

    private prepare(font: string, size: number, width = 0, height = 0): OffscreenCanvasRenderingContext2D {
        if (!this.context || this.context.canvas.width < width || this.context.canvas.height < height) {
            const side = Math.max(2 * width, 2 * height, 1);
            const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
            if (!context) {
                throw new Error("this browser gives no 2D canvas for text");
            }
            context.textRendering = "geometricPrecision";
            context.lineJoin = "round";
            this.context = context;
        }
        this.context.font = cssFont(font, size);
        return this.context;
    }

    /** As gesso_browser_measure_text(). A zero-width non-joiner keeps a pair from being a ligature. */
    measure(font: string, size: number, first: number, second: number): number[] {
        const text = second ? String.fromCodePoint(first, 0x200c, second) : String.fromCodePoint(first);
        const found = this.prepare(font, size).measureText(text);
        return [found.width, -found.actualBoundingBoxLeft, -found.actualBoundingBoxDescent,
                found.actualBoundingBoxRight, found.actualBoundingBoxAscent,
                found.fontBoundingBoxAscent, found.fontBoundingBoxDescent];
    }

    /** As gesso_browser_draw_glyph(). */
    draw(font: string, size: number, character: number, halo: number, x: number, y: number,
         width: number, coverage: Uint8Array): void {
        const height = coverage.length / width;
        const context = this.prepare(font, size, width, height);
        context.clearRect(0, 0, width, height);
        if (halo > 0) {
            context.lineWidth = 2 * halo;
            context.strokeText(String.fromCodePoint(character), x, y);
        } else {
            context.fillText(String.fromCodePoint(character), x, y);
        }
        const rgba = context.getImageData(0, 0, width, height).data;
        for (let i = 0; i < coverage.length; i++) {
            coverage[i] = rgba[4 * i + 3] ?? 0;
        }
    }
}
