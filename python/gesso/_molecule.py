"""Molecules from arrays."""
from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _arrays, _library
from ._arrays import Addresses, Array, Fields

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

LAST_ELEMENT = 118
AROMATIC = 4


class UnitCell(list[Any]):
    """The edges of a crystal's cell, which is no periodic box."""


def cell_field(cell: Any) -> Array | None:
    """Its origin, its three edges, and whether it is periodic and lacks an origin."""
    if cell is None:
        return None
    edges = _arrays.reals(cell, "cell", (3,), (3, 3), (4, 3))
    is_box = not isinstance(cell, UnitCell)
    stored: Array = _arrays.numpy().zeros((5, 3), "float32")
    stored[4 - len(edges):4] = _arrays.numpy().diag(edges) if edges.ndim == 1 else edges
    stored[4, :2] = is_box, is_box and len(edges) == 3
    return stored


def _element_field(elements: Any, count: int) -> Fields:
    given = _arrays.checked(elements, "elements", "iuUSO", "symbols or atomic numbers",
                            (count,), ())
    if given.dtype.kind not in "iu":
        return {"symbols": _arrays.texts(given, "elements", count)}
    given = _arrays.numpy().broadcast_to(given, count)
    return {"elements": _arrays.integers(given, "elements", "uint8", 0, LAST_ELEMENT, (count,))}


def _bond_fields(bonds: Any, orders: Any, count: int) -> Fields:
    if bonds is None and orders is not None:
        raise ValueError("bond_orders needs bonds")
    if bonds is None:
        return {}
    pairs = _arrays.integers(bonds, "bonds", "uint32", 0, count - 1, (None, 2), (0,))
    fields: Fields = {"bond_count": len(pairs), "bonds": pairs}
    if orders is not None:
        fields["bond_orders"] = _arrays.integers(orders, "bond_orders", "uint8", 0, AROMATIC,
                                                 (len(pairs),))
    return fields


class Molecule:
    """Atoms, in angstroms. The arrays are copied, and each has an item for each atom.

    positions: n x 3, or frames x n x 3 for a trajectory.
    elements: symbols or atomic numbers; by default the names decide.
    names, residue_names, residue_numbers, chains: what a cartoon and selections go by.
    bonds: m x 2 indices of atoms, from 0; by default they are inferred.
    bond_orders: 1, 2, 3, 4 for aromatic, or 0 for unknown.
    infer_more_bonds: whether `bonds` lists only some.
    columns: numbers by name, for color="column:NAME".
    cell: a periodic box's three lengths, its three edges as rows, or an origin and then those.
    """

    def __init__(self, positions: ArrayLike, elements: ArrayLike | None = None, *,
                 names: ArrayLike | None = None, residue_names: ArrayLike | None = None,
                 residue_numbers: ArrayLike | None = None, insertion_codes: ArrayLike | None = None,
                 chains: ArrayLike | None = None, segments: ArrayLike | None = None,
                 altlocs: ArrayLike | None = None, hetero: ArrayLike | None = None,
                 types: ArrayLike | None = None, radii: ArrayLike | None = None,
                 b_factors: ArrayLike | None = None, bonds: ArrayLike | None = None,
                 bond_orders: ArrayLike | None = None, infer_more_bonds: bool = False,
                 columns: Mapping[str, ArrayLike] | None = None,
                 cell: ArrayLike | None = None) -> None:
        frames = _arrays.reals(positions, "positions", (None, 3), (None, None, 3))
        if frames.size == 0:
            raise ValueError("positions is empty")
        count = frames.shape[-2]
        frames = frames.reshape(-1, count, 3)
        fields: Fields = {"count": count, "positions": frames[0], "cell": cell_field(cell),
                          "infer_more_bonds": int(bool(infer_more_bonds)),
                          **_bond_fields(bonds, bond_orders, count)}
        if elements is not None:
            fields.update(_element_field(elements, count))
        for convert, given in (
                (_arrays.texts, {"names": names, "residue_names": residue_names, "chains": chains,
                                 "segments": segments, "types": types}),
                (_arrays.letters, {"insertion_codes": insertion_codes, "altlocs": altlocs}),
                (_arrays.each, {"radii": radii, "b_factors": b_factors})):
            fields.update({name: convert(value, name, count) for name, value in given.items()
                           if value is not None})
        if residue_numbers is not None:
            fields["residue_numbers"] = _arrays.integers(residue_numbers, "residue_numbers",
                                                         "int32", -2**31, 2**31 - 1, (count,))
        if hetero is not None:
            fields["hetero"] = _arrays.checked(hetero, "hetero", "b", "booleans", (count,)).copy()
        if not isinstance(columns, (Mapping, type(None))):
            raise TypeError(f"columns must be a dict of arrays, not {type(columns).__name__}")
        self._fields = fields
        self._columns = {name: _arrays.reals(values, f"the column {name!r}", (count,))
                         for name, values in (columns or {}).items()}
        # Each gives its "positions", and its "cell" if that changes.
        self._frames: Sequence[Fields] = ArrayFrames(frames)
        # Which of them `_fields` holds.
        self._frame = 0
        self._handle = self._create()

    def _create(self) -> _library.Handle:
        values = _arrays.numpy().array([column.ctypes.data for column in self._columns.values()],
                                       "uintp")
        names = _arrays.texts(list(self._columns), "the names of columns", len(values))
        fields = Addresses({**self._fields, "column_count": len(values), "column_names": names,
                            "column_values": values})
        return _library.Handle(_library.molecule_create(fields), _library.molecule_destroy)

    def _frame_fields(self, frame: int) -> Fields:
        fields = self._fields if frame == self._frame else self._frames[frame]
        return {"positions": fields["positions"], "cell": fields.get("cell")}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_handle": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._handle = self._create()

    def __repr__(self) -> str:
        return f"<gesso.Molecule: {self._fields['count']} atoms, {len(self._frames)} frames>"


class ArrayFrames(Sequence[Fields]):
    def __init__(self, frames: Array) -> None:
        self._frames = frames

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, frame: Any) -> Any:
        return {"positions": self._frames[frame]}


class Player:
    """One stage's use of a molecule. Its frames go into copies, since other stages may share it."""

    def __init__(self, molecule: Molecule, has_frames: bool) -> None:
        self._molecule = molecule
        self._first = molecule._handle
        self._moved: _library.Handle | None = None
        has_frames = has_frames and len(molecule._frames) > 1
        if has_frames and molecule._frame != 0:
            self._first = self._move(molecule._create(), 0)
        self.fields = {"molecule": self._first.address,
                       "frame_count": len(molecule._frames) if has_frames else 0}

    def _move(self, copy: _library.Handle, frame: int) -> _library.Handle:
        _library.molecule_move(copy, Addresses(self._molecule._frame_fields(frame)))
        return copy

    def __call__(self, frame: int) -> int:
        self._moved = self._move(self._moved or self._molecule._create(), frame)
        return self._moved.address
