"""Meshes, to a PNG and while they turn."""
from functools import partial
from typing import Iterator

from gesso import Gesso
from inputs import Inputs
from mesh_files import ENCODERS
from peers import f3d
from table import Job, faster

TITLE = "Meshes, with occlusion; F3D has none"


def of_size(gesso: Gesso, inputs: Inputs, name: str, triangles: int, frames: int) -> Iterator[Job]:
    def to_picture(suffix: str) -> Job:
        return Job(f"{name}, {suffix.upper()} to PNG",
                   lambda: gesso.picture(inputs.mesh(triangles, suffix)),
                   "F3D", lambda: f3d.picture(inputs.mesh(triangles, suffix)), [faster(2)])

    ply = partial(inputs.mesh, triangles, "ply")
    yield from map(to_picture, ENCODERS)
    yield Job(f"{name}, PLY to PNG, library",
              lambda: gesso.program("library", "picture_ms", "picture", ply()),
              "F3D", lambda: f3d.picture(ply()), [faster(2)])
    yield Job(f"{name}, a frame", lambda: gesso.frame(ply(), frames=frames),
              "F3D", lambda: f3d.frame(ply(), frames), [faster(2)])


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    yield from of_size(gesso, inputs, "70,000 triangles", 70_000, 40)
    yield from of_size(gesso, inputs, "1.1 M triangles", 1_100_000, 15)
