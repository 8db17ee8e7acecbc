"""Writing atoms in each text format, and as a DCD trajectory."""
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import numpy as np

from atoms import Atom, Atoms

CIF_COLUMNS = ("group_PDB id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id "
               "label_seq_id Cartn_x Cartn_y Cartn_z occupancy B_iso_or_equiv auth_seq_id "
               "auth_asym_id pdbx_PDB_model_num").split()
XYZ = "%.3f %.3f %.3f"
NO_SERIAL = "%.0s"
FIVE_DIGITS = 100_000


@dataclass(frozen=True)
class Layout:
    line: Callable[[Atom], str]  # a % template for the serial number, x, y and z
    head: str = ""  # {count} is the number of atoms
    tail: str = ""
    serial_limit: int = 2**31
    scale: float = 1


def pdb_start(atom: Atom) -> str:
    name = atom.name if len(atom.element) > 1 or len(atom.name) > 3 else " " + atom.name
    return f"ATOM  %5d {name:<4} {atom.residue:>3} {atom.chain:1}{atom.number:4}    "


LAYOUTS = {
    "pdb": Layout(
        lambda a: f"{pdb_start(a)}%8.3f%8.3f%8.3f  1.00 20.00          {a.element.upper():>2}",
        tail="END\n", serial_limit=FIVE_DIGITS),
    "cif": Layout(
        lambda a: f"ATOM %d {a.element} {a.name} . {a.residue} {a.chain} {a.number} {XYZ} "
                  f"1.00 20.00 {a.number} {a.chain} 1",
        "data_flat\nloop_\n" + "".join(f"_atom_site.{name}\n" for name in CIF_COLUMNS)),
    "pqr": Layout(lambda a: f"{pdb_start(a)} %8.3f %8.3f %8.3f  0.0000 1.7000", tail="END\n",
                  serial_limit=FIVE_DIGITS),
    "xyz": Layout(lambda a: f"{NO_SERIAL}{a.element} {XYZ}", "{count}\nflat\n"),
    "gro": Layout(lambda a: f"{a.number:5}{a.residue:<5}{a.name:>5}%5d%8.3f%8.3f%8.3f",
                  "flat\n{count}\n", " 100.00000 100.00000 100.00000\n", FIVE_DIGITS, 0.1),
    "mol2": Layout(
        lambda a: f"%7d {a.name:<4} %10.4f %10.4f %10.4f {a.element:<5} {a.number:4} "
                  f"{a.residue}{a.number} 0.0000",
        "@<TRIPOS>MOLECULE\nflat\n{count} 0\nPROTEIN\nNO_CHARGES\n\n@<TRIPOS>ATOM\n"),
    "sdf": Layout(
        lambda a: f"M  V30 %d {a.element} %.4f %.4f %.4f 0",
        "flat\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\n"
        "M  V30 COUNTS {count} 0 0 0 0\nM  V30 BEGIN ATOM\n",
        "M  V30 END ATOM\nM  V30 END CTAB\nM  END\n$$$$\n"),
    "lammpstrj": Layout(
        lambda a: f"%d {'CNOS'.find(a.element) + 2} {XYZ}",
        "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS pp pp pp\n"
        + "-1000 1000\n" * 3 + "ITEM: ATOMS id type x y z\n"),
}


def write_text(path: Path, atoms: Atoms, layout: Layout) -> None:
    template = "".join(layout.line(atom) + "\n" for atom in atoms.unit)
    with path.open("w") as file:
        file.write(layout.head.format(count=len(atoms)))
        for copy, positions in enumerate(atoms.positions):
            serials = (np.arange(len(positions)) + copy * len(positions) + 1) % layout.serial_limit
            fields = np.column_stack([serials, layout.scale * positions])
            file.write(template % tuple(fields.ravel().tolist()))
        file.write(layout.tail)


def write_dcd(path: Path, atoms: Atoms, frames: int) -> None:
    """Every atom walks at random, about as far a frame as in a simulation."""
    step, charmm_version = 0.2, 24
    random = np.random.default_rng(3)
    axes = atoms.positions.reshape(-1, 3).T.copy()
    with path.open("wb") as file:
        def record(data: bytes) -> None:
            length = struct.pack("<i", len(data))
            file.write(length + data + length)

        record(struct.pack("<4s9if10i", b"CORD", frames, 0, 1, *[0] * 6, 1.0, *[0] * 9,
                           charmm_version))
        record(struct.pack("<i", 1) + b"A random walk".ljust(80))
        record(struct.pack("<i", len(atoms)))
        for _ in range(frames):
            for axis in axes:
                record(axis.astype("<f4").tobytes())
            axes += random.normal(0, step, axes.shape)
