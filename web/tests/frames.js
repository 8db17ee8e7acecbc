// frames.js PAGE: saves what the viewer in each frame of the page shows, as frame-N.png.
// python/tests/test_page.py runs it.
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";

const browser = await launch();
const page = await browser.newPage();
await page.goto(pathToFileURL(process.argv[2]).href);
for (const [i, frame] of page.mainFrame().childFrames().entries()) {
    await frame.waitForFunction(() => window.viewer, null, { timeout: 120_000 });
    const url = await frame.evaluate(async () => {
        await window.viewer.settled();
        return document.querySelector("canvas").toDataURL();
    });
    fs.writeFileSync(`frame-${i}.png`, Buffer.from(url.split(",")[1], "base64"));
}
await browser.close();
