"""Molecular surfaces. Beside a peer, both read one plain PDB file and take one sample a pixel."""
from pathlib import Path
from typing import Callable, Iterator

from gesso import Gesso
from inputs import Inputs
from measure import Figure
from peers import ses_vtk, vmd
from table import Job, faster, memory_under, within

TITLE = "Molecular surfaces"
SURFACE = ("--style", "surface")


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def excluded(name: str, pdb: Callable[[], Path], times: float) -> Job:
        return Job(f"Surface of {name}, to PNG",
                   lambda: gesso.picture(pdb(), *SURFACE, "--samples", "1"),
                   "EDTSurf and VTK", lambda: ses_vtk.picture(pdb()), [faster(times)])

    def ribosome() -> Path:
        return inputs.flat("6zu5").file()

    def surface_of(key: str, *words: str) -> Figure:
        return gesso.picture(inputs.structure(key), *SURFACE, *words)

    yield excluded("4HHB", lambda: inputs.flat("protein").file(), 2)
    yield excluded("one unit of 2BTV", lambda: inputs.unit("2btv"), 4)
    yield excluded("6ZU5", ribosome, 4)
    yield Job("Gaussian surface of 6ZU5, to PNG",
              lambda: gesso.picture(ribosome(), "--style", "gaussian", "--samples", "1"),
              "VMD", lambda: vmd.picture(ribosome()), [faster(5)])
    yield Job("Surface of all 2BTV, to PNG", lambda: surface_of("2btv"),
              "Its spheres", lambda: gesso.picture(inputs.structure("2btv")),
              [within(10), memory_under(1000)])
    yield Job("A turning frame of 6ZU5's surface",
              lambda: gesso.once().frame(inputs.structure("6zu5"), *SURFACE),
              "A frame of 2BTV", lambda: gesso.once().frame(inputs.structure("2btv")), [within(3)])
    yield Job("Surface of 6ZU5 by Coulomb potential, to PNG",
              lambda: surface_of("6zu5", "--color", "coulomb"),
              "By chain", lambda: surface_of("6zu5"))
