// What the tests share: a browser, a scratch folder with small inputs, the command, and pictures.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after, afterEach, before } from "node:test";
import { pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import { launch } from "./browser.js";

export const ROOT = path.resolve(new URL("../..", import.meta.url).pathname);
export const BUILD = path.resolve(process.env.GESSO_BUILD ?? path.join(ROOT, "build"));
export const DATA = path.resolve(process.env.GESSO_TEST_DATA ?? path.join(ROOT, "../shared/data"));
export const SIZE = { width: 320, height: 240 };
export const SCRATCH = fs.mkdtempSync(path.join(os.tmpdir(), "gesso-secret-"));

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
let browser, server;
let faults = [];

before(async () => {
    browser = await launch();
    // The scratch folder, the web build and the examples, as one folder.
    server = http.createServer((request, reply) => {
        const name = path.basename(new URL(request.url, "http://127.0.0.1").pathname);
        const file = [SCRATCH, path.join(BUILD, "web"), path.join(ROOT, "examples")]
            .map((folder) => path.join(folder, name)).find(fs.existsSync);
        reply.writeHead(file ? 200 : 404, { "content-type": TYPES[path.extname(name)] ?? "application/octet-stream" });
        reply.end(file && fs.readFileSync(file));
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
});

afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    assert.deepEqual(faults.splice(0), []);
});

after(async () => {
    await browser.close();
    server.close();
    fs.rmSync(SCRATCH, { recursive: true });
});

export const scratch = (name) => path.join(SCRATCH, name);
export const served = (name) => `http://127.0.0.1:${server.address().port}/${name}`;

export function write(name, content) {
    fs.mkdirSync(path.dirname(scratch(name)), { recursive: true });
    fs.writeFileSync(scratch(name), content);
    return name;
}

export function gesso(...words) {
    return execFileSync(path.join(BUILD, "gesso"), words, { cwd: SCRATCH, stdio: "pipe", maxBuffer: 1 << 26 });
}

export function commandsPicture(words, { width, height } = SIZE) {
    return PNG.sync.read(gesso(...words, "--size", `${width}x${height}`, "-o", "-"));
}

/** An uncaught exception, a complaint of WebGL or a request from a page on disk fails the test. */
export async function visit(url, { prepare, ...settings } = {}) {
    const page = await (await browser.newContext({ viewport: SIZE, ...settings })).newPage();
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /GL_INVALID|WebGL: INVALID/.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => url.startsWith("file:") && ![url].includes(request.url()) &&
                                    !/^(blob|data):/.test(request.url()) && faults.push(request.url()));
    if (prepare) {
        await page.addInitScript(prepare);
    }
    await page.goto(url);
    return page;
}

export const settle = (page) => page.evaluate(() => window.viewer.settled());

/** Writes the page of a command line, and opens it from the disk. */
export async function openPage(words, settings) {
    gesso(...words, "-o", "page.html");
    const page = await visit(pathToFileURL(scratch("page.html")).href, settings);
    await page.waitForFunction(() => window.viewer || !/^(Loading|$)/.test(document.querySelector("#message").textContent));
    return page;
}

/** What the canvas shows, with nothing of the page over it. */
export async function canvasPicture(page) {
    const url = await page.evaluate(() => document.querySelector("canvas").toDataURL());
    return PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
}

export async function settledPicture(page) {
    assert.equal(await page.evaluate(() => document.querySelector("#message")?.textContent ?? ""), "");
    await settle(page);
    return canvasPicture(page);
}

export async function savedPicture(page) {
    const bytes = await page.evaluate(async () => [...new Uint8Array(await (await window.viewer.picture()).arrayBuffer())]);
    return PNG.sync.read(Buffer.from(bytes));
}

/** The share of the pixels at which a channel differs by more than `levels`. */
export function shareApart(a, b, levels = 2) {
    assert.deepEqual([a.width, a.height], [b.width, b.height]);
    let count = 0;
    for (let i = 0; i < a.data.length; i += 4) {
        count += [0, 1, 2].some((channel) => Math.abs(a.data[i + channel] - b.data[i + channel]) > levels);
    }
    return count / (a.width * a.height);
}

export function assertShowsSomething(picture) {
    const plain = { ...picture, data: Buffer.alloc(picture.data.length, picture.data.subarray(0, 4)) };
    assert.ok(shareApart(picture, plain) > 0.01, "the picture is blank");
}

/** As for the two back ends: within 2/255, but for a few pixels on edges. */
export function assertAlike(picture, expected, share = 0.005) {
    assertShowsSomething(expected);
    const apart = shareApart(picture, expected);
    if (apart > share && process.env.GESSO_KEEP_PICTURES) {
        fs.writeFileSync(path.join(BUILD, "web-found.png"), PNG.sync.write(picture));
        fs.writeFileSync(path.join(BUILD, "web-expected.png"), PNG.sync.write(expected));
    }
    assert.ok(apart <= share, `${(100 * apart).toFixed(2)}% of the pixels differ`);
}

/** The command line for what a page's viewer shows. */
export async function wordsOf(page) {
    const { inputs, options } = await page.evaluate(() => window.viewer.describe());
    return [...inputs, ...options.map(([name, value]) => (value ? `--${name}=${value}` : `--${name}`))];
}

export const optionsOf = async (page) =>
    Object.fromEntries((await page.evaluate(() => window.viewer.describe())).options);
