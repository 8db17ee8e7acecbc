"""One frame of a molecule while it turns."""
from functools import partial
from pathlib import Path
from typing import Callable, Iterator, Sequence

import views
from gesso import Gesso
from inputs import MILLION, Flat, Inputs
from measure import Figure, Word
from peers import embree, rasmol
from table import Goal, Job, faster, within

TITLE = "A molecule's frame. Gesso has occlusion, found at half size; the peers have none"
SOFT_LOOK = Path(__file__).resolve().parents[2] / "shaders/looks/soft.glsl"


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def traced(name: str, flat: Callable[[], Flat], deposited: str = "",
               choose: Callable[[Flat], views.View] = views.whole, words: Sequence[Word] = (),
               goals: Sequence[Goal] = (), is_slow: bool = False) -> Job:
        """Both sides have the same camera, and turn it through the same angles."""
        def ours() -> Figure:
            return gesso.frame(inputs.structure(deposited) if deposited else flat().file(),
                               *choose(flat()).options(), *words, frames=embree.FRAMES)

        return Job(name, ours, "Embree",
                   lambda: embree.trace(gesso.build, flat(), choose(flat())).figure, goals,
                   is_slow=is_slow)

    def beside_rasmol(name: str, flat: Callable[[], Flat]) -> Job:
        return Job(name, lambda: gesso.frame(flat().file()),
                   "RasMol", lambda: rasmol.frame(flat().file()), [faster(1.5)])

    virus = partial(inputs.flat, "2btv")
    yield traced("2BTV, 60 copies of 49,000 atoms", virus, "2btv", goals=[faster(10)])
    yield traced("2BTV, flat: 2.9 M atoms", virus, goals=[faster(10)])
    yield traced("2BTV, with no occlusion", virus, "2btv", words=["--no-ao"])
    yield traced("2BTV, with a look from a file", virus, "2btv", words=["--look", SOFT_LOOK])
    yield traced("2BTV, close up", virus, "2btv", views.close_up)
    yield traced("2BTV, from inside", virus, "2btv", views.inside)
    for key in ("2buk", "5cvz"):
        yield traced(f"{key.upper()}, a small capsid", partial(inputs.flat, key), key,
                     goals=[faster(10)])
    yield traced("A solid box of water, 1 M atoms", inputs.water)
    yield traced("A filament 0.9 µm long, 1 M atoms", inputs.filament)
    yield traced("Flat 10 M atoms", partial(virus, 10 * MILLION), is_slow=True)
    yield Job("1M4X, 16 M atoms", lambda: gesso.frame(inputs.structure("1m4x")),
              "Gesso, 2BTV", lambda: gesso.frame(inputs.structure("2btv")), [within(1.6)])
    yield Job("2BTV, library",
              lambda: gesso.program("library", "frame_ms", "frames", inputs.structure("2btv")),
              "The command", lambda: gesso.frame(inputs.structure("2btv")))
    yield beside_rasmol("17,000 atoms", partial(virus, 17_000))
    yield beside_rasmol("A small protein", partial(inputs.flat, "protein"))
