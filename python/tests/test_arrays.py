"""Arrays and other packages' objects, against the files that hold the same."""
import pickle
import sys
import unittest
from pathlib import Path

import ase
import gemmi
import gesso
import MDAnalysis
import numpy as np
from support import CHAINS, ELEMENTS, NAMES, RESIDUES, SMALL, Case, helices, pixels

LOOKS = [{"style": "cartoon", "color": "chain"}, {"style": "sticks", "color": "bfactor"},
         {"select": "chain B and resi 2-5 and not name CA"}]
FRONT = {"eye": (0, 0, 9), "target": (0, 0, 0), "up": (0, 1, 0), "ortho": 8, "look": "flat"}


def molecule(positions):
    return gesso.Molecule(positions, ELEMENTS, names=NAMES, residue_names="ALA", chains=CHAINS,
                          residue_numbers=RESIDUES, b_factors=np.arange(len(NAMES)))


class Arrays(Case):
    def test_a_map_lies_where_its_indices_say_in_either_order_of_storage(self):
        x, y, z = np.mgrid[-2:4:25j, -2:2:21j, -2:2:9j]
        values = 2 - np.sqrt((x - 2) ** 2 + (y - 0.5) ** 2 + z ** 2)
        for stored in values, np.asfortranarray(values, "float32"):
            made = gesso.Map(stored, (-2, -2, -2), (0.25, 0.2, 0.5))
            drawn = gesso.render(made, level=1, color="black", size=(80, 80), **FRONT).array
            rows, columns = np.nonzero(drawn[..., 0] < 128)
            np.testing.assert_allclose((columns.mean(), rows.mean()), (59.5, 34.5), atol=0.3)
            np.testing.assert_allclose(len(rows), np.pi * 100, rtol=0.05)
        with self.assertRaisesRegex(ValueError, "shape"):
            gesso.Map(values[0])

    def test_a_molecule_is_drawn_as_its_file_is(self):
        positions = np.asfortranarray(helices().astype(">f8"))
        made = molecule(positions)
        positions[:] = 0
        for options in LOOKS:
            self.assert_same_picture(pixels(made, **options), pixels("a.pdb", **options))
        self.assert_same_picture(pixels(pickle.loads(pickle.dumps(made))), pixels("a.pdb"))

    def test_frames_make_a_movie(self):
        gesso.Stage(molecule([helices(i) for i in range(3)]), size=SMALL).save("arrays.gif")
        self.command("run.pdb", "--size=96x64", "-o", "file.gif")
        self.assert_same_file("arrays.gif", "file.gif")

    def test_bonds_columns_and_the_cell_arrive(self):
        Path("a.xyz").write_text('2\nLattice="5 0 0 0 6 0 0 0 7" '
                                 "Properties=species:S:1:pos:R:3:q:R:1\nNa 1 1 1 1\nCl 4 4 4 -1\n")
        ions = {"positions": [[1, 1, 1], [4, 4, 4]], "elements": [11, 17]}
        options = {"cell": True, "color": "column:q"}
        made = gesso.Molecule(**ions, columns={"q": [1, -1]}, cell=(5, 6, 7))
        self.assert_same_picture(pixels(made, **options), pixels("a.xyz", **options))
        for bonds in [], [[0, 1]]:
            middle = pixels(gesso.Molecule(**ions, bonds=bonds), style="sticks")[32, 48]
            self.assertEqual(middle.min() < 255, bool(bonds))

    def test_particles_have_their_places_sizes_and_colours(self):
        for colors in ([[255, 0, 0], [0, 51, 255]], [[1, 0, 0, 1], [0, 0.2, 1, 1]],
                       ["red", "#0033ff"], np.array(["red", "#03f"], object)):
            found = pixels(gesso.Particles([[-3, 0, 0], [3, 1, 0]], [1, 2], colors), **FRONT)
            for color, radius, middle in ([255, 0, 0], 1, (32, 24)), ([0, 51, 255], 2, (24, 72)):
                inside = np.argwhere((found[..., :3] == color).all(axis=-1))
                np.testing.assert_allclose(inside.mean(axis=0) + 0.5, middle, atol=0.3)
                self.assertAlmostEqual((len(inside) / np.pi) ** 0.5, 8 * radius, delta=0.6)

    def test_a_colour_is_the_same_however_it_is_written(self):
        def middle(colors=None, **options):
            return list(pixels(gesso.Particles([[0, 0, 0]], 2, colors), **FRONT, **options)[32, 48])

        for red in (1, 0, 0), (1.0, 0, 0), (255, 0, 0), (1, 0, 0, 1), np.array([1, 0, 0]), "red":
            self.assertEqual(middle(red), [255, 0, 0, 255])
            self.assertEqual(middle(color=red), [255, 0, 0, 255])
        self.assertEqual(middle(np.array([1, 0, 0], "uint8")), [1, 0, 0, 255])
        self.assertEqual(list(pixels("a.pdb", background=(0, 0.2, 1))[0, 0]), [0, 51, 255, 255])
        for wrong in "plaid", "transparent", (1, 0), (2.0, 0, 0), (-1, 0, 1), (256, 0, 0):
            self.assertRaises(ValueError, middle, wrong)
        for wrong in (1, 0), (2.0, 0, 0), (-1, 0, 1), ("red", "green", "blue"):
            self.assertRaisesRegex(ValueError, "red, green and blue", middle, color=wrong)

    def test_a_mesh_is_drawn_as_its_file_is(self):
        corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
        faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
        Path("a.obj").write_text("".join(["v %d %d %d\n" % tuple(row) for row in corners] +
                                         ["f %d %d %d\n" % tuple(np.add(row, 1)) for row in faces]))
        seen = {"eye": (3, 1, 4), "target": (0, 0, 0)}
        self.assert_same_picture(pixels(gesso.Mesh(corners, faces), **seen),
                                 pixels("a.obj", **seen))
        green = pixels(gesso.Mesh(corners, faces, colors=(0, 200, 0)), **FRONT)
        np.testing.assert_array_equal(green[30, 50], [0, 200, 0, 255])

    def test_python_does_no_work_for_each_item(self):
        def lines_run(count):
            points = np.random.default_rng(1).random((count, 3)) * 100
            symbols = np.array(["C", "Fe"], dtype=object)[np.arange(count) % 2]
            events = []

            def trace(*event):
                events.append(None)
                return trace

            sys.settrace(trace)
            pixels(gesso.Particles(points, points[:, 0] / 100, points / 100),
                   gesso.Molecule(points, symbols), style="spacefill")
            sys.settrace(None)
            return len(events)

        self.assertGreaterEqual(lines_run(100), lines_run(50_000))

    def test_bad_arrays_are_named(self):
        three = np.eye(3)
        for make, kind, cause in [
                (lambda: gesso.Molecule(np.zeros((3, 2))), ValueError, r"positions.*\(n, 3\)"),
                (lambda: gesso.Molecule([[1, 2, 3], [4]]), ValueError, "positions"),
                (lambda: gesso.Molecule("a.pdb"), TypeError, "positions must hold numbers"),
                (lambda: gesso.Molecule(three * 1j), TypeError, "complex"),
                (lambda: gesso.Molecule(np.zeros((0, 3))), ValueError, "empty"),
                (lambda: gesso.Molecule(three * np.nan), ValueError, "position"),
                (lambda: gesso.Molecule(three, ["C"]), ValueError, r"elements.*\(3,\)"),
                (lambda: gesso.Molecule(three, ["C", "C", "Qq"]), ValueError, "Qq"),
                (lambda: gesso.Molecule(three, [6, 6, 262]), ValueError, "262"),
                (lambda: gesso.Molecule(three, [6.5, 6, 6]), TypeError, "elements"),
                (lambda: gesso.Molecule(three, names=["A", None, "B"]), TypeError, "names"),
                (lambda: gesso.Molecule(three, bonds=[[0, -1]]), ValueError, "bonds"),
                (lambda: gesso.Molecule(three, columns={"q": [1]}), ValueError, "column 'q'"),
                (lambda: gesso.Particles(three, radii=-1), ValueError, "radii"),
                (lambda: gesso.Particles(three * 1e300), ValueError, "finite"),
                (lambda: gesso.Particles(three + 1e9), ValueError, "too far"),
                (lambda: gesso.Particles(three, colors=three * 255), ValueError, "colors"),
                (lambda: gesso.Mesh(three, [[0, 1, 3]]), ValueError, "triangles.*is 3"),
                (lambda: gesso.Mesh(three, three), TypeError, "whole numbers")]:
            with self.subTest(cause), self.assertRaisesRegex(kind, cause):
                make()


