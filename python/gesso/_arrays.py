"""Checking callers' arrays, and copying them into the forms that C takes. No step loops in Python.

NumPy is imported only when arrays are used.
"""
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Optional, Union

from . import _library

if TYPE_CHECKING:
    from numpy.typing import NDArray
    Array = NDArray[Any]
else:
    Array = Any

# A side of None may have any length.
Shape = tuple[Optional[int], ...]
# Counts and arrays, under the names by which the bridge knows them. Texts have the dtype "S".
Fields = dict[str, Union[int, Array, None]]

# Single precision may move a point by this share of the model's size: a third of a pixel in 1920.
MOST_ROUNDING = 2e-4


def numpy() -> Any:
    try:
        import numpy
    except ImportError as cause:
        raise ImportError("Gesso needs NumPy for arrays: pip install numpy") from cause
    return numpy


def _shown(shape: Shape) -> str:
    return str(tuple("n" if side is None else side for side in shape)).replace("'", "")


def checked(value: Any, name: str, kinds: str, what: str, *shapes: Shape) -> Array:
    """`kinds` holds NumPy's letters for the types that will do."""
    try:
        array: Array = numpy().asarray(value)
    except ValueError as cause:
        raise ValueError(f"{name} is not a regular array: {cause}") from None
    if array.dtype.kind not in kinds and array.size > 0:
        raise TypeError(f"{name} must hold {what}, not {array.dtype.name}")
    if not any(len(shape) == array.ndim and all(side in (None, found) for side, found in
                                                zip(shape, array.shape)) for shape in shapes):
        wanted = " or ".join(map(_shown, shapes))
        raise ValueError(f"{name} must have the shape {wanted}, not {array.shape}")
    return array


def reals(value: Any, name: str, *shapes: Shape) -> Array:
    # What overflows becomes infinite, which the library refuses.
    with numpy().errstate(over="ignore"):
        return checked(value, name, "fiu", "numbers", *shapes).astype("float32", order="C")


def each(value: Any, name: str, count: int) -> Array:
    """A number for each item, or one for all."""
    spread: Array = numpy().broadcast_to(reals(value, name, (count,), ()), count)
    return spread.copy()


def integers(value: Any, name: str, dtype: str, least: int, most: int, *shapes: Shape) -> Array:
    array = checked(value, name, "iu", "whole numbers", *shapes)
    for found in (array.min(), array.max()) if array.size else ():
        if not least <= found <= most:
            raise ValueError(f"{name} must be from {least} to {most}, and one is {found}")
    return array.astype(dtype, order="C")


def points(value: Any, name: str) -> Array:
    given = checked(value, name, "fiu", "numbers", (None, 3))
    stored = reals(given, name, (None, 3))
    if len(given) == 0:
        raise ValueError(f"{name} is empty")
    farthest = max(float(stored.max()), -float(stored.min()))
    if not farthest < float("inf"):
        raise ValueError(f"{name} must be finite in single precision")
    # A few points nearly always show that the model is large enough, and save measuring all.
    for sample in (given[::len(given) // 64 + 1], given):
        size = float(numpy().ptp(sample.astype("float64"), axis=0).max())
        if farthest * 2**-24 <= MOST_ROUNDING * size:
            return stored
    if size > 0 and abs(stored - given).max() > MOST_ROUNDING * size:
        raise ValueError(f"{name} lie too far from 0 for single precision: subtract their mean")
    return stored


def texts(value: Any, name: str, count: int) -> Array:
    """Each ends in at least one null character. One text stands for all."""
    array = checked(value, name, "USO", "texts", (count,), ())
    if array.dtype.kind == "O" and not set(map(type, array.flat)) <= {str, bytes, numpy().str_}:
        raise TypeError(f"{name} must hold only texts")
    try:
        array = numpy().broadcast_to(array.astype("S"), count)
    except UnicodeError:
        raise ValueError(f"{name} must be ASCII") from None
    return array.astype(f"S{array.itemsize + 1}")


def letters(value: Any, name: str, count: int) -> Array:
    array = texts(value, name, count)
    if (array != array.astype("S1")).any():
        raise ValueError(f"{name} must be single letters")
    return array.astype("S1").view("uint8")


def _named_colors(names: Array) -> Array:
    """RGBA bytes. Each different name is looked up once."""
    different, places = numpy().unique(names.astype("U"), return_inverse=True)
    packed = [_library.parse_color(_library.encode(name, "colors")) for name in different]
    rgba: Array = numpy().array(packed, ">u4").view("uint8").reshape(-1, 4)[places]
    return rgba.reshape(*names.shape, 4)


def colors(value: Any, count: int) -> Array:
    """Opaque RGBA, a byte each."""
    shapes = (count, 3), (count, 4), (3,), (4,)
    array = checked(value, "colors", "fiuUSO", "numbers or names", (count,), (), *shapes)
    if array.dtype.kind in "USO":
        array = _named_colors(checked(array, "colors", "USO", "names", (count,), ()))
    array = checked(array, "colors", "fiu", "numbers", *shapes)
    # (1, 0, 0) is red. Only an array of bytes could mean it as all but black.
    if array.dtype.kind == "f" or (array.dtype != "uint8" and array.max() == 1):
        if not (array.min() >= 0 and array.max() <= 1):
            raise ValueError("colors must be from 0.0 to 1.0, or whole numbers up to 255")
        array = (array * 255 + 0.5).astype("uint8")
    array = integers(array, "colors", "uint8", 0, 255, *shapes)
    if (array[..., 3:] != 255).any():
        raise ValueError("colors must be opaque; the option `opacity` makes things translucent")
    rgba: Array = numpy().full((count, 4), 255, "uint8")
    rgba[:, :array.shape[-1]] = array
    return rgba


def item_addresses(array: Array) -> Array:
    offsets: Array = numpy().arange(len(array), dtype="uintp")
    offsets *= array.itemsize
    offsets += array.ctypes.data
    return offsets


class Addresses(dict[str, int]):
    """Fields as the bridge takes them. It keeps their arrays alive."""

    def __init__(self, fields: Mapping[str, Union[int, Array, None]]) -> None:
        super().__init__()
        self._arrays = []
        for name, value in fields.items():
            if isinstance(value, int):
                self[name] = value
            elif value is not None:
                passed = item_addresses(value) if value.dtype.kind == "S" else value
                self._arrays += [value, passed]
                self[name] = passed.ctypes.data
