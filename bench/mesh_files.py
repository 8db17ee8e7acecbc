"""A generated mesh of any size, as OBJ, PLY, STL or glTF."""
import json
from pathlib import Path
from typing import Mapping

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


def cone(triangle_count: int) -> tuple[Points, Triangles]:
    """As in CAD: each triangle runs from the rim to the tip, or to the middle of the base."""
    sides = triangle_count // 2
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    rim = np.stack([np.cos(angles), np.zeros(sides), -np.sin(angles)], axis=1)
    here = np.arange(sides)
    onward, tip = np.roll(here, -1), np.full(sides, sides)
    corners = np.stack([here, onward, tip, onward, here, tip + 1], axis=1)
    points = np.concatenate([rim, np.array([[0, 2, 0], [0, 0, 0]])])
    return points.astype("<f4"), corners.reshape(-1, 3).astype("<i4")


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


TEXTURE = {"index": 0}
TEXTURED = {"pbrMetallicRoughness": {"baseColorTexture": TEXTURE, "metallicFactor": 0}}
MATERIALS: dict[str, Mapping[str, object]] = {
    "textured": TEXTURED,
    "glowing": {**TEXTURED, "emissiveTexture": TEXTURE, "emissiveFactor": [0.6, 0.3, 0]},
    "translucent": {"pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.5, 0.9, 0.5],
                                             "metallicFactor": 0},
                    "alphaMode": "BLEND", "doubleSided": True}}


def chunk(kind: bytes, data: bytes, padding: bytes) -> bytes:
    data += padding * (-len(data) % 4)
    return len(data).to_bytes(4, "little") + kind + data


def write_glb(path: Path, triangle_count: int, material: str, jpeg: Path) -> None:
    points, triangles = knot(triangle_count)
    corners = points[triangles]
    normals = np.zeros_like(points)
    np.add.at(normals, triangles,
              np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    arrays = [points, normals, points[:, :2] / 8 + 0.5, triangles]
    has_image = material != "translucent"
    parts = [array.tobytes() for array in arrays] + [jpeg.read_bytes()] * has_image
    starts = np.cumsum([0, *map(len, parts)]).tolist()
    accessors: list[dict[str, object]] = [
        {"bufferView": i, "componentType": 5126, "count": len(array),
         "type": f"VEC{array.shape[1]}", "min": array.min(axis=0).tolist(),
         "max": array.max(axis=0).tolist()} for i, array in enumerate(arrays[:3])]
    accessors.append({"bufferView": 3, "componentType": 5125, "count": triangles.size,
                      "type": "SCALAR"})
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3,
                 "material": 0}
    image = {"images": [{"bufferView": 4, "mimeType": "image/jpeg"}], "textures": [{"source": 0}]}
    description = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}], "materials": [MATERIALS[material]],
        "accessors": accessors, "buffers": [{"byteLength": starts[-1]}],
        "bufferViews": [{"buffer": 0, "byteOffset": start, "byteLength": len(part)}
                        for start, part in zip(starts, parts)], **(image if has_image else {})}
    body = (chunk(b"JSON", json.dumps(description).encode(), b" ")
            + chunk(b"BIN\0", b"".join(parts), b"\0"))
    path.write_bytes(b"glTF\2\0\0\0" + (12 + len(body)).to_bytes(4, "little") + body)
