"""Jmol's software renderer, which has no occlusion."""
from functools import cache
from pathlib import Path

from measure import HEIGHT, UNDER_XVFB, WIDTH, Figure, need, run, settled
from peers import TURN_DEGREES

SETTINGS = {"autobond": "false", "defaultLoadScript": '""', "pdbAddHydrogens": "false",
            "undo": "false", "antialiasImages": "false", "perspectiveDepth": "false",
            "zoomLarge": "false", "frank": "off", "imageState": "false"}
# So that Java has compiled the renderer before the clock starts.
WARM_UP_FRAMES = 3


@cache
def frame(pdb: Path, frames: int = 8) -> Figure:
    """With no window it draws only to write an image, of which PPM is the cheapest."""
    turn = [f"rotate y {TURN_DEGREES}", f'write IMAGE {WIDTH} {HEIGHT} PPM "frame.ppm"']
    script = [*(f"set {name} {value}" for name, value in SETTINGS.items()),
              'load "atoms.pdb"', "background white", "spacefill 100%", *turn * WARM_UP_FRAMES,
              "start = now()", *turn * frames,
              f"""print '{{"frame_ms":' + (now(start) / {frames}.0) + '}}'"""]

    def once(folder: Path) -> Figure:
        (folder / "atoms.pdb").symlink_to(pdb)
        (folder / "turn.spt").write_text("\n".join(script) + "\n")
        # Its launcher's own heap is too small for a million atoms.
        java = {"_JAVA_OPTIONS": f"-Xmx10g -XX:+UseParallelGC -Duser.home={folder}"}
        return run([*UNDER_XVFB, need("jmol"), "-n", "-o", "-x", "-g", f"{WIDTH}x{HEIGHT}",
                    "-s", "turn.spt"], folder, java).timed("frame_ms")

    return settled(once, runs=1)
