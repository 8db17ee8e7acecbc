"""Pictures, options and errors, against the command."""
import inspect
import json
import pickle
import re
import unittest
from pathlib import Path

import gesso
import numpy as np
from PIL import Image
from support import SMALL, Case, pixels

# The command's own business: arguments, standard output and the terminal.
COMMAND_ONLY = {"help", "version", "info", "inputs", "benchmark"}


class Pictures(Case):
    def test_a_picture_has_the_commands_bytes(self):
        picture = gesso.render(Path("a.pdb"), size=SMALL, turn=np.array([10, 20.5, 0]), no_ao=True,
                               add=["chain A; sticks", "resi 2; spacefill; red"], dpi=300,
                               background="transparent", legend=False, fov=None)
        for suffix in "png", "jpg":
            self.command("a.pdb", "--size=96x64", "--turn=10,20.5,0", "--no-ao", "--dpi=300",
                         "--add=chain A; sticks", "--add=resi 2; spacefill; red",
                         "--background=transparent", "-o", f"command.{suffix}")
            picture.save(f"python.{suffix}")
            self.assert_same_file(f"python.{suffix}", f"command.{suffix}")
        self.assertEqual(picture._repr_png_(), Path("command.png").read_bytes())
        with Image.open("command.png") as image:
            self.assert_same_picture(picture.array, np.asarray(image))
        self.assert_same_picture(pickle.loads(pickle.dumps(picture)), picture.array)

    def test_movies_depths_and_scenes_too(self):
        picture = gesso.render("run.pdb", size=SMALL)
        self.command("run.pdb", "--size=96x64", "-o", "command.gif")
        self.command("run.pdb", "--size=96x64", "-o", "command.png", "--depth", "command.pfm")
        for suffix in "gif", "pfm":
            picture.save(f"python.{suffix}")
            self.assert_same_file(f"python.{suffix}", f"command.{suffix}")
        picture.save("a.gesso")
        written = gesso.render("a.gesso", output="python.png")
        self.assert_same_file("python.png", "command.png")
        self.assert_same_picture(written.array, picture.array)

    def test_an_input_is_not_overwritten(self):
        gesso.render("a.pdb", size=SMALL).save("a.png")
        with self.assertRaisesRegex(gesso.Error, "input"):
            gesso.render("a.png", size=(8, 8)).save("./a.png")

    def test_uniforms_come_from_a_dict(self):
        Path("a.frag").write_text("uniform vec3 tint; uniform float gain;"
                                  "void main() { gl_FragColor = vec4(gain * tint, 1.0); }")
        found = pixels("a.frag", set={"tint": (1, 0, 0.5), "gain": 0.4})
        np.testing.assert_array_equal(found[5, 5], [102, 0, 51, 255])

    def test_info_is_the_commands(self):
        self.assertEqual(gesso.info("run.pdb"), [json.loads(self.command("--info", "run.pdb"))])


class Stages(Case):
    def test_views_do_not_read_again_and_options_of_a_call_do_not_stay(self):
        wanted = [pixels("a.pdb", style="sticks", **more)
                  for more in ({}, {"turn": (0, 90, 0)}, {"color": "chain"})]
        with gesso.Stage("a.pdb", size=SMALL, style="sticks") as stage:
            self.assert_same_picture(stage.render(), wanted[0])
            Path("a.pdb").unlink()
            self.assert_same_picture(stage.render(turn=(0, 90, 0)), wanted[1])
            with self.assertRaises(ValueError):
                stage.set(look="flat", samples=-1)
            stage.set(color="chain")
            self.assert_same_picture(stage.render(), wanted[2])
            self.assertEqual(stage.options, {"size": "96x64", "style": "sticks", "color": "chain"})
        with self.assertRaisesRegex(ValueError, "closed"):
            stage.render()

    def test_seeking_shows_that_frame(self):
        camera = {"eye": (0, 0, 60), "target": (4, 0, 5)}
        stage = gesso.Stage("run.pdb", size=SMALL, **camera)
        self.assertEqual(stage.frame_count, 3)
        for frame in 2, 0, 1:
            stage.seek(frame)
            self.assert_same_picture(stage.render(), pixels("run.pdb", frame=frame, **camera))


