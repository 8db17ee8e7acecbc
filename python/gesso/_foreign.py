"""Molecules from the objects of MDAnalysis, ASE and gemmi, which are known by their classes' names
so that none of those packages is imported."""
from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Callable

from . import _arrays
from ._arrays import Fields
from ._molecule import Molecule, UnitCell, cell_field


def _box(timestep: Any) -> Any:
    edges = timestep.triclinic_dimensions
    return edges if edges is not None and edges.any() else None


class ReaderFrames(Sequence[Fields]):
    """Reads through a copy of MDAnalysis's reader, so that the caller's stays at its frame."""

    def __init__(self, reader: Any, indices: _arrays.Array) -> None:
        self._original = reader
        self._reader = None
        self._indices = indices

    def __len__(self) -> int:
        return len(self._original)

    def __getitem__(self, frame: Any) -> Any:
        self._reader = reader = self._reader or self._original.copy()
        timestep = reader[frame]
        positions = timestep.positions[self._indices]
        return {"positions": _arrays.reals(positions, "positions", (len(self._indices), 3)),
                "cell": cell_field(_box(timestep))}


def _bonds_within(atoms: Any) -> Any:
    if not hasattr(atoms.universe, "bonds") or len(atoms.universe.bonds) == 0:
        return None
    places = _arrays.numpy().full(len(atoms.universe.atoms), -1)
    places[atoms.indices] = _arrays.numpy().arange(len(atoms))
    pairs = places[atoms.universe.bonds.indices]
    return pairs[(pairs >= 0).all(axis=1)]


def from_mdanalysis(source: Any) -> Molecule:
    atoms = source.atoms
    reader = atoms.universe.trajectory
    given = {ours: getattr(atoms, theirs, None) for ours, theirs in {
        "elements": "elements", "names": "names", "types": "types", "residue_names": "resnames",
        "residue_numbers": "resids", "insertion_codes": "icodes", "chains": "chainIDs",
        "segments": "segids", "altlocs": "altLocs", "b_factors": "tempfactors",
        "radii": "radii"}.items()}
    is_from_pdb = hasattr(atoms, "record_types")
    if is_from_pdb:
        given["hetero"] = atoms.record_types == "HETATM"
    columns = {ours: getattr(atoms, theirs) for ours, theirs in {
        "charge": "charges", "occupancy": "occupancies"}.items() if hasattr(atoms, theirs)}
    # A PDB file lists only its unusual bonds.
    molecule = Molecule(atoms.positions, bonds=_bonds_within(atoms), infer_more_bonds=is_from_pdb,
                        columns=columns, cell=_box(reader.ts), **given)
    molecule._frames = ReaderFrames(reader, atoms.indices.copy())
    molecule._frame = reader.ts.frame if len(reader) > 1 else 0
    return molecule


def _ase_cell(atoms: Any) -> Any:
    return atoms.cell.array if atoms.cell.rank == 3 else None


def from_ase(atoms: Any) -> Molecule:
    arrays = atoms.arrays
    columns = {name: values for name, values in arrays.items()
               if values.ndim == 1 and values.dtype.kind in "fiu" and name != "numbers"}
    return Molecule(atoms.positions, atoms.numbers, names=arrays.get("atomtypes"),
                    residue_names=arrays.get("residuenames"), b_factors=arrays.get("bfactor"),
                    residue_numbers=arrays.get("residuenumbers"), columns=columns,
                    cell=_ase_cell(atoms))


def from_ase_images(images: Sequence[Any]) -> Molecule:
    """ASE's form of a trajectory."""
    molecule = from_ase(images[0])
    for frame, atoms in enumerate(images):
        if not _arrays.numpy().array_equal(atoms.numbers, images[0].numbers):
            raise ValueError(f"frame {frame} has other atoms than frame 0")
    molecule._frames = [{"positions": _arrays.reals(atoms.positions, "positions", (None, 3)),
                         "cell": cell_field(_ase_cell(atoms))} for atoms in images]
    return molecule


def _from_gemmi_chains(chains: Any, cell: Any = None) -> Molecule:
    rows = [(atom.pos.tolist(), atom.element.atomic_number, atom.name, residue.name,
             residue.seqid.num or 0, residue.seqid.icode, chain.name, residue.segment, atom.altloc,
             residue.het_flag == "H", atom.b_iso, atom.occ)
            for chain in chains for residue in chain for atom in residue]
    if not rows:
        raise ValueError("the gemmi object has no atoms")
    positions, elements, *others, occupancies = zip(*rows)
    names = ("names", "residue_names", "residue_numbers", "insertion_codes", "chains", "segments",
             "altlocs", "hetero", "b_factors")
    given: dict[str, Any] = dict(zip(names, others))
    return Molecule(positions, elements, columns={"occupancy": occupancies}, cell=cell, **given)


def from_gemmi(structure: Any) -> Molecule:
    edges = _arrays.numpy().transpose(structure.cell.orth.mat.tolist())
    return _from_gemmi_chains(structure[0] if structure else [],
                              UnitCell(edges) if structure.cell.is_crystal() else None)


def _classes_of(source: object) -> set[str]:
    return {f"{kind.__module__.partition('.')[0]}.{kind.__name__}" for kind in type(source).__mro__}


CONVERTERS: dict[str, Callable[[Any], Molecule]] = {
    "MDAnalysis.Universe": from_mdanalysis,
    "MDAnalysis.GroupBase": from_mdanalysis,
    "MDAnalysis.Residue": from_mdanalysis,
    "MDAnalysis.Segment": from_mdanalysis,
    "ase.Atoms": from_ase,
    "gemmi.Structure": from_gemmi,
    "gemmi.Model": _from_gemmi_chains,
    "gemmi.Chain": lambda chain: _from_gemmi_chains([chain]),
}


def convert(source: Any) -> Molecule | None:
    """None for an object of no known kind."""
    for name in _classes_of(source) & CONVERTERS.keys():
        return CONVERTERS[name](source)
    if isinstance(source, (list, tuple)) and source and all(
            "ase.Atoms" in _classes_of(item) for item in source):
        return from_ase_images(source)
    return None
