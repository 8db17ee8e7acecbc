"""One frame of a molecule while it turns."""
from pathlib import Path
from typing import Iterator

from gesso import Gesso
from inputs import MILLION, Inputs
from measure import Figure
from peers import jmol, rasmol, tachyon
from table import Job, faster, within

TITLE = "A molecule's frame, with occlusion; the peers have none"
SOFT_LOOK = Path(__file__).resolve().parents[2] / "shaders/looks/soft.glsl"


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def virus() -> Figure:
        return gesso.frame(inputs.structure("2btv"))

    def traced() -> Figure:
        return tachyon.frame(inputs.flat("2btv"))

    def flat(count: int) -> Figure:
        return gesso.frame(inputs.flat("2btv", count).file())

    yield Job("2BTV, 2.9 M atoms", virus, "Tachyon", traced, [faster(13)])
    yield Job("2BTV, library",
              lambda: gesso.program("library", "frame_ms", "frames", inputs.structure("2btv")),
              "Tachyon", traced, [faster(13)])
    yield Job("2BTV, with a look from a file",
              lambda: gesso.frame(inputs.structure("2btv"), "--look", SOFT_LOOK), "Tachyon", traced)
    yield Job("1M4X, 16 M atoms", lambda: gesso.frame(inputs.structure("1m4x")),
              "Gesso, 2BTV", virus, [within(2.5)])
    yield Job("Flat 1 M atoms", lambda: flat(MILLION),
              "Tachyon", lambda: tachyon.frame(inputs.flat("2btv", MILLION)), [faster(8)])
    yield Job("Flat 1 M atoms", lambda: flat(MILLION),
              "Jmol", lambda: jmol.frame(inputs.flat("2btv", MILLION).file()), [faster(8)])
    yield Job("Flat 10 M atoms", lambda: flat(10 * MILLION),
              "Jmol", lambda: jmol.frame(inputs.flat("2btv", 10 * MILLION).file()), is_slow=True)
    yield Job("20,000 atoms", lambda: flat(20_000),
              "RasMol", lambda: rasmol.frame(inputs.flat("2btv", 20_000).file()), [faster(0.6)])
    yield Job("Small protein", lambda: gesso.frame(inputs.flat("protein").file()),
              "RasMol", lambda: rasmol.frame(inputs.flat("protein").file()), [faster(0.6)])
