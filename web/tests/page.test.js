// What a page holds, and what a user can do in it.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { helix, helixText, mesh, water } from "./inputs.js";
import { assertAlike, assertShowsSomething, BUILD, canvasPicture, commandsPicture, gesso, openPage, optionsOf, ROOT,
         SCRATCH, scratch, settle, settledPicture, shareApart, SIZE, wordsOf, write } from "./support.js";

const MIDDLE = { x: SIZE.width / 2, y: SIZE.height / 2 };
const PHONE = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

/** From the eye to the target. */
async function sightOf(page) {
    const { eye, target } = await optionsOf(page);
    const line = target.split(",").map((at, i) => at - eye.split(",")[i]);
    return { line, length: Math.hypot(...line) };
}

const degreesBetween = (a, b) =>
    (Math.acos(a.line.reduce((sum, x, i) => sum + x * b.line[i], 0) / a.length / b.length) * 180) / Math.PI;

/** Each stroke is a finger's first and last place. */
async function swipe(page, ...strokes) {
    const session = await page.context().newCDPSession(page);
    for (let step = 0; step <= 4; step++) {
        const touchPoints = strokes.map(([x, y, toX, toY], id) =>
            ({ id, x: x + ((toX - x) * step) / 4, y: y + ((toY - y) * step) / 4 }));
        await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await settle(page);
}

function drop(page, name, bytes) {
    return page.evaluate(([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }, [name, [...Buffer.from(bytes)]]);
}

/** The files in a page, read apart from the page's own code. */
function contentsOf(name) {
    const elements = fs.readFileSync(scratch(name), "utf8").matchAll(/data-size="(\d+)" data-name="(\w+)">([^<]*)</g);
    return Object.fromEntries([...elements].map(([, size, hex, text]) => {
        const digits = [...text].map((c) => c.charCodeAt(0)).flatMap((c) => (c < 256 ? c : [[0, 10, 13, 60][(c >> 7) - 2], c & 127]));
        const bytes = digits.map((digit) => digit.toString(2).padStart(7, "0")).join("").match(/.{8}/g);
        return [Buffer.from(hex, "hex"), gunzipSync(Buffer.from(bytes.slice(0, size).map((bits) => parseInt(bits, 2))))];
    }));
}

test("a drag turns, the wheel zooms, and R goes back", async () => {
    const page = await openPage([helix()]);
    const first = await settledPicture(page);
    await page.mouse.move(MIDDLE.x, MIDDLE.y);
    await page.mouse.wheel(0, -100);
    await page.waitForFunction(() => window.viewer.describe().options.some(([name]) => name === "eye"));
    const near = await sightOf(page);
    await page.mouse.down();
    await page.mouse.move(MIDDLE.x + 60, MIDDLE.y, { steps: 3 });
    await page.mouse.up();
    await page.mouse.move(1, SIZE.height - 1);
    const turned = await settledPicture(page);
    // 200 degrees for the window's shorter side.
    assert.ok(Math.abs(degreesBetween(near, await sightOf(page)) - 50) < 0.5);
    assertAlike(turned, commandsPicture(await wordsOf(page)));
    await page.keyboard.press("r");
    await page.keyboard.press("Escape");
    assertAlike(await settledPicture(page), first, 0);
});

test("resting on an atom names it, and a click labels its residue", async () => {
    const page = await openPage([helix(), "--center", "resi 8 and name CA", "--select", "resi 8"]);
    const first = await settledPicture(page);
    await page.mouse.move(MIDDLE.x, MIDDLE.y);
    assert.ok(shareApart(await settledPicture(page), first) > 0.01);
    await page.mouse.click(MIDDLE.x, MIDDLE.y);
    await settle(page);
    assert.match((await optionsOf(page)).label, /^index (29|3[012])$/);
});

test("keys and the prompt change the style, and W saves the picture", async () => {
    const page = await openPage([helix(), "--style", "spacefill"]);
    await page.keyboard.press("s");
    await settle(page);
    assert.equal((await optionsOf(page)).style, "cartoon");
    await page.keyboard.type(":sty");
    await page.keyboard.press("Tab");
    await page.keyboard.type(" sticks\n");
    const shown = await settledPicture(page);
    assert.equal((await optionsOf(page)).style, "sticks");
    assertAlike(shown, commandsPicture(await wordsOf(page)));
    const [saved] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("w")]);
    assert.equal(saved.suggestedFilename(), "gesso-001.png");
    assertAlike(PNG.sync.read(fs.readFileSync(await saved.path())), shown);
});

