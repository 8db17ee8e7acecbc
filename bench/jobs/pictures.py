"""A molecule's file to a PNG, with the default quality."""
from typing import Iterator, Sequence

from gesso import Gesso
from inputs import MILLION, Inputs
from measure import Figure
from peers import rasmol, tachyon
from table import Goal, Job, faster, memory_under, memory_within

TITLE = "A molecule's file to PNG, with occlusion and smooth edges"
THUMBNAIL = (256, 256)
LABELS = ("--label=all", "--legend", "--scale-bar=auto")


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def flat(name: str, count: int, goals: Sequence[Goal]) -> Job:
        return Job(name, lambda: gesso.picture(inputs.flat("2btv", count).file()),
                   "RasMol", lambda: rasmol.picture(inputs.flat("2btv", count).file()), goals,
                   is_slow=count >= 10 * MILLION)

    def plain_virus() -> Figure:
        return rasmol.picture(inputs.flat("2btv").file())

    def traced_protein() -> Figure:
        return tachyon.picture(inputs.flat("protein"))

    large = [faster(8), memory_within(0.25)]
    yield Job("2BTV as deposited", lambda: gesso.picture(inputs.structure("2btv")),
              "RasMol, flat file", plain_virus, [faster(10)])
    yield Job("2BTV as deposited, library",
              lambda: gesso.program("library", "picture_ms", "picture", inputs.structure("2btv")),
              "RasMol, flat file", plain_virus, [faster(10)])
    yield Job("2BTV with a scale bar",
              lambda: gesso.picture(inputs.structure("2btv"), "--scale-bar=auto"),
              "RasMol, flat file", plain_virus)
    yield Job("2BTV as deposited, 3840x2160",
              lambda: gesso.picture(inputs.structure("2btv"), "--size=3840x2160"),
              "RasMol, flat file, 1920x1080", plain_virus)
    yield Job("1M4X as deposited", lambda: gesso.picture(inputs.structure("1m4x")),
              goals=[memory_under(300)])
    yield flat("Flat 1 M atoms", MILLION, [faster(4)])
    yield Job("Flat 1 M atoms, gzipped",
              lambda: gesso.picture(inputs.flat("2btv", MILLION).gzipped()),
              "RasMol, not gzipped", lambda: rasmol.picture(inputs.flat("2btv", MILLION).file()))
    yield flat("Flat 2BTV, 2.9 M atoms", 0, large)
    yield Job("Flat 2BTV, library",
              lambda: gesso.program("library", "picture_ms", "picture", inputs.flat("2btv").file()),
              "RasMol", plain_virus, large)
    yield flat("Flat 10 M atoms", 10 * MILLION, large)
    yield Job("Small protein", lambda: gesso.picture(inputs.flat("protein").file()),
              "Tachyon with occlusion", traced_protein, [faster(3)])
    yield Job("Small protein with every residue labelled",
              lambda: gesso.picture(inputs.flat("protein").file(), *LABELS),
              "Tachyon with occlusion", traced_protein)
    yield Job("The same at 20000x12000",
              lambda: gesso.picture(inputs.flat("protein").file(), *LABELS, "--size=20000x12000"),
              goals=[memory_under(500)], is_slow=True)
    yield Job("Small protein, 256x256",
              lambda: gesso.picture(inputs.flat("protein").file(), "--size=%dx%d" % THUMBNAIL),
              "Tachyon with occlusion", lambda: tachyon.picture(inputs.flat("protein"), THUMBNAIL))
