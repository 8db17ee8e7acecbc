"""What the library costs a program, beyond the driver."""
from pathlib import Path
from typing import Iterator

from gesso import Gesso
from inputs import Inputs
from measure import Figure
from table import Job, faster, within

TITLE = "Programs"
TRAIL = Path(__file__).resolve().parent.parent / "trail.frag"


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def by_turns(name: str, program: str, key: str, times: float) -> Job:
        """Both sides run in one process, so neither has a peak of its own."""
        return Job(name, lambda: Figure(gesso.program(program, key).seconds), "GL by hand",
                   lambda: Figure(gesso.program(program, "by_hand_ms").seconds), [within(times)])

    def sprites(side: int, degrees: int, subject: str = "sprites") -> Job:
        def part(key: str) -> Figure:
            window = gesso.once().in_window()
            return Figure(window.program("sprites", key, str(side), str(degrees), subject).seconds)

        return Job(f"20,000 {'turned ' if degrees else ''}{subject} of {side} px, in a window",
                   lambda: part("gesso_ms"), "SDL2 on OpenGL ES", lambda: part("sdl_ms"),
                   [faster(1.2 if subject == "sprites" else 2)])

    for side in (8, 32):
        yield from (sprites(side, 0), sprites(side, 30))
        yield from (sprites(side, 0, kind) for kind in ("shapes", "rectangles"))
    yield Job("A frame of examples/level.c at 1280x720, in a window",
              lambda: gesso.in_window().program("level", "frame_ms"),
              "60 frames a second", lambda: Figure(1 / 60), [within(1)])
    yield Job("A frame of a shader with a double buffer, at 1280x720",
              lambda: gesso.frame(TRAIL, "--size=1280x720"))
    yield by_turns("10,000 draw calls", "executor", "executor_ms", 1.1)
    yield by_turns("10,000 moving cubes in a scene", "instances", "scene_ms", 1.2)
    yield Job("2BTV's frame in a window",
              lambda: gesso.in_window().program("library", "frame_ms", "window",
                                                inputs.structure("2btv")),
              "Gesso, --benchmark", lambda: gesso.frame(inputs.structure("2btv")), [within(1.3)])
