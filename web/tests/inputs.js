// Small inputs of each kind, in the scratch folder. Each function gives a file's name.
import { PNG } from "pngjs";
import { write } from "./support.js";

const range = (count) => Array.from({ length: count }, (_, i) => i);

/** The backbone of an ideal alpha helix: each atom's radius, angle in degrees, and height. */
export function helixText(residues = 16, residueName = "ALA") {
    const atoms = [["N", 1.56, -27, -0.9], ["CA", 2.28, 0, 0], ["C", 1.68, 27, 1.08], ["O", 1.95, 24, 2.28]];
    return range(residues).flatMap((residue) => atoms.map(([name, radius, degrees, height], i) => {
        const angle = ((100 * residue + degrees) * Math.PI) / 180;
        const place = [1.5 * residue + height, radius * Math.cos(angle), radius * Math.sin(angle)];
        return `ATOM  ${`${4 * residue + i + 1}`.padStart(5)}  ${name.padEnd(3)} ${residueName} A${`${residue + 1}`.padStart(4)}    ` +
            `${place.map((x) => x.toFixed(3).padStart(8)).join("")}  1.00 20.00           ${name[0]}\n`;
    })).join("");
}

export const helix = () => write("helix.pdb", helixText());
export const water = () => write("water.xyz", "3\n\nO 0 0 0\nH 0.96 0 0\nH -0.24 0.93 0\n");

/** A torus, in OpenDX. */
export function map(side = 24) {
    const values = range(side ** 3).map((i) => {
        const [x, y, z] = [Math.floor(i / side / side), Math.floor(i / side) % side, i % side]
            .map((at) => (24 * (at + 0.5)) / side - 12);
        return Math.exp(-((Math.hypot(x, y) - 7) ** 2 + z ** 2) / 8).toFixed(4);
    });
    return write("torus.dx", [
        `object 1 class gridpositions counts ${side} ${side} ${side}`, "origin 0 0 0", "delta 1 0 0", "delta 0 1 0",
        "delta 0 0 1", `object 2 class gridconnections counts ${side} ${side} ${side}`,
        `object 3 class array type double rank 0 items ${side ** 3} data follows`, ...values, ""].join("\n"));
}

/** With a ramp of alpha, which a browser must not premultiply. */
export function texture(name = "texture.png") {
    const image = new PNG({ width: 16, height: 16 });
    image.data.set(range(256).flatMap((i) => [16 * (i % 16), i, 255 - i, 255 - (i >> 1)]));
    return write(name, PNG.sync.write(image));
}

/** A pyramid, whose material has another name and whose texture lies in another folder. */
export function mesh(folder = ".") {
    texture(`${folder}/maps/skin.png`);
    write(`${folder}/paint.mtl`, "newmtl skin\nKd 1 1 1\nmap_Kd maps/skin.png\n");
    return write(`${folder}/pyramid.obj`, "mtllib paint.mtl\nv -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 1.5 0\n" +
        "vt 0 0\nvt 1 0\nvt 0.5 1\nusemtl skin\nf 2/1 1/2 5/3\nf 3/1 2/2 5/3\nf 4/1 3/2 5/3\nf 1/1 4/2 5/3\n");
}

export function shader() {
    write("waves.glsl", "float wave(float x) { return 0.5 + 0.5 * sin(x); }\n");
    return write("rings.frag", '#include "waves.glsl"\nvoid mainImage(out vec4 color, in vec2 at) {\n' +
        "    vec2 uv = at / iResolution.xy;\n    color = vec4(uv, wave(9.0 * length(uv) + iTime), 1.0);\n}\n");
}
