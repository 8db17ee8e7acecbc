// Headless Chromium with a software WebGL 2, and no network but loopback.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export function launch(...flags) {
    const found = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    return chromium.launch({
        executablePath: process.env.CHROMIUM ?? found(),
        args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run",
               "--disable-background-networking", "--disable-component-update", "--disable-sync",
               "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", ...flags],
    });
}
