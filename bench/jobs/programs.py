"""What the library costs a program, beyond the driver."""
from typing import Iterator

from gesso import Gesso
from inputs import Inputs
from measure import Figure
from table import Job, within

TITLE = "Programs"


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def by_turns(name: str, program: str, key: str, times: float) -> Job:
        """Both sides run in one process, so neither has a peak of its own."""
        return Job(name, lambda: Figure(gesso.program(program, key).seconds), "GL by hand",
                   lambda: Figure(gesso.program(program, "by_hand_ms").seconds), [within(times)])

    yield by_turns("10,000 draw calls", "executor", "executor_ms", 1.1)
    yield by_turns("10,000 moving cubes in a scene", "instances", "scene_ms", 1.2)
    yield Job("2BTV's frame in a window",
              lambda: gesso.in_window().program("library", "frame_ms", "window",
                                                inputs.structure("2btv")),
              "Gesso, --benchmark", lambda: gesso.frame(inputs.structure("2btv")), [within(1.3)])
