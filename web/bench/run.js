// run.js gesso|molstar PAGE: opens the page in a new headless Chromium, and prints a line of JSON with
// the time to the first picture and the median time of a turning frame. bench/jobs/web.py runs it.
//
// A picture counts once a pixel of it has been read back, since WebGL only queues its work.
import { pathToFileURL } from "node:url";
import { launch } from "../tests/browser.js";

const [kind, file, picture] = process.argv.slice(2);
const VIEWPORT = { width: 1280, height: 720 };
const FRAMES = { gesso: 30, molstar: 1 };

/** In the page. Each side's `turn` resolves when it has drawn a frame of a new view. */
async function measure([kind, frames]) {
    const nextFrame = () => new Promise(requestAnimationFrame);
    while (!window.viewer) {
        await nextFrame();
    }
    const canvas = document.querySelector("canvas");
    const gl = canvas.getContext("webgl2");
    const finish = () => {
        gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        return performance.now();
    };
    const turnGesso = () => {
        canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
        return nextFrame();
    };
    const times = [finish()];
    for (let i = 0; i < frames; i++) {
        await (kind === "gesso" ? turnGesso() : window.turn());
        times.push(finish());
    }
    const steps = times.slice(1).map((time, i) => time - times[i]).sort((a, b) => a - b);
    return { first_ms: times[0], frame_ms: steps[steps.length >> 1] };
}

const browser = await launch();
const page = await browser.newPage({ viewport: VIEWPORT });
page.on("pageerror", (error) => { throw error; });
await page.goto(pathToFileURL(file).href, { timeout: 0 });
console.log(JSON.stringify(await page.evaluate(measure, [kind, FRAMES[kind]])));
if (picture) {
    await page.screenshot({ path: picture, timeout: 0 });
}
await browser.close();
