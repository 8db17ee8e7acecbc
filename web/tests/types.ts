// Only type-checked, against the declarations that the build writes.
import { createViewer, type Options } from "gesso";

const options: Options = { style: "cartoon", add: ["resn HEM; sticks"], turn: [0, 90, 0], noAo: true, set: { gain: 2 } };
const viewer = await createViewer(document.createElement("canvas"), { inputs: ["4hhb.pdb"], options });
viewer.set({ level: [0.5, "2rms"], opacity: null });
// @ts-expect-error: there is no such option
viewer.set({ stlye: "sticks" });
// @ts-expect-error: a switch is no text
viewer.set({ legend: "yes" });
// @ts-expect-error: that is for the command line
viewer.set({ output: "a.png" });
