"""ImageMagick's colour look-up and blur."""
from dataclasses import replace
from functools import cache
from pathlib import Path

from measure import Figure, Word, need, run, settled, written

# For PNG, the fastest setting that still compresses.
QUALITIES = {".png": "11", ".jpg": "90"}


@cache
def convert(image: Path, *steps: Word) -> Figure:
    def once(folder: Path) -> Figure:
        output = "out" + image.suffix
        done = run([need("magick", "convert"), image, *steps, "-depth", "8",
                    "-quality", QUALITIES[image.suffix], output], folder)
        return replace(done.figure, file_bytes=written(folder, output)[0].stat().st_size)

    return settled(once)
