"""Particles, meshes and maps from arrays."""
from __future__ import annotations

from typing import TYPE_CHECKING

from . import _arrays, _library

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# In the order of gesso_map_kind.
_MAP_KINDS = None, "density", "crystal", "difference", "orbital", "potential"


class Particles:
    """Spheres. The arrays are copied.

    positions: n x 3.
    radii: one for each, or one for all.
    colors: n x 3 in sRGB, or one for all; numbers from 0 to 1, whole numbers up to 255, or names
        such as "red" and "#ff8000". Whole numbers that are all 0 or 1 count from 0 to 1, unless
        they are a uint8 array.
    """

    def __init__(self, positions: ArrayLike, radii: ArrayLike = 1.0,
                 colors: ArrayLike | None = None) -> None:
        centers = _arrays.points(positions, "positions")
        count = len(centers)
        sizes = _arrays.each(radii, "radii", count)
        if not (sizes.min() >= 0 and sizes.max() < float("inf")):
            raise ValueError("radii must be finite, and not negative")
        self._fields: _arrays.Fields = {"count": count, "centers": centers, "radii": sizes}
        if colors is not None:
            self._fields["colors"] = _arrays.colors(colors, count).view(">u4") >> 8

    def __repr__(self) -> str:
        return f"<gesso.Particles: {self._fields['count']} spheres>"


class Mesh:
    """Triangles. The arrays are copied.

    vertices: n x 3.
    triangles: m x 3 indices of vertices, from 0, anticlockwise seen from outside.
    colors: n x 3, as for Particles.
    normals: n x 3; by default they are made, with hard edges kept.
    texcoords: n x 2, with v = 0 at the top of the option `texture`.
    """

    def __init__(self, vertices: ArrayLike, triangles: ArrayLike, *,
                 colors: ArrayLike | None = None, normals: ArrayLike | None = None,
                 texcoords: ArrayLike | None = None) -> None:
        positions = _arrays.points(vertices, "vertices")
        count = len(positions)
        indices = _arrays.integers(triangles, "triangles", "uint32", 0, count - 1, (None, 3))
        if len(indices) == 0:
            raise ValueError("triangles is empty")
        self._fields: _arrays.Fields = {"count": count, "vertices": positions,
                                        "triangle_count": len(indices), "triangles": indices}
        if colors is not None:
            self._fields["colors"] = _arrays.colors(colors, count)
        if normals is not None:
            self._fields["normals"] = _arrays.reals(normals, "normals", (count, 3))
        if texcoords is not None:
            self._fields["texcoords"] = _arrays.reals(texcoords, "texcoords", (count, 2))

    def __repr__(self) -> str:
        return f"<gesso.Mesh: {self._fields['triangle_count']} triangles>"


class Map:
    """Values on a grid, drawn as contours. The array is copied.

    values: 3D; values[i, j, k] lies at origin + i steps along x, j along y and k along z. For the
        data of mrcfile, whose first index is z, give `data.T`. What is not finite counts as 0.
    origin: the place of values[0, 0, 0], in ångströms.
    spacing: one step for all axes, one for each, or 3 x 3 with each index's step as a row.
    kind: "density", "crystal" (one whole cell, which repeats), "difference", "orbital" or
        "potential"; by default the values tell.
    """

    def __init__(self, values: ArrayLike, origin: ArrayLike = (0, 0, 0), spacing: ArrayLike = 1.0,
                 *, kind: str | None = None) -> None:
        numpy = _arrays.numpy()
        if kind not in _MAP_KINDS:
            raise ValueError(f"kind must be one of {_MAP_KINDS}, not {kind!r}")
        grid = _arrays.checked(values, "values", "fiub", "numbers", (None, None, None))
        steps = _arrays.checked(spacing, "spacing", "fiu", "numbers", (), (3,), (3, 3))
        steps = steps if steps.ndim == 2 else numpy.identity(3) * steps
        if not steps.any():
            raise ValueError("spacing must not be zero")
        self._shape = grid.shape
        # The library's first index runs fastest, and either order of storage is taken as it is.
        if not grid.flags.f_contiguous:
            grid, steps = grid.T, steps[::-1]
        start = _arrays.checked(origin, "origin", "fiu", "numbers", (3,))
        with numpy.errstate(over="ignore"):
            self._grid: _arrays.Fields = {
                "size": numpy.array(grid.shape, "uint64"), "kind": _MAP_KINDS.index(kind),
                "lattice": numpy.vstack([start, steps]).astype("float64", order="C")}
            fields = _arrays.Addresses({**self._grid,
                                        "values": grid.astype("float32", order="F", copy=False)})
        self._handle = _library.Handle(_library.map_create(fields), _library.map_destroy)
        self._fields: _arrays.Fields = {"map": self._handle.address}

    def __repr__(self) -> str:
        return f"<gesso.Map: {' x '.join(map(str, self._shape))} points>"
