"""Frames of other shapes and views than the main jobs have."""
from functools import partial
from typing import Callable, Iterator

import views
from gesso import Gesso
from inputs import Flat, Inputs
from measure import HEIGHT, WIDTH, Figure
from peers import tachyon
from table import Job

TITLE = "Frames of other shapes and views, with the same camera for both"
# As Tachyon's frames do, these turn through 18 degrees.
FRAMES = 10


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def job(name: str, flat: Callable[[], Flat], choose: Callable[[Flat], views.View],
            deposited: str = "", size: tuple[int, int] = (WIDTH, HEIGHT)) -> Job:
        def ours() -> Figure:
            return gesso.frame(inputs.structure(deposited) if deposited else flat().file(),
                               *choose(flat()).options(), "--size=%dx%d" % size, frames=FRAMES)

        return Job(name, ours, "Tachyon", lambda: tachyon.frame(flat(), choose(flat()), size))

    for key in ("2buk", "5cvz"):
        yield job(f"{key.upper()}, a small capsid", partial(inputs.flat, key), views.whole, key)
    yield job("A solid box of water, 1 M atoms", inputs.water, views.whole)
    yield job("The water, close up", inputs.water, views.close_up)
    yield job("A filament 0.9 µm long, 1 M atoms", inputs.filament, views.whole)
    virus = partial(inputs.flat, "2btv")
    yield job("2BTV, close up", virus, views.close_up, "2btv")
    yield job("2BTV, from inside", virus, views.inside, "2btv")
    yield job("2BTV, 3840x2160", virus, views.whole, "2btv", (3840, 2160))
