"""Living in an interpreter: imports, threads, signals and forks."""
import multiprocessing
import os
import signal
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gesso
from support import COMMAND, SMALL, Case, pixels

inherited = None


def draw_in_child(_):
    try:
        gesso.render("a.pdb", size=SMALL, effect="emboss")
    except gesso.DriverError as cause:
        return inherited.render(), gesso.render("a.pdb", size=SMALL), str(cause)


class Process(Case):
    def test_nothing_heavy_is_loaded_for_a_picture(self):
        self.python("import gesso, sys\n"
                    "gesso.render('a.pdb', size=(8, 8))._repr_png_()\n"
                    "assert not {'numpy', 'MDAnalysis', 'ase', 'gemmi'} & set(sys.modules)")

    def test_built_in_looks_need_no_gl_library(self):
        Path("lib").mkdir()
        for name in "libEGL.so.1", "libGLESv2.so.2":
            Path("lib", name).write_text("not a library")
        self.command("a.pdb", "--legend", "--size=96x64", "--gpu=software", "-o", "with.png")
        broken = {"LD_LIBRARY_PATH": "lib"}
        self.run_program(COMMAND, "a.pdb", "--legend", "--size=96x64", "-o", "bare.png", **broken)
        said = self.python("import gesso\n"
                           "gesso.render('a.pdb', legend=True, size=(96, 64)).save('python.png')\n"
                           "try: gesso.render('a.pdb', effect='emboss')\n"
                           "except gesso.DriverError as cause: print(cause)", **broken)
        self.assertIn("no OpenGL ES 3.0 driver", said)
        self.assert_same_file("bare.png", "with.png")
        self.assert_same_file("python.png", "with.png")

    def test_other_threads_run_while_it_reads(self):
        os.mkfifo("pipe.pdb")
        writer = threading.Thread(
            target=lambda: Path("pipe.pdb").write_text(Path("a.pdb").read_text()))
        signal.alarm(60)
        self.addCleanup(signal.alarm, 0)
        writer.start()
        self.assert_same_picture(pixels("pipe.pdb"), pixels("a.pdb"))
        writer.join()

    def test_ctrl_c_stops_a_movie_and_the_stage_goes_on(self):
        stage = gesso.Stage("a.pdb", size=SMALL)
        before = stage.render()
        # The timer's thread also shows that the lock is free while drawing.
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            stage.save("long.mp4", spin=20_000, size=(1920, 1080))
        self.assertFalse(Path("long.mp4").exists())
        self.assert_same_picture(stage.render(), before)

    def test_threads_draw_side_by_side_and_may_pass_a_stage_on(self):
        jobs = [{"turn": (0, 20 * i, 0), "effect": ["emboss"] * (i % 2)} for i in range(8)]
        stage = gesso.Stage("a.pdb", size=SMALL, gpu="software")
        first = stage.render()
        with ThreadPoolExecutor(4) as pool:
            for job, found in zip(jobs, pool.map(lambda job: pixels("a.pdb", **job), jobs)):
                self.assert_same_picture(found, pixels("a.pdb", **job))
            self.assert_same_picture(pool.submit(stage.render).result(), first)
            stage.render(effect="emboss")
            with self.assertRaisesRegex(gesso.DriverError, "another thread"):
                pool.submit(stage.render, effect="wave").result()
            pool.submit(stage.close).result()

    def test_forked_children_draw(self):
        global inherited
        inherited = gesso.Stage("a.pdb", size=SMALL, gpu="software")
        inherited.render(effect="emboss")
        with multiprocessing.get_context("fork").Pool(2) as pool:
            for old, new, refusal in pool.map_async(draw_in_child, range(2)).get(60):
                self.assert_same_picture(old, inherited.render())
                self.assert_same_picture(new, old)
                self.assertIn("fork()", refusal)


if __name__ == "__main__":
    unittest.main()
