"""EDTSurf's solvent-excluded surface at 1 Å, which is visibly coarse, drawn by VTK."""
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from measure import HEIGHT, WIDTH, Absent, Figure, need, on_display, run, settled, written

# It takes EDTSurf's name, and imports only the parts of VTK that it needs.
SCRIPT = f"""
import subprocess, sys
import numpy
import vtkmodules.vtkRenderingOpenGL2
from vtkmodules import vtkCommonCore, vtkCommonDataModel, vtkIOImage, vtkRenderingCore
from vtkmodules.util import numpy_support

subprocess.run([sys.argv[1], *"-i atoms.pdb -o mesh -s 3 -p 1.4 -c 1 -f 1".split()])
with open("mesh.ply") as file:
    header = [line.split() for line in iter(file.readline, "end_header\\n")]
    count = next(int(words[2]) for words in header if words[:2] == ["element", "vertex"])
    positions = numpy.loadtxt(file, "f4", usecols=(0, 1, 2), max_rows=count)
    corners = numpy.loadtxt(file, "i8", usecols=(1, 2, 3)).ravel()
mesh = vtkCommonDataModel.vtkPolyData()
mesh.SetPoints(vtkCommonCore.vtkPoints())
mesh.GetPoints().SetData(numpy_support.numpy_to_vtk(positions))
mesh.SetPolys(vtkCommonDataModel.vtkCellArray())
mesh.GetPolys().SetData(3, numpy_support.numpy_to_vtkIdTypeArray(corners))

actor = vtkRenderingCore.vtkActor()
actor.SetMapper(vtkRenderingCore.vtkPolyDataMapper())
actor.GetMapper().SetInputData(mesh)
renderer = vtkRenderingCore.vtkRenderer()
renderer.AddActor(actor)
renderer.ResetCamera()
renderer.GetActiveCamera().Zoom(1.4)
window = vtkRenderingCore.vtkRenderWindow()
window.AddRenderer(renderer)
window.SetSize({WIDTH}, {HEIGHT})
window.SetMultiSamples(0)
window.SwapBuffersOff()
window.Render()

pixels = vtkRenderingCore.vtkWindowToImageFilter()
pixels.SetInput(window)
pixels.ShouldRerenderOff()
pixels.ReadFrontBufferOff()
png = vtkIOImage.vtkPNGWriter()
png.SetInputConnection(pixels.GetOutputPort())
png.SetCompressionLevel(1)
png.SetFileName("out.png")
png.Write()
"""


@cache
def picture(pdb: Path) -> Figure:
    if not find_spec("vtkmodules"):
        raise Absent("VTK is not installed")

    def once(folder: Path) -> Figure:
        (folder / "atoms.pdb").symlink_to(pdb)
        done = run([*on_display(), sys.executable, "-c", SCRIPT, need("EDTSurf")], folder)
        written(folder, "out.png")
        return done.figure

    return settled(once)
