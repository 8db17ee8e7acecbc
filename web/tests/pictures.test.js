// A page's picture against the command's.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { helix, map, mesh, shader, texture } from "./inputs.js";
import { assertAlike, commandsPicture, DATA, gesso, openPage, ROOT, savedPicture, scratch, settle, settledPicture,
         wordsOf } from "./support.js";

function jpeg() {
    gesso(helix(), "--size", "320x240", "-o", "photo.jpg");
    return "photo.jpg";
}

function packed() {
    execFileSync("gltfpack", ["-cc", "-i", scratch(mesh()), "-o", scratch("packed.glb")]);
    return "packed.glb";
}

const SCENES = {
    molecule: () => [helix(), "--style", "ball-and-stick"],
    cartoon: () => [helix(), "--style", "cartoon", "--add", "resi 8; spacefill", "--outlines"],
    surface: () => [helix(), "--style", "surface"],
    "translucent surface": () => [helix(), "--style", "sticks", "--add", "all; surface; white; opacity=0.4"],
    map: () => [map(), "--level", "0.5"],
    mesh: () => [mesh()],
};

for (const [name, words] of Object.entries(SCENES)) {
    for (const backEnd of ["auto", "gl"]) {
        test(`a ${name} is the command's, with --spheres ${backEnd}`, async () => {
            const all = [...words(), "--spheres", backEnd];
            // SwiftShader snaps triangles to a sixteenth of a pixel, which shows on their edges.
            assertAlike(await settledPicture(await openPage(all)), commandsPicture(words()),
                        backEnd === "gl" ? 0.03 : undefined);
        });
    }
}

const OTHERS = {
    shader: () => [shader(), "--time", "1.5"],
    // Its points times its samples pass the 32 bits of a browser's size_t.
    "default level of a large map": () => [map(64)],
    effect: () => [helix(), "--effect", "greyscale"],
    "JPEG image": () => [jpeg()],
    "model with meshopt and a texture inside": () => [packed()],
    "texture from an option": () => [mesh(), "--texture", texture("elsewhere/other.png")],
};

for (const [name, words] of Object.entries(OTHERS)) {
    test(`the page's ${name} is the command's`, async () => {
        assertAlike(await settledPicture(await openPage(words())), commandsPicture(words()));
    });
}

test("text lies where the command puts it", async () => {
    const words = [helix(), "--label", "resi 3", "--caption", "Å α 1", "--legend", "--label-size", "3"];
    assertAlike(await settledPicture(await openPage(words)), commandsPicture(words), 0.06);
});

const PUBLIC = [["molecules/1cbs.bcif"], ["molecules/2btv.pdb.gz"], ["maps/5wkd.pdb", "maps/5wkd_phases.mtz"],
                ["meshes/Duck.glb"]];

for (const names of PUBLIC) {
    test(`${names.join(" with ")} is the command's`, { skip: !fs.existsSync(DATA) }, async () => {
        const words = names.map((name) => path.join(DATA, name));
        assertAlike(await settledPicture(await openPage(words)), commandsPicture(words));
    });
}

// The viewer frames the whole motion, and draws the player's bar over it.
test("an animated model's saved picture is the command's for the view described", async () => {
    fs.copyFileSync(path.join(ROOT, "examples/walker.gltf"), scratch("walker.gltf"));
    const page = await openPage(["walker.gltf", "--time", "0.25"]);
    await page.keyboard.press(".");
    await settle(page);
    assertAlike(await savedPicture(page), commandsPicture(await wordsOf(page)));
});
