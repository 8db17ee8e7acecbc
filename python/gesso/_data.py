"""Particles and meshes from arrays."""
from __future__ import annotations

from typing import TYPE_CHECKING

from . import _arrays

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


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
