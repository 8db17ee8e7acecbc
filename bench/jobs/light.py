"""True occlusion and cast shadows: their time, and their error against a converged ray trace."""
from functools import partial
from typing import Callable, Iterator

import numpy as np

import views
from gesso import Gesso
from inputs import Flat, Inputs
from measure import HEIGHT, WIDTH, Figure, Word, need, run, scratch
from peers import embree
from peers.embree import FEW_RAYS, MANY_RAYS
from table import Goal, Job, faster, within

TITLE = "True light"
BOTH = ("--ao", "world", "--shadows")
# As bench/embree.c writes them.
SHARES_LOOK = """vec3 look(Surface s) {
    float facing = max(dot(s.normal, light_at(0, s.position).direction), 0.0);
    return vec3(s.occlusion, s.shadow * facing, 0.0);
}"""
LIT = 25  # of 255


def errors(gesso: Gesso, flat: Flat, view: views.View) -> tuple[float, float, float]:
    """The mean error of Gesso's occlusion and of a few rays, and the share of agreeing shadows."""
    with scratch() as folder:
        (folder / "shares.glsl").write_text(SHARES_LOOK)
        run([gesso.build / "gesso", flat.file(), *view.options(), *BOTH, "--samples", "1",
             "--look", "shares.glsl", "-o", "out.png"], folder)
        run([need("magick", "convert"), "out.png", "-depth", "8", "out.rgb"], folder)
        ours = np.fromfile(folder / "out.rgb", np.uint8).reshape(HEIGHT, WIDTH, 3).astype(int)
    few, many = (embree.trace(gesso.build, flat, view, rays, 1).shares.astype(int)
                 for rays in (FEW_RAYS, MANY_RAYS))
    hit = many[..., 2] == 0
    return (float(np.abs(ours - many)[hit, 0].mean()) / 255,
            float(np.abs(few - many)[hit, 0].mean()) / 255,
            float(((ours[hit, 1] > LIT) == (many[hit, 1] > LIT)).mean()))


def accuracy_job(gesso: Gesso, name: str, flat: Callable[[], Flat],
                 choose: Callable[[Flat], views.View]) -> Job:
    found: list[float] = []

    def note(*_: Figure) -> str:
        found.extend(errors(gesso, flat(), choose(flat())))
        return f"error {found[0]:.3f} against {found[1]:.3f}; {found[2]:.1%} agree"

    return Job(f"{name}: a frame with both",
               lambda: gesso.frame(flat().file(), *choose(flat()).options(), *BOTH, frames=10),
               f"Embree, {FEW_RAYS} rays",
               lambda: embree.trace(gesso.build, flat(), choose(flat()), FEW_RAYS, 1).figure,
               [Goal("no more error", lambda *_: found[0] <= found[1]),
                Goal("95% of shadows", lambda *_: found[2] >= 0.95)], note, is_slow=True)


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    virus = partial(inputs.flat, "2btv")
    protein = partial(inputs.flat, "protein")
    yield Job("2BTV from its file to a PNG, with both",
              lambda: gesso.picture(inputs.structure("2btv"), *views.whole(virus()).options(),
                                    *BOTH),
              f"Embree, a frame of {FEW_RAYS} rays",
              lambda: embree.trace(gesso.build, virus(), views.whole(virus()), FEW_RAYS, 1).figure,
              [faster(2.5)])

    def frame(key: str, *words: Word) -> Figure:
        return gesso.frame(inputs.structure(key), *words)

    for name, key in (("2BTV", "2btv"), ("A small protein", "protein"), ("A scan", "scan")):
        for option in (("--ao", "world"), ("--shadows",)):
            yield Job(f"{name}, a turning frame with `{' '.join(option)}`",
                      partial(frame, key, *option), "Gesso, default", partial(frame, key),
                      [within(2)])
    yield accuracy_job(gesso, "2BTV", virus, views.whole)
    yield accuracy_job(gesso, "A small protein", protein, views.whole)
    yield accuracy_job(gesso, "2BTV, close up", virus, views.close_up)
