"""Perspective views that Gesso and Embree are both given."""
from dataclasses import dataclass
from typing import cast

import numpy as np

from atoms import Points
from inputs import Flat
from measure import HEIGHT, WIDTH

Triple = tuple[float, float, float]
FOV_DEGREES = 30
HALF_HEIGHT = float(np.tan(np.radians(FOV_DEGREES / 2)))  # of the image plane, a unit away
ATOM_MARGIN = 4  # ångströms


@dataclass(frozen=True)
class View:
    """Looks along -z."""
    target: Triple
    distance: float

    def options(self) -> tuple[str, ...]:
        x, y, z = self.target
        return (f"--eye={x},{y},{z + self.distance}", f"--target={x},{y},{z}",
                f"--fov={FOV_DEGREES}")


def triple(point: Points) -> Triple:
    return cast(Triple, tuple(point.tolist()))


def box(flat: Flat) -> tuple[Points, Points]:
    """Its centre, and half its sides."""
    points = flat.atoms.positions.reshape(-1, 3)
    low, high = points.min(axis=0), points.max(axis=0)
    return (low + high) / 2, (high - low) / 2 + ATOM_MARGIN


def whole(flat: Flat) -> View:
    center, half = box(flat)
    return View(triple(center), half[2] + max(half[1], half[0] * HEIGHT / WIDTH) / HALF_HEIGHT)


def close_up(flat: Flat) -> View:
    """A patch of the front surface, 80 ångströms tall."""
    center, half = box(flat)
    return View(triple(center + half * (0, 0, 1)), 40 / HALF_HEIGHT)


def inside(flat: Flat) -> View:
    """From near the centre of a hollow shell."""
    return View(triple(box(flat)[0]), 10)
