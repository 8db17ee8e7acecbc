// The JavaScript module, and the examples.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { helix, map, mesh, water } from "./inputs.js";
import { assertAlike, assertShowsSomething, canvasPicture, commandsPicture, savedPicture, scratch, served, settledPicture,
         shareApart, SIZE, visit, write } from "./support.js";

const HOST = `<!DOCTYPE html><canvas width="${SIZE.width}" height="${SIZE.height}"></canvas>`;

async function openModule(settings, browserSettings) {
    const page = await visit(served(write("host.html", HOST)), browserSettings);
    await page.evaluate(async (settings) => {
        window.createViewer = (await import("/gesso.js")).createViewer;
        window.viewer = await window.createViewer(document.querySelector("canvas"), settings);
    }, settings);
    return page;
}

test("it takes the command's options, in JavaScript's forms", async () => {
    const add = ["resi 3; spacefill", "resi 9; sticks"];
    const page = await openModule({ inputs: [helix()], options: { style: "cartoon", add, turn: [10, 20, 0], noAo: true, depthCue: 0.5 } });
    const words = [helix(), "--style=cartoon", "--add", add[0], "--add", add[1], "--depth-cue=0.5"];
    assertAlike(await settledPicture(page), commandsPicture([...words, "--turn=10,20,0", "--no-ao"]));
    await page.evaluate(() => window.viewer.set({ turn: null, noAo: false, background: "black" }));
    assertAlike(await settledPicture(page), commandsPicture([...words, "--background=black"]));
    assertAlike(await savedPicture(page), commandsPicture([...words, "--background=black"]));
});

test("a call that fails has the command's message, and changes nothing", async () => {
    const page = await openModule({ inputs: [water()] });
    await assert.rejects(page.evaluate(() => window.viewer.set({ background: "red", stlye: "sticks" })), /did you mean --style/);
    await assert.rejects(page.evaluate(() => window.viewer.set({ select: "resn XYZ" })), /resn XYZ/);
    await assert.rejects(page.evaluate(() => window.viewer.load({ inputs: ["absent.pdb"] })), /absent.pdb: .*404/);
    await assert.rejects(page.evaluate(() => window.viewer.load({ inputs: [{ name: "a.xyz", data: "1\n\nC" }] })), /a.xyz:3/);
    assertAlike(await settledPicture(page), commandsPicture([water()]));
});

test("it loads other inputs with their files, and gives its canvas to another viewer", async () => {
    const page = await openModule({ inputs: [water()], options: { background: "black" } });
    const inputs = [mesh()];
    fs.copyFileSync(scratch("maps/skin.png"), scratch("skin.png"));
    await page.evaluate(async (inputs) => {
        const skin = { name: "maps/skin.png", data: await (await fetch("skin.png")).blob() };
        await window.viewer.load({ inputs, files: ["paint.mtl", skin] });
    }, inputs);
    assertAlike(await settledPicture(page), commandsPicture(inputs));
    await page.evaluate(async (input) => {
        await window.viewer.destroy();
        window.viewer = await window.createViewer(document.querySelector("canvas"), { inputs: [input], options: { level: [0.5] } });
    }, map());
    assertAlike(await settledPicture(page), commandsPicture([map(), "--level=0.5"]));
});

test("a canvas with no size from CSS keeps its place at a higher pixel ratio", async () => {
    const page = await openModule({ inputs: [water()] }, { deviceScaleFactor: 2 });
    assert.equal((await settledPicture(page)).width, 2 * SIZE.width);
    assert.equal((await page.locator("canvas").boundingBox()).width, SIZE.width);
});

test("the example of the module draws", async () => {
    const page = await visit(served("viewer.html"));
    await page.locator("select:enabled").selectOption("sticks");
    await page.waitForFunction(() => document.querySelector("output").value.includes("sticks"));
    assertShowsSomething(await canvasPicture(page));
});

test("a C example's loop runs on the browser's frames, and returns on Escape", async () => {
    const page = await visit(served("examples.html?spinning_mesh"));
    await page.waitForFunction(() => document.querySelector("canvas").width !== 300);
    const frames = () => page.evaluate(async () => {
        for (let i = 0; i < 10; i++) {
            await new Promise(requestAnimationFrame);
        }
    });
    await frames();
    const first = await canvasPicture(page);
    assertShowsSomething(first);
    await frames();
    assert.ok(shareApart(await canvasPicture(page), first) > 0.005);
    await page.keyboard.press("Escape");
    await page.getByText("It ended with status 0.").waitFor();
});

/** It needs ffmpeg. */
const NOT_RUN = ["turntable"];

test("every C example runs to its end", async () => {
    const page = await visit(served("examples.html"));
    await page.locator("a").first().waitFor();
    const names = (await page.locator("a").allInnerTexts()).filter((name) => !NOT_RUN.includes(name));
    assert.ok(names.length > 10);
    for (const name of names) {
        await page.goto(served(`examples.html?${name}`));
        await page.waitForFunction(() => document.querySelector("canvas")?.width !== 300);
        await page.getByText("Close the window").click();
        await page.getByText("It ended with status").waitFor();
        assert.match(await page.locator("pre").innerText(), /status 0/, name);
    }
});
