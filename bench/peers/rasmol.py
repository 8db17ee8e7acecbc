"""RasMol's software renderer, which has no occlusion and no anti-aliasing."""
from functools import cache
from pathlib import Path
from typing import Sequence

from measure import HEIGHT, WIDTH, Figure, need, run, settled, written
from peers import TURN_DEGREES


def draw(folder: Path, pdb: Path, then: Sequence[str]) -> Figure:
    (folder / "atoms.pdb").symlink_to(pdb)
    script = ["load pdb atoms.pdb", "wireframe off", "spacefill", "set specular on",
              "background white", *then, "exit\n"]
    return run([need("rasmol-classic"), "-32", "-nodisplay", "-noconnect", "-width", str(WIDTH),
                "-height", str(HEIGHT)], folder, typed="\n".join(script)).figure


@cache
def picture(pdb: Path) -> Figure:
    """It writes no PNG, so ImageMagick's quickest encoding is added."""
    def once(folder: Path) -> Figure:
        drawn = draw(folder, pdb, ["write ppm out.ppm"])
        encoded = run([need("magick", "convert"), *written(folder, "out.ppm"), "-quality", "10",
                       "PNG24:out.png"], folder)
        return drawn.lasting(drawn.seconds + encoded.figure.seconds)

    return settled(once)


@cache
def frame(pdb: Path, frames: int = 60) -> Figure:
    """It has no clock, so the turntable is timed by a small file written at each end."""
    def once(folder: Path) -> Figure:
        turns = [f"rotate y {TURN_DEGREES}", "refresh"] * frames
        drawn = draw(folder, pdb, ["write iris mark0.rgb", *turns, "write iris mark1.rgb"])
        start, end = (path.stat().st_mtime for path in written(folder, "mark*.rgb", 2))
        return drawn.lasting((end - start) / frames)

    return settled(once, runs=1)
