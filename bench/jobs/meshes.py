"""Meshes, to a PNG and while they turn."""
from functools import partial
from pathlib import Path
from typing import Iterator

from gesso import Gesso
from inputs import MILLION, Inputs, kept
from mesh_files import ENCODERS, MATERIALS, cone, ply as encode_ply
from peers import f3d
from table import Job, faster, within

TITLE = "Meshes, with occlusion; F3D has none"
WALKER = Path(__file__).resolve().parents[2] / "examples" / "walker.gltf"


def of_size(gesso: Gesso, inputs: Inputs, name: str, triangles: int, frames: int) -> Iterator[Job]:
    def to_picture(suffix: str) -> Job:
        return Job(f"{name}, {suffix.upper()} to PNG",
                   lambda: gesso.picture(inputs.mesh(triangles, suffix)),
                   "F3D", lambda: f3d.picture(inputs.mesh(triangles, suffix)), [faster(2)])

    ply = partial(inputs.mesh, triangles, "ply")
    yield from map(to_picture, ENCODERS if triangles > MILLION else ["obj"])
    yield Job(f"{name}, a frame", lambda: gesso.frame(ply(), frames=frames),
              "F3D", lambda: f3d.frame(ply(), frames), [faster(2)])


def of_material(gesso: Gesso, inputs: Inputs, material: str) -> Iterator[Job]:
    model = partial(inputs.model, 70_000, material)
    options = f3d.TRANSLUCENT if material == "translucent" else ()
    yield Job(f"70,000 triangles, {material} glTF to PNG", lambda: gesso.picture(model()),
              "F3D", lambda: f3d.picture(model(), *options),
              [faster(4 if material == "textured" else 2)])
    yield Job(f"70,000 triangles, {material}, a frame", lambda: gesso.frame(model()),
              "F3D", lambda: f3d.frame(model(), 10, *options), [faster(2)])


def slivers(inputs: Inputs) -> Path:
    def write(path: Path) -> None:
        path.write_bytes(encode_ply(*cone(60_000)))

    return kept(inputs.folder / "cone.ply", write)


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    yield from of_size(gesso, inputs, "1,000 triangles", 1_000, 40)
    yield from of_size(gesso, inputs, "70,000 triangles", 70_000, 40)
    yield from of_size(gesso, inputs, "1.1 M triangles", 1_100_000, 15)
    yield Job("1.1 M triangles, PLY to PNG, library",
              lambda: gesso.program("library", "picture_ms", "picture",
                                    inputs.mesh(1_100_000, "ply")),
              "F3D", lambda: f3d.picture(inputs.mesh(1_100_000, "ply")), [faster(2)])
    yield Job("A cone of 60,000 slivers, a frame", lambda: gesso.frame(slivers(inputs)),
              "Gesso, the bunny", lambda: gesso.frame(inputs.structure("bunny")), [within(3)])
    for material in MATERIALS:
        yield from of_material(gesso, inputs, material)
    yield Job("100 animated characters, a frame",
              lambda: gesso.program("characters", "moving_ms", WALKER, "walk"),
              "Gesso, standing still",
              lambda: gesso.program("characters", "still_ms", WALKER, "walk"), [within(2)])
