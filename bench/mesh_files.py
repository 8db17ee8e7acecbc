"""A generated mesh of any size, as OBJ, PLY or STL."""
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]
Triangles = NDArray[np.int32]


def knot(triangle_count: int) -> tuple[Points, Triangles]:
    """A bumpy tube round a trefoil: closed, curved, and in places several layers deep."""
    around = round(np.sqrt(triangle_count / 16))
    along = triangle_count // (2 * around)
    t = np.linspace(0, 2 * np.pi, along, endpoint=False)[:, None]
    s = np.linspace(0, 2 * np.pi, around, endpoint=False)[None, :]
    spine = np.stack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t),
                      -np.sin(3 * t)], axis=2)
    ahead = np.roll(spine, -1, axis=0) - np.roll(spine, 1, axis=0)
    side = np.cross(ahead, np.array([0, 0, 1]))
    side /= np.linalg.norm(side, axis=2, keepdims=True)
    top = np.cross(ahead / np.linalg.norm(ahead, axis=2, keepdims=True), side)
    radius = 0.6 + 0.04 * np.sin(60 * t) * np.sin(7 * s)
    points = spine + radius[..., None] * (np.cos(s)[..., None] * side + np.sin(s)[..., None] * top)
    here = np.arange(along * around).reshape(along, around)
    beside = np.roll(here, -1, axis=1)
    onward, diagonal = np.roll(here, -1, axis=0), np.roll(beside, -1, axis=0)
    corners = np.stack([here, beside, diagonal, here, diagonal, onward], axis=2)
    return points.reshape(-1, 3).astype("<f4"), corners.reshape(-1, 3).astype("<i4")


def obj(points: Points, triangles: Triangles) -> bytes:
    return (b"v %.6f %.6f %.6f\n" * len(points) % tuple(points.ravel().tolist())
            + b"f %d %d %d\n" * len(triangles) % tuple((triangles + 1).ravel().tolist()))


def ply(points: Points, triangles: Triangles) -> bytes:
    faces = np.zeros(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, triangles
    head = (f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
            "property float x\nproperty float y\nproperty float z\n"
            f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n")
    return head.encode() + points.tobytes() + faces.tobytes()


def stl(points: Points, triangles: Triangles) -> bytes:
    corners = points[triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)),
                                       ("spare", "<u2")])
    facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    facets["corners"] = corners
    return b"A knot".ljust(80) + len(facets).to_bytes(4, "little") + facets.tobytes()


ENCODERS = {"obj": obj, "ply": ply, "stl": stl}


def write_mesh(path: Path, triangle_count: int) -> None:
    path.write_bytes(ENCODERS[path.suffix[1:]](*knot(triangle_count)))
