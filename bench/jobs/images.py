"""Effects on an image, from file to file."""
from typing import Iterator

from gesso import Gesso
from inputs import Inputs
from peers import imagemagick
from table import Goal, Job, faster

TITLE = "Effects on a 3840x2160 image, file to file"


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def ramp(name: str, suffix: str, *goals: Goal) -> Job:
        return Job(name,
                   lambda: gesso.picture(inputs.photo(suffix), "--ramp", inputs.ramp(),
                                         output="out." + suffix),
                   "ImageMagick",
                   lambda: imagemagick.convert(inputs.photo(suffix), inputs.ramp(), "-clut"),
                   goals, lambda ours, other: f"{ours.file_bytes / other.file_bytes:.2f}x the size")

    yield ramp("A ramp, PNG", "png", faster(2), Goal(
        "at most 1.2x the size", lambda ours, other: ours.file_bytes <= 1.2 * other.file_bytes))
    yield ramp("A ramp, JPEG", "jpg", faster(1.3))
    yield Job("A blur of 6 pixels, PNG",
              lambda: gesso.picture(inputs.photo("png"), "--effect", "blur"),
              "ImageMagick", lambda: imagemagick.convert(inputs.photo("png"), "-blur", "6x2"))
