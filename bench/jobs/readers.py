"""Each text format of molecules."""
from dataclasses import replace
from typing import Iterator

from atom_files import LAYOUTS
from gesso import Gesso
from inputs import Inputs
from measure import Failed, Figure, median
from table import MEGABYTE, Goal, Job

TITLE = "Reading 2.9 M atoms, library"


def rate(figure: Figure) -> float:
    return figure.file_bytes / figure.seconds / MEGABYTE


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def job(suffix: str) -> Job:
        def read() -> Figure:
            flat = inputs.flat("2btv")
            results = gesso.printed("bench/library", "read", flat.file(suffix))
            if results[0].value("atoms") != len(flat.atoms):
                raise Failed(f"{results[0].value('atoms'):.0f} of {len(flat.atoms)} atoms read")
            return replace(median([done.figure for done in results]),
                           file_bytes=flat.file(suffix).stat().st_size)

        return Job("." + suffix, read, goals=[Goal("300 MB/s", lambda ours, _: rate(ours) >= 300)],
                   note=lambda ours, _: f"{rate(ours):,.0f} MB/s")

    yield from map(job, LAYOUTS)
    yield Job(".pdb with --info, which finds the bonds too",
              lambda: median([done.figure for done in gesso.printed(
                  "gesso", "--info", inputs.flat("2btv").file("pdb"))]))