test("on a phone it fills the screen at its pixel ratio, and takes taps, drags and pinches", async () => {
    const words = [helix(), "--style", "spacefill", "--samples", "1"];
    const page = await openPage(words, PHONE);
    assertAlike(await settledPicture(page), commandsPicture(words, { width: 720, height: 1280 }));
    for (const button of await page.locator("button:visible").all()) {
        const box = await button.boundingBox();
        assert.ok(box.x >= 0 && box.x + box.width <= 360 && box.height >= 44);
    }
    assert.ok(await page.getByText("Play").isHidden());
    await page.touchscreen.tap(180, 320);
    await settle(page);
    assert.match((await optionsOf(page)).label, /^index/);
    await swipe(page, [180, 500, 181, 500]);
    const before = await sightOf(page);
    await swipe(page, [100, 500, 190, 500]);
    assert.ok(Math.abs(degreesBetween(before, await sightOf(page)) - 50) < 0.5);
    await swipe(page, [140, 320, 100, 320], [220, 320, 260, 320]);
    assert.ok(Math.abs(before.length / (await sightOf(page)).length - 2) < 0.02);
    await page.getByRole("button", { name: "Style" }).tap();
    await settle(page);
    assert.equal((await optionsOf(page)).style, "cartoon");
});

test("it follows a change of size and of pixel ratio", async () => {
    const page = await openPage([helix()]);
    const session = await page.context().newCDPSession(page);
    await session.send("Emulation.setDeviceMetricsOverride", { width: 100, height: 150, deviceScaleFactor: 3, mobile: false });
    await page.waitForFunction(() => document.querySelector("canvas").width === 300);
    assertAlike(await settledPicture(page), commandsPicture([helix()], { width: 300, height: 450 }));
});

test("a dropped file replaces the scene, and a broken one changes nothing", async () => {
    const page = await openPage([water()]);
    const text = helixText();
    await drop(page, "two members.pdb.gz", Buffer.concat([gzipSync(text.slice(0, 999)), gzipSync(text.slice(999))]));
    await page.waitForFunction(() => document.title === "two members.pdb.gz");
    assertAlike(await settledPicture(page), commandsPicture([helix()]));
    const [said] = await Promise.all([page.waitForEvent("console"), drop(page, "broken.xyz", "3\n\nO 0 0 zero\n")]);
    assert.match(said.text(), /^broken.xyz:3: /);
    assertAlike(await settledPicture(page), commandsPicture([helix()]));
    await drop(page, "cut.pdb.gz", gzipSync(text).subarray(0, 99));
    await page.getByText("cut.pdb.gz: the gzip data is damaged or cut short").waitFor();
});

test("Open takes a model with its material and texture", async () => {
    const page = await openPage([water()]);
    const model = mesh("opened");
    await page.setInputFiles("input", ["opened/paint.mtl", "opened/maps/skin.png", model].map(scratch));
    await page.waitForFunction(() => document.title === "pyramid.obj");
    assertAlike(await settledPicture(page), commandsPicture([model]));
});

test("saving geometry leaves the view as it was, and P prints it", async () => {
    const page = await openPage([helix(), "--style", "sticks", "--time", "2"]);
    await Promise.all([page.waitForEvent("download"), page.keyboard.type(":output helix.stl\n")]);
    const isCommand = (line) => line.text().startsWith("gesso ");
    const [printed] = await Promise.all([page.waitForEvent("console", isCommand), page.keyboard.press("p")]);
    assert.match(printed.text(), /^gesso helix.pdb --style sticks --time 2 --size 320x240 --eye /);
});

test("the buttons leave the caption and the legend in view", async () => {
    for (const settings of [{ ...PHONE, deviceScaleFactor: 1 }, { viewport: { width: 800, height: 450 } }]) {
        const page = await openPage([water(), "--legend", "--caption", "Water", "--scale-bar", "auto", "--zoom", "0.3",
                                     "--samples", "1"], settings);
        const picture = await settledPicture(page);
        const box = await page.locator("nav").boundingBox();
        const covered = new PNG({ width: Math.floor(box.width), height: Math.floor(box.height) });
        PNG.bitblt(picture, covered, Math.floor(box.x), Math.floor(box.y), covered.width, covered.height, 0, 0);
        assert.ok(covered.data.every((level) => level === 255));
    }
});

