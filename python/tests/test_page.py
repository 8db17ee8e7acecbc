"""Pages, and the viewer in a notebook. They are opened in Chromium, and so need `make test-web`."""
import os
import subprocess
import unittest
from pathlib import Path

import gesso
import numpy as np
from support import CHAINS, ELEMENTS, NAMES, RESIDUES, ROOT, Case, helices, write_pdb

SIZE = (320, 240)
PLAYER_ROWS = 60
HAS_WEB = Path(os.environ["GESSO_BUILD"], "web/page.html").exists()


@unittest.skipIf(HAS_WEB, "this build has pages")
class WithoutPages(Case):
    def test_a_notebook_gets_the_still_and_saving_says_what_to_do(self):
        picture = gesso.render(write_pdb("a.pdb"), size=SIZE)
        self.assertIsNone(picture._repr_html_())
        with self.assertRaisesRegex(gesso.InputError, "make web"):
            picture.save("a.html")


@unittest.skipUnless(HAS_WEB and (ROOT / "web/node_modules").exists(), "it needs make test-web")
class Pages(Case):
    def test_a_notebook_shows_the_picture_in_the_viewer(self):
        atoms = gesso.Molecule([helices(0), helices(2)], ELEMENTS, names=NAMES, chains=CHAINS,
                               residue_numbers=RESIDUES, radii=np.linspace(0.5, 1.5, 64),
                               columns={"a": np.zeros(64), "b": np.arange(64)})
        x, y, z = np.mgrid[-4:4:17j, -4:4:19j, -4:4:21j]
        scenes = [
            ([write_pdb("a.pdb")], {"style": "sticks"}),
            ([atoms], {"style": "spacefill", "color": "column:b", "frame": 1}),
            ([gesso.Particles([[0, 0, 0], [2, 1, 0]], radii=[1, 0.5], colors=["red", "blue"]),
              gesso.Mesh([[-4, -1, -4], [0, -1, 4], [4, -1, -4]], [[0, 1, 2]], colors="green"),
              gesso.Map(np.exp(-x**2 - y**2 / 3 - z**2 / 5), origin=(3, 0, 0), spacing=0.25)],
             {"level": 0.3, "map_style": "solid"})]
        pictures = [gesso.render(*inputs, size=SIZE, **options) for inputs, options in scenes]
        Path("notebook.html").write_text(
            '<!DOCTYPE html><meta charset="utf-8">'
            + "".join(picture._repr_html_() for picture in pictures), "utf-8")
        subprocess.run(["node", ROOT / "web/tests/frames.js", "notebook.html"], check=True)
        for i, picture in enumerate(pictures):
            shown = gesso.render(f"frame-{i}.png").array.astype(int)
            self.assertGreater(picture.array.std(), 10)
            differs = abs(shown - picture.array).max(axis=2) > 2
            self.assertLess(differs[:-PLAYER_ROWS].mean(), 0.005)

    def test_a_long_trajectory_stays_out_of_a_notebook(self):
        frames = np.broadcast_to(helices().astype("float32"), (30_000, 64, 3))
        self.assertIsNone(gesso.render(gesso.Molecule(frames, ELEMENTS), size=SIZE)._repr_html_())


if __name__ == "__main__":
    unittest.main()