class OtherPackages(Case):
    def test_atoms_are_drawn_as_their_file_is(self):
        structure = gemmi.read_structure("a.pdb")
        for source in MDAnalysis.Universe("a.pdb"), structure, structure[0]:
            for options in LOOKS:
                self.assert_same_picture(pixels(source, **options), pixels("a.pdb", **options))
        self.assert_same_picture(pixels(structure[0]["B"]), pixels("a.pdb", select="chain B"))

    def test_a_cell_comes_along(self):
        # B factors that vary would mark the file as a crystal's.
        atoms = "".join(f"{line[:60]}  0.00{line[66:]}\n"
                        for line in Path("a.pdb").read_text().splitlines() if line[:4] == "ATOM")
        for group, read in ("P 1", MDAnalysis.Universe), ("P -1", gemmi.read_structure):
            cell = f"CRYST1   20.000   30.000   40.000  80.00  70.00  60.00 {group}\n"
            Path("cell.pdb").write_text(cell + atoms)
            source = read("cell.pdb")
            np.testing.assert_allclose(pixels(source, cell=True), pixels("cell.pdb", cell=True),
                                       atol=2)

    def test_a_universe_shows_its_frame_and_plays_all(self):
        universe = MDAnalysis.Universe("run.pdb")
        universe.trajectory[1]
        atoms = universe.select_atoms("chainID B")
        stage = gesso.Stage(atoms, size=SMALL)
        self.assert_same_picture(stage.render(), pixels("run.pdb", select="chain B", frame=1))
        self.assert_same_picture(stage.render(frame=0), pixels("run.pdb", select="chain B"))
        stage.save("universe.gif")
        self.command("run.pdb", "--size=96x64", "--select=chain B", "-o", "file.gif")
        self.assert_same_file("universe.gif", "file.gif")
        self.assertEqual(universe.trajectory.frame, 1)

    def test_an_exception_of_a_reader_comes_through(self):
        def spoil(timestep):
            if timestep.frame == 2:
                raise LookupError
            return timestep

        stage = gesso.Stage(MDAnalysis.Universe("run.pdb", transformations=[spoil]), size=SMALL)
        with self.assertRaises(LookupError):
            stage.save("a.gif")
        self.assertFalse(Path("a.gif").exists())

    def test_ase_atoms_and_lists_of_them(self):
        images = [ase.Atoms(ELEMENTS, helices(i), cell=(20, 20, 20)) for i in range(2)]
        for frame, source in (0, images[0]), (1, images):
            plain = gesso.Molecule(helices(frame), ELEMENTS, cell=(20, 20, 20))
            self.assert_same_picture(pixels(source, frame=frame, cell=True),
                                     pixels(plain, cell=True))


if __name__ == "__main__":
    unittest.main()
