// examples.html?NAME runs examples/NAME.c, and shows the pictures that it writes.
import { Canvas } from "./canvas";
import { Files } from "./files";
import { Program } from "./program";

const PREFIX = "_example_";
/** As cmake/web.cmake has it. */
const FOLDER = "/examples";

function print(line: string): void {
    document.querySelector("pre")?.append(`${line}\n`);
}

async function main(element: HTMLCanvasElement): Promise<void> {
    const files = new Files();
    const canvas = new Canvas(element, (dropped) => {
        void files.add(dropped).then((names) => { program.drop(names); });
    });
    const code = await WebAssembly.compile(await (await fetch("examples.wasm")).arrayBuffer());
    const program = await Program.create(code, canvas, files, {
        onPrint: print,
        onTitle: (title) => (document.title = title),
    });
    for (const name of Object.keys(program.runtime).filter((key) => key.startsWith(PREFIX)).sort()) {
        const text = name.slice(PREFIX.length);
        document.querySelector("nav")?.append(Object.assign(document.createElement("a"), { href: `?${text}`, text }), " ");
    }
    if (!location.search) {
        return;
    }
    // The browser decodes images before the program starts.
    const { FS } = program.runtime;
    await files.add(FS.readdir(FOLDER).filter((name) => /\.(png|jpg|gltf)$/.test(name))
        .map((name) => ({ name: `examples/${name}`, data: FS.readFile(`${FOLDER}/${name}`) })));
    document.querySelector("button")?.addEventListener("click", () => { canvas.push({ type: "close" }); });
    element.focus();
    const status = await program.run(`example_${location.search.slice(1)}`);
    element.remove();
    for (const name of FS.readdir(".").filter((name) => name.endsWith(".png"))) {
        const src = URL.createObjectURL(new Blob([FS.readFile(name)], { type: "image/png" }));
        document.body.append(Object.assign(new Image(), { src, alt: name }));
    }
    print(`It ended with status ${String(status)}.`);
}

for (const element of document.querySelectorAll("canvas")) {
    main(element).catch((error: unknown) => { print(String(error)); });
}
