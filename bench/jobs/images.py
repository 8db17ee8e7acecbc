"""A colour ramp on an image, from file to file."""
from typing import Iterator

from gesso import Gesso
from inputs import Inputs
from peers import imagemagick
from table import Goal, Job, faster

TITLE = "A colour ramp on a 3840x2160 image, file to file"


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def ramp(name: str, suffix: str, *goals: Goal) -> Job:
        return Job(name,
                   lambda: gesso.picture(inputs.photo(suffix), "--ramp", inputs.ramp(),
                                         output="out." + suffix),
                   "ImageMagick", lambda: imagemagick.ramp(inputs.photo(suffix), inputs.ramp()),
                   goals, lambda ours, other: f"{ours.file_bytes / other.file_bytes:.2f}x the size")

    yield ramp("PNG", "png", faster(2), Goal(
        "at most 1.2x the size", lambda ours, other: ours.file_bytes <= 1.2 * other.file_bytes))
    yield ramp("JPEG", "jpg", faster(1.3))
