"""What the tests share. They run on an installed package: see scripts/test-python."""
import math
import os
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import gesso
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(sys.prefix, "bin", "gesso")
SMALL = (96, 64)

# Two short helices of alanine's backbone, with the three decimals that a PDB file keeps.
NAMES = ["N", "CA", "C", "O"] * 16
RESIDUES = [1 + i // 4 % 8 for i in range(64)]
CHAINS = ["A"] * 32 + ["B"] * 32
ELEMENTS = [name[0] for name in NAMES]


def helices(frame=0):
    def place(i):
        step = i // 4 % 8 + min(i % 4, 2) / 3
        angle = math.radians(100 * step + 20 * frame)
        return (2 * math.cos(angle) + (9 + frame) * (i // 32), 2 * math.sin(angle),
                1.5 * step + 1.2 * (i % 4 == 3))

    return np.array([place(i) for i in range(len(NAMES))]).round(3)


def write_pdb(name, frames=1):
    with open(name, "w") as file:
        for frame in range(frames):
            file.write(f"MODEL     {frame + 1:4}\n")
            for i, (x, y, z) in enumerate(helices(frame)):
                file.write(f"ATOM  {i + 1:5}  {NAMES[i]:3} ALA {CHAINS[i]}{RESIDUES[i]:4}    "
                           f"{x:8.3f}{y:8.3f}{z:8.3f}  1.00{i:6.2f}          {ELEMENTS[i]:>2}\n")
            file.write("ENDMDL\n")
    return name


def pixels(*inputs, **options):
    return gesso.render(*inputs, **{"size": SMALL, **options}).array


class Case(unittest.TestCase):
    """Each test runs in a new folder, which holds a.pdb and the three frames of run.pdb."""

    def setUp(self):
        warnings.filterwarnings("ignore", ".*frames last only")
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        write_pdb("a.pdb")
        write_pdb("run.pdb", 3)

    def run_program(self, *words, **env):
        done = subprocess.run(words, capture_output=True, text=True, timeout=120,
                              env={**os.environ, **env})
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def command(self, *words):
        return self.run_program(COMMAND, *words)

    def python(self, code, **env):
        return self.run_program(sys.executable, "-c", code, **env)

    def assert_same_picture(self, first, second):
        self.assertGreater(len(np.unique(first)), 4, "the picture is blank")
        np.testing.assert_array_equal(first, second)

    def assert_same_file(self, first, second):
        self.assertEqual(Path(first).read_bytes(), Path(second).read_bytes())
