"""What lights, materials and translucency add to a frame."""
from functools import partial
from typing import Iterator

from gesso import Gesso
from inputs import Inputs
from measure import Figure
from table import Job, within

TITLE = "What a feature adds to a frame"


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def scan(feature: str, key: str) -> Figure:
        return gesso.program("features", key, inputs.structure("scan"), feature)

    for name, feature, most in (("a second light", "light", 1.3),
                                ("a speck lit at its vertices", "speck", 1.2),
                                ("half transparent", "glass", 3)):
        yield Job(f"A scan, {name}", partial(scan, feature, "feature_ms"),
                  "Gesso, plain", partial(scan, feature, "plain_ms"), [within(most)])

    def layered(key: str, settings: str) -> Figure:
        return gesso.frame(inputs.structure(key), "--style", "cartoon",
                           "--add", f"polymer; spacefill; white{settings}")

    for name, key in (("A small protein", "protein"), ("6ZU5", "6zu5")):
        yield Job(f"{name}, translucent atoms over its cartoon",
                  partial(layered, key, "; opacity=0.35"),
                  "Gesso, opaque atoms", partial(layered, key, ""), [within(2)])
