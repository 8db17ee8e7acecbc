"""Maps like those of cryo-EM: a structure's atoms, blurred, in seeded noise."""
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from atoms import Points

SIDE = 400
STEP = 0.85  # ångströms
BLUR = 1.3  # steps
NOISE = 0.02  # beside 1 for an atom
HEADER_WORDS = 256


def blurred(values: NDArray[np.float32]) -> NDArray[np.float32]:
    shifts = np.arange(-4, 5)
    weights = np.exp(-0.5 * (shifts / BLUR) ** 2).astype(np.float32)
    weights /= weights.sum()
    for axis in range(3):
        total = np.zeros_like(values)
        for shift, weight in zip(shifts, weights):
            total += weight * np.roll(values, shift, axis)
        values = total
    return values


def write(path: Path, values: NDArray[np.float32]) -> None:
    header = np.zeros(HEADER_WORDS, "<i4")
    header[0:3] = header[7:10] = len(values)
    header[3] = 2
    header.view("<f4")[10:16] = 3 * [len(values) * STEP] + 3 * [90]
    header[16:19] = 1, 2, 3
    header[52:54] = np.frombuffer(b"MAP DD\0\0", "<i4")
    with path.open("wb") as file:
        header.tofile(file)
        values.astype("<f4", copy=False).tofile(file)


def read(path: Path) -> NDArray[np.float32]:
    return np.memmap(path, "<f4", "r", 4 * HEADER_WORDS, (SIDE, SIDE, SIDE))


def write_density(path: Path, positions: Points) -> None:
    points = positions.reshape(-1, 3)
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    x, y, z = np.rint(points / STEP + SIDE / 2).astype(int).clip(0, SIDE - 1).T
    values = np.random.default_rng(1).standard_normal((SIDE, SIDE, SIDE), np.float32)
    values *= NOISE
    np.add.at(values, (z, y, x), 1)
    write(path, blurred(values))


def write_eightfold(path: Path, source: Path) -> None:
    write(path, np.tile(read(source), (2, 2, 2)))


def level(path: Path) -> float:
    """The one that encloses 1% of the points."""
    return float(np.quantile(read(path)[::3, ::3, ::3], 0.99))
