"""Cartoons of many files, of many layers and of many frames."""
from pathlib import Path
from typing import Iterator

from atom_files import LAYOUTS, write_text
from atoms import Atoms
from gesso import Gesso
from inputs import Flat, Inputs, kept
from measure import Figure, Word
from table import Job, memory_within, within

TITLE = "Cartoons"
FILES, ATOMS_IN_FILE = 3000, 330
LAYERS = 40
MOVING_ATOMS = 20_000
FEW_FRAMES, MANY_FRAMES = 4, 34


def many_files(gesso: Gesso, inputs: Inputs) -> Job:
    def whole() -> Flat:
        return inputs.flat("2btv", FILES * ATOMS_IN_FILE)

    def part(number: int) -> Path:
        def write(path: Path) -> None:
            atoms = whole().atoms
            copy, first = divmod(number * len(atoms) // FILES, len(atoms.unit))
            rows = slice(first, first + len(atoms) // FILES)
            write_text(path, Atoms(atoms.unit[rows], atoms.positions[copy:copy + 1, rows]),
                       LAYOUTS["pdb"])

        return kept(whole().stem / f"{number:04}.pdb", write)

    return Job(f"{FILES:,} files to one PNG",
               lambda: gesso.picture(*map(part, range(FILES)), "--style=cartoon"),
               "The same in one file", lambda: gesso.picture(whole().file(), "--style=cartoon"),
               [within(1.5), memory_within(1.5)])


def many_layers(gesso: Gesso, inputs: Inputs) -> Job:
    def picture(count: int) -> Figure:
        layers = [f"--add=resi {10 * i}-{10 * i + 5};; #{400_000 * i:06x}" for i in range(count)]
        return gesso.picture(inputs.structure("6zu5"), "--style=cartoon", *layers)

    return Job(f"6ZU5 with {LAYERS} recolouring layers, to PNG", lambda: picture(LAYERS),
               "With none", lambda: picture(0), [within(1.5)])


def movie(gesso: Gesso, inputs: Inputs) -> Job:
    def frame(*words: Word) -> Figure:
        flat = inputs.flat("2btv", MOVING_ATOMS)
        few, many = (gesso.picture(flat.file(), flat.trajectory(count), *words, output="%04d.jpg",
                                   count=count) for count in (FEW_FRAMES, MANY_FRAMES))
        return many.lasting((many.seconds - few.seconds) / (MANY_FRAMES - FEW_FRAMES))

    return Job(f"A DCD frame of {MOVING_ATOMS:,} atoms, read, drawn and saved",
               lambda: frame("--style=cartoon"), "As spheres", frame, [within(2)])


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    for job in many_files, many_layers, movie:
        yield job(gesso, inputs)
