"""Fast pictures and movies of molecules, maps, particles and meshes.

    import gesso
    picture = gesso.render("pdb:4hhb", style="cartoon")
    picture.save("4hhb.png")

help(gesso.render) lists the options. A Stage keeps its inputs for many views or frames.
"""
from ._data import Map, Mesh, Particles
from ._errors import DriverError, Error, GessoWarning, InputError, UsageError
from ._library import VERSION
from ._molecule import Molecule
from ._options import OPTIONS, Option
from ._stage import Picture, Stage, info, render

__version__ = VERSION
__all__ = ["render", "info", "Stage", "Picture", "Molecule", "Particles", "Mesh", "Map",
           "OPTIONS", "Option", "Error", "InputError", "UsageError", "DriverError", "GessoWarning"]
