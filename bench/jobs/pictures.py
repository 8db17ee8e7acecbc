"""A molecule's file to a PNG, with the default quality."""
from typing import Iterator, Sequence

from gesso import Gesso
from inputs import MILLION, Inputs
from measure import Figure
from peers import rasmol
from table import Goal, Job, faster, memory_under, memory_within

TITLE = "A molecule's file to PNG. Gesso has occlusion and smooth edges; RasMol has neither"
LABELS = ("--label=all", "--legend", "--scale-bar=auto")


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def flat(name: str, count: int, goals: Sequence[Goal]) -> Job:
        return Job(name, lambda: gesso.picture(inputs.flat("2btv", count).file()),
                   "RasMol", lambda: rasmol.picture(inputs.flat("2btv", count).file()), goals,
                   is_slow=count >= 10 * MILLION)

    def plain_virus() -> Figure:
        return rasmol.picture(inputs.flat("2btv").file())

    large = [faster(8), memory_within(0.25)]
    yield Job("2BTV as deposited, 60 copies of 49,000 atoms",
              lambda: gesso.picture(inputs.structure("2btv")))
    yield Job("The same at 3840x2160",
              lambda: gesso.picture(inputs.structure("2btv"), "--size=3840x2160"))
    yield Job("1M4X as deposited", lambda: gesso.picture(inputs.structure("1m4x")),
              goals=[memory_under(300)])
    yield flat("Flat 1 M atoms", MILLION, [faster(8)])
    yield flat("Flat 2BTV, 2.9 M atoms", 0, large)
    yield Job("Flat 2BTV, library",
              lambda: gesso.program("library", "picture_ms", "picture", inputs.flat("2btv").file()),
              "RasMol", plain_virus, large)
    yield flat("Flat 10 M atoms", 10 * MILLION, large)
    yield Job("A small protein", lambda: gesso.picture(inputs.flat("protein").file()),
              "RasMol", lambda: rasmol.picture(inputs.flat("protein").file()), [faster(2)])
    yield Job("The same with every residue labelled",
              lambda: gesso.picture(inputs.flat("protein").file(), *LABELS))
    yield Job("That at 20000x12000",
              lambda: gesso.picture(inputs.flat("protein").file(), *LABELS, "--size=20000x12000"),
              goals=[memory_under(500)], is_slow=True)
