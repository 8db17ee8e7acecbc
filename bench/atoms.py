"""Flat lists of atoms, for the peers that cannot expand an assembly, and made-up ones."""
import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from measure import Absent

Points = NDArray[np.float64]
WATER_SPACING = 3.104  # ångströms, for a density of 1 g/ml
PROTEIN_ATOM_VOLUME = 18  # cubic ångströms, without hydrogen


class Atom(NamedTuple):
    name: str
    element: str
    residue: str
    number: int
    chain: str


@dataclass(frozen=True)
class Atoms:
    unit: list[Atom]
    positions: Points  # by copy of the unit, atom and axis

    def __len__(self) -> int:
        return len(self.unit) * len(self.positions)

    def about(self, count: int) -> "Atoms":
        """The first atoms or whole copies; past the end, the whole again in a square array."""
        if count < len(self.unit):
            return Atoms(self.unit[:count], self.positions[:1, :count])
        wholes = -(-count // len(self))
        columns = int(np.ceil(np.sqrt(wholes)))
        step = 1.02 * np.ptp(self.positions.reshape(-1, 3), axis=0)
        array = [self.positions + step * (i % columns, i // columns, 0) for i in range(wholes)]
        return Atoms(self.unit, np.concatenate(array)[:round(count / len(self.unit))])


def read_assembly(path: Path) -> Atoms:
    """What Gesso draws by default, for a file whose operators apply to every chain."""
    try:
        gemmi = importlib.import_module("gemmi")
    except ImportError as cause:
        raise Absent("Python's gemmi is not installed") from cause
    structure = gemmi.read_structure(str(path))
    structure.remove_waters()
    structure.remove_alternative_conformations()
    sites = list(structure[0].all())
    unit = [Atom(site.atom.name, site.atom.element.name, site.residue.name,
                 site.residue.seqid.num, site.chain.name[:1]) for site in sites]
    stored = np.array([site.atom.pos.tolist() for site in sites])
    moves = [operator.transform for assembly in list(structure.assemblies)[:1]
             for generator in assembly.generators for operator in generator.operators]
    return Atoms(unit, np.array([stored @ np.array(move.mat.tolist()).T + move.vec.tolist()
                                 for move in moves] or [stored]))


def water_box(side: int) -> Atoms:
    """A cube of side³ molecules, shaken off a grid and turned at random."""
    random = np.random.default_rng(1)
    grid = np.indices((side, side, side)).reshape(3, -1).T
    oxygens = WATER_SPACING * (grid + random.uniform(-0.25, 0.25, grid.shape))
    bonds = random.normal(size=(len(grid), 3, 3))
    bonds *= np.array([0, 0.96, 0.96])[:, None] / np.linalg.norm(bonds, axis=2, keepdims=True)
    unit = [Atom(name, name[0], "HOH", number + 1, "W")
            for number in range(side * side) for name in ("O", "H1", "H2")]
    return Atoms(unit, (oxygens[:, None] + bonds).reshape(side, -1, 3))


def filament(subunits: int, atoms_each: int) -> Atoms:
    """Round subunits along x, with the rise and twist of actin."""
    rise, twist, offset = 27.5, np.radians(-166.7), 18
    random = np.random.default_rng(2)
    radius = (3 * atoms_each * PROTEIN_ATOM_VOLUME / (4 * np.pi)) ** (1 / 3)
    ball = random.normal(size=(atoms_each, 3))
    ball *= (radius * random.random(atoms_each) ** (1 / 3) / np.linalg.norm(ball, axis=1))[:, None]
    backbone = ("N", "CA", "C", "O")
    unit = [Atom(backbone[i % 4], backbone[i % 4][0], "GLY", i // 4 + 1, "A")
            for i in range(atoms_each)]
    steps = np.arange(subunits)[:, None]
    across = (ball[:, 1] + offset + 1j * ball[:, 2]) * np.exp(1j * twist * steps)
    return Atoms(unit, np.stack([ball[:, 0] + rise * steps, across.real, across.imag], axis=2))