class Table(Case):
    def test_every_option_of_the_command_is_a_keyword(self):
        page = self.command("--help", "all")
        listed = re.findall(r"^  (?:-\w, |    )--([\w-]+)", page, re.MULTILINE)
        names = {name.replace("-", "_") for name in listed} - COMMAND_ONLY
        self.assertGreater(len(names), 50)
        self.assertEqual(names, set(gesso.OPTIONS))
        for function in gesso.render, gesso.Stage, gesso.Stage.set:
            self.assertLessEqual(names, set(inspect.signature(function).parameters))
        for name in names:
            self.assertIn(f"\n{name}=", gesso.render.__doc__)

    def test_every_option_can_be_set_and_put_back(self):
        guesses = [True, 2, 0.5, (1, 2, 3), (1, 2), "a.png", "a.pfm", "a.gesso", "R=radius", "0/2",
                   "none", "auto", "red", "sticks", "plane", "pdb", "all; sticks", "all; all",
                   "heat", "2x1x1", "1=Cu"]
        stage = gesso.Stage()
        for name in gesso.OPTIONS:
            for guess in guesses + (gesso.OPTIONS[name].placeholder or "").split("|"):
                try:
                    stage.set(**{name: guess})
                    break
                except (TypeError, ValueError):
                    self.assertEqual(stage.options, {})
            self.assertEqual(list(stage.options), [name])
            self.assertEqual(gesso.Stage(**stage.options).options, stage.options)
            stage.set(**{name: None})

    def test_type_checkers_know_the_options(self):
        Path("user.py").write_text(
            "import gesso\n"
            "gesso.render('a.pdb', size=(8, 8), add=['all'], no_ao=True).array.shape\n"
            "gesso.render('a.pdb', stile='cartoon')\n"
            "gesso.Stage('a.pdb').render(no_ao='yes')\n")
        found = self.python("import mypy.api; print(mypy.api.run(['--strict', 'user.py'])[0])")
        self.assertEqual(re.findall(r"^(\S+:\d+): error", found, re.MULTILINE),
                         ["user.py:3", "user.py:4"])


class Faults(Case):
    def test_each_is_an_exception_that_names_its_cause(self):
        Path("bad.obj").write_text("v 0 0 0\nf 1 2 3\n")
        for inputs, options, kind, cause in [
                (["absent.pdb"], {}, FileNotFoundError, "absent.pdb"),
                (["bad.obj"], {}, gesso.InputError, "bad.obj:2"),
                ([], {}, gesso.UsageError, "input|FILE"),
                ([3], {}, TypeError, "not int"),
                ([np.zeros((2, 3))], {}, TypeError, "Particles"),
                (["a.pdb\0.txt"], {}, ValueError, "null"),
                (["a.pdb"], {"stile": "sticks"}, TypeError, "stile.*style"),
                (["a.pdb"], {"height": 300}, TypeError, "height.*'size'"),
                (["a.pdb"], {"depthcue": 1}, TypeError, "'depth_cue'"),
                (["a.pdb"], {"benchmark": 3}, TypeError, "only for the command"),
                (["a.pdb"], {"style": "plaid"}, ValueError, "plaid"),
                (["a.pdb"], {"style": ["sticks"]}, TypeError, "style takes"),
                (["a.pdb"], {"legend": "no"}, TypeError, "True or False"),
                (["a.pdb"], {"samples": True}, TypeError, "samples takes"),
                (["a.pdb"], {"size": (0, 5)}, gesso.UsageError, "size"),
                (["a.pdb"], {"turn": (1, float("nan"), 3)}, gesso.UsageError, "turn"),
                (["a.pdb"], {"output": "no/folder/a.png"}, FileNotFoundError, "no/folder")]:
            with self.subTest(inputs=inputs, options=options), self.assertRaisesRegex(kind, cause):
                gesso.render(*inputs, **options)

    def test_a_missing_file_is_named_in_the_exception(self):
        with self.assertRaises(FileNotFoundError) as caught:
            gesso.render("a: b.pdb")
        self.assertEqual(caught.exception.filename, "a: b.pdb")

    def test_a_warning_points_at_the_caller(self):
        Path("a.obj").write_text("mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        with self.assertWarnsRegex(gesso.GessoWarning, "absent.mtl") as caught:
            gesso.render("a.obj", size=SMALL)
        self.assertEqual(caught.filename, __file__)


if __name__ == "__main__":
    unittest.main()
