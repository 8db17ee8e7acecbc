"""Styles and selections."""
from dataclasses import replace
from typing import Iterator

from gesso import Gesso
from inputs import Inputs
from measure import Failed, Figure
from peers import pymol
from table import Job, faster

TITLE = "Styles and selections"
LIGAND = "resn HEM and chain A"
SELECTION = "within 5 of resn TRP"


def compare_counts(ours: Figure, other: Figure) -> str:
    # Rounding may put a few atoms on either side of the distance.
    if abs(ours.atoms - other.atoms) > other.atoms / 10_000:
        raise Failed(f"{ours.atoms} atoms were selected, and {other.atoms} by PyMOL")
    return f"{ours.atoms:,} atoms"


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def styled(style: str) -> Job:
        return Job(f"6ZU5 as {style}, to PNG",
                   lambda: gesso.picture(inputs.structure("6zu5"), "--style", style),
                   "PyMOL", lambda: pymol.picture(inputs.structure("6zu5"), style), [faster(3)])

    def site(finish: str) -> Job:
        return Job("A haem in its binding site, to PNG",
                   lambda: gesso.picture(inputs.structure("protein"), "--site", LIGAND),
                   f"PyMOL, {finish}",
                   lambda: pymol.site(inputs.structure("protein"), LIGAND, finish), [faster(10)])

    def select() -> Figure:
        words = ("select", inputs.flat("2btv").file(), SELECTION)
        return replace(gesso.once().program("library", "select_ms", *words),
                       atoms=gesso.once().value("library", "atoms", *words))

    def selected_by_pymol() -> Figure:
        return pymol.selection(inputs.flat("2btv").file(), "all " + SELECTION)

    def select_by_command() -> Figure:
        done = gesso.once().printed("gesso", "--info", "--select", SELECTION,
                                    inputs.flat("2btv").file())[0]
        return replace(done.figure, atoms=int(done.value("selected_atoms")))

    yield from map(styled, pymol.STYLES)
    yield from map(site, pymol.FINISHES)
    yield Job("4HHB as a cartoon with its side chains, to PNG",
              lambda: gesso.picture(inputs.structure("protein"), "--style", "cartoon",
                                    "--add", "protein and sidechain; sticks"),
              "PyMOL", lambda: pymol.picture(inputs.structure("protein"), "side chains"),
              [faster(3)])
    yield Job(f"`{SELECTION}` on 2.9 M atoms, library", select,
              "PyMOL", selected_by_pymol, [faster(2)], compare_counts)
    yield Job("The same with --info, reading included", select_by_command,
              "PyMOL, reading left out", selected_by_pymol, note=compare_counts)
