"""A generated image that compresses as a photograph does, and a colour ramp."""
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from measure import need, run, scratch

PHOTO_SHAPE = (2160, 3840)
RAMP_WIDTH = 64


def save(path: Path, rgb: NDArray[np.float64]) -> None:
    height, width, _ = rgb.shape
    with scratch() as folder:
        (folder / "in.ppm").write_bytes(b"P6 %d %d 255\n" % (width, height)
                                        + rgb.clip(0, 255).round().astype(np.uint8).tobytes())
        target = f"PNG24:{path}" if path.suffix == ".png" else str(path)
        run([need("magick", "convert"), "in.ppm", "-quality",
             "75" if path.suffix == ".png" else "92", target], folder)


def write_photo(path: Path) -> None:
    """Natural scenes have detail whose strength falls with its frequency; sensors add grain."""
    random = np.random.default_rng(4)
    height, width = PHOTO_SHAPE
    frequency = np.hypot(np.fft.fftfreq(height, 1)[:, None], np.fft.rfftfreq(width, 1))
    frequency[0, 0] = np.inf

    def field(falloff: float, strength: float) -> NDArray[np.float64]:
        phases = np.exp(2j * np.pi * random.random(frequency.shape))
        values = np.fft.irfft2(phases / frequency ** falloff, PHOTO_SHAPE)
        return np.asarray(strength * values / values.std())

    light = 120 + field(1.35, 48) + random.normal(0, 1.5, PHOTO_SHAPE)
    red, blue = field(1.7, 22), field(1.7, 26)
    save(path, np.stack([light + red, light - 0.5 * red - 0.2 * blue, light + blue], axis=2))


def write_ramp(path: Path) -> None:
    """Navy, through orange, to white."""
    shares = np.linspace(0, 1, RAMP_WIDTH)
    channels = [np.interp(shares, [0, 0.5, 1], stops)
                for stops in ([0, 255, 255], [0, 165, 255], [128, 0, 255])]
    save(path, np.stack(channels, axis=1)[None])
