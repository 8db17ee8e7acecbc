"""Movies, trajectories, posters and batches."""
from typing import Iterator

import views
from gesso import Gesso
from inputs import MILLION, Inputs
from measure import Figure, Word
from peers import embree, pymol
from table import Job, faster, memory_under, memory_within, within

TITLE = "Movies, posters and batches"
FEW_FRAMES, MANY_FRAMES = 4, 24
THUMBNAIL_SIDE = 256


def moving_atoms(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def files(*words: Word, count: int) -> Figure:
        return gesso.picture(inputs.flat("2btv", MILLION).file(), *words, "--samples=1",
                             output="%04d.jpg", count=count)

    def one_more(few: Figure, many: Figure) -> Figure:
        return many.lasting((many.seconds - few.seconds) / (MANY_FRAMES - FEW_FRAMES))

    def played() -> Figure:
        return one_more(*(files(inputs.flat("2btv", MILLION).trajectory(count), count=count)
                          for count in (FEW_FRAMES, MANY_FRAMES)))

    def spun() -> Figure:
        return one_more(*(files(f"--spin={count}", count=count)
                          for count in (FEW_FRAMES, MANY_FRAMES)))

    yield Job("A DCD frame of 1 M atoms, read, drawn and saved", played,
              "Gesso, a still frame drawn and saved", spun, [within(3)])
    yield Job("A frame of 1 M moving spheres, library",
              lambda: gesso.program("particles", "frame_ms", str(MILLION), "moving"),
              "Gesso, a still frame", lambda: gesso.program("particles", "frame_ms", str(MILLION)),
              [within(3)])


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    once = gesso.once()

    def movie(frames: int) -> Job:
        def traced() -> Figure:
            virus = inputs.flat("2btv")
            each = embree.trace(gesso.build, virus, views.whole(virus), embree.FEW_RAYS, 1).figure
            return each.lasting(frames * each.seconds)

        return Job(f"{frames} frames of 2BTV to .mp4, with `--ao world --shadows`",
                   lambda: once.picture(inputs.structure("2btv"), f"--spin={frames}", "--ao=world",
                                        "--shadows", *views.whole(inputs.flat("2btv")).options(),
                                        output="out.mp4"),
                   f"Embree, {frames} times a frame of {embree.FEW_RAYS} rays, with no encoding",
                   traced, [faster(2)])

    def batch(count: int) -> Figure:
        return once.picture(*inputs.proteins(count), f"--size={THUMBNAIL_SIDE}x{THUMBNAIL_SIDE}",
                            output="{name}.png", count=count)

    def thumbnails(count: int, is_slow: bool) -> Iterator[Job]:
        name = f"{count:,} small proteins to 256x256"
        yield Job(name, lambda: batch(count), "PyMOL, in one process",
                  lambda: pymol.thumbnails(inputs.proteins(count), THUMBNAIL_SIDE), [faster(5)],
                  is_slow=is_slow)
        yield Job(name, lambda: batch(count), f"Gesso, {count // 10}", lambda: batch(count // 10),
                  [memory_within(1.1)], is_slow=is_slow)

    yield Job("120 frames of 2BTV to .mp4",
              lambda: once.picture(inputs.structure("2btv"), "--spin=120", output="out.mp4"))
    yield movie(24)
    yield from moving_atoms(gesso, inputs)
    yield Job("2BTV as a 20000x12000 poster",
              lambda: once.picture(inputs.structure("2btv"), "--size=20000x12000"),
              goals=[memory_under(600)], is_slow=True)
    yield from thumbnails(100, False)
    yield from thumbnails(1000, True)