test("after a lost context the same view comes back", async () => {
    const page = await openPage([mesh(), "--spheres", "gl"]);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("k");
    const before = await settledPicture(page);
    await page.evaluate(() => {
        window.loser = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
        window.loser.loseContext();
    });
    await page.getByText("taken the graphics context away").waitFor();
    await page.evaluate(() => window.loser.restoreContext());
    await page.locator("#message").waitFor({ state: "hidden" });
    assertAlike(await settledPicture(page), before);
    await page.keyboard.press("ArrowLeft");
    assert.ok(shareApart(await settledPicture(page), before) > 0.02);
});

test("with no WebGL 2 it says so", async () => {
    const page = await openPage([water()], { prepare: () => { HTMLCanvasElement.prototype.getContext = () => null; } });
    assert.match(await page.locator("#message").innerText(), /needs WebGL 2/);
});

test("names and text stay text", async () => {
    const markup = "<img src=x onerror=alert(1)><!--\"'&amp;";
    const name = write(`${markup}.pdb`, `TITLE     </script>${markup}\n${helixText(4, "<b>")}`);
    const page = await openPage([name, "--caption", `</script>${markup}`, "--label", "all"]);
    await settle(page);
    assertShowsSomething(await canvasPicture(page));
    assert.equal(await page.title(), name);
    assert.equal((await optionsOf(page)).caption, `</script>${markup}`);
    assert.equal(await page.locator("img, b").count(), 0);
});

test("it holds the inputs, and nothing else of the machine", async () => {
    write("private/pyramid.mtl", "not named by the model");
    const moved = helixText(5).replace(/^(.{46}).{8}/gm, "$1   9.000");
    write("other/helix.pdb", moved);
    const words = [scratch(mesh("private")), scratch(helix()), "other/helix.pdb", "--allow-folder", SCRATCH];
    const page = await openPage(words);
    assertAlike(await settledPicture(page), commandsPicture(words));
    const files = contentsOf("page.html");
    assert.deepEqual(Object.keys(files).sort(), ["folder-2/helix.pdb", "folder-3/helix.pdb", "maps/skin.png", "page.gesso",
                                                 "paint.mtl", "pyramid.obj"]);
    assert.equal(files["folder-3/helix.pdb"].toString(), moved);
    const program = fs.readFileSync(`${BUILD}/web/gesso.wasm`, "latin1");
    const all = [fs.readFileSync(scratch("page.html")), program, ...Object.values(files)].join();
    for (const secret of ["gesso-secret", "private/", "other/", `${os.homedir()}/`, ROOT]) {
        assert.ok(!all.includes(secret), secret);
    }
});

test("it is under 2 MB beyond its compressed inputs", () => {
    const atoms = Array.from({ length: 120_000 }, (_, i) => `C ${[1, 2, 3].map((k) => (99 * Math.sin(i * i * k)).toFixed(3)).join(" ")}\n`);
    const packed = gzipSync(`${atoms.length}\n\n${atoms.join("")}`);
    gesso(write("cloud.xyz.gz", packed), "--style", "spacefill", "-o", "cloud.html");
    assert.ok(packed.length > 1e6);
    assert.ok(fs.statSync(scratch("cloud.html")).size - packed.length < 2e6);
});

test("what a page cannot hold is refused, and no file is left", () => {
    const refuses = (pattern, ...words) => {
        assert.throws(() => gesso(...words, "-o", "refused.html"), (error) => pattern.test(error.stderr));
        assert.ok(!fs.existsSync(scratch("refused.html")));
    };
    refuses(/cannot read fbx; convert/, write("model.fbx", "x"));
    refuses(/cannot read Draco/, write("a.gltf", '{"extensionsRequired": ["KHR_draco_mesh_compression"]}'));
    refuses(/cannot read CCZ/, write("a.pvr.ccz", "CCZ!"));
    refuses(/bad.xyz:3: /, write("bad.xyz", "1\n\nC a b c\n"));
    refuses(/no %04d and no --depth/, water(), "--depth", "d.pfm");
});
