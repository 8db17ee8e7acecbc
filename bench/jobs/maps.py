"""Density maps, to a PNG and while they turn."""
from functools import cache
from pathlib import Path
from typing import Iterator

import map_files
from gesso import Gesso
from inputs import Inputs, kept
from measure import Figure
from peers import vtk_map
from table import Job, faster, memory_within, within

TITLE = "Maps, with occlusion; VTK has none"


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def usual() -> Path:
        ribosome = inputs.flat("6zu5")
        return kept(ribosome.stem.with_suffix(".mrc"),
                    lambda path: map_files.write_density(path, ribosome.atoms.positions))

    def large() -> Path:
        return kept(usual().with_suffix(".800.mrc"),
                    lambda path: map_files.write_eightfold(path, usual()))

    @cache
    def level() -> float:
        return map_files.level(usual())

    def picture(path: Path) -> Figure:
        return gesso.picture(path, "--level", str(level()), "--samples", "1")

    def peer() -> Figure:
        return vtk_map.picture(usual(), level())

    yield Job("A 400-cubed map to PNG", lambda: picture(usual()), "VTK", peer,
              [faster(2.5), memory_within(0.5)])
    yield Job("A 400-cubed map to PNG, all defaults", lambda: gesso.picture(usual()), "VTK", peer)
    yield Job("A 400-cubed map, a frame", lambda: gesso.frame(usual()),
              "A frame of 2BTV", lambda: gesso.frame(inputs.structure("2btv")), [within(3)])
    yield Job("An 800-cubed map to PNG", lambda: picture(large()), "An eighth of it",
              lambda: picture(usual()), [within(8), memory_within(8)], is_slow=True)
