"""VTK's flying edges, on the same GL driver, under Xvfb, with no occlusion or anti-aliasing."""
import importlib.util
import sys
from functools import cache
from pathlib import Path

from map_files import HEADER_WORDS, SIDE
from measure import HEIGHT, WIDTH, Absent, Figure, on_display, run, settled, written

# It loads only the modules that it needs, and uses the file in place.
SCRIPT = f"""
import sys
import numpy
import vtkmodules.vtkRenderingOpenGL2
from vtkmodules import vtkCommonDataModel, vtkFiltersCore, vtkIOImage, vtkRenderingCore as drawing
from vtkmodules.util import numpy_support

values = numpy.memmap(sys.argv[1], "<f4", "c", {4 * HEADER_WORDS})
grid = vtkCommonDataModel.vtkImageData()
grid.SetDimensions({SIDE}, {SIDE}, {SIDE})
grid.GetPointData().SetScalars(numpy_support.numpy_to_vtk(values))
edges = vtkFiltersCore.vtkFlyingEdges3D()
edges.SetInputData(grid)
edges.SetComputeScalars(False)
edges.SetValue(0, float(sys.argv[2]))
mapper = drawing.vtkPolyDataMapper()
mapper.SetInputConnection(edges.GetOutputPort())
surface = drawing.vtkActor()
surface.SetMapper(mapper)
renderer = drawing.vtkRenderer()
renderer.AddActor(surface)
renderer.ResetCamera()
renderer.GetActiveCamera().Zoom(1.4)
window = drawing.vtkRenderWindow()
window.SetSize({WIDTH}, {HEIGHT})
window.SetMultiSamples(0)
window.SetSwapBuffers(False)
window.AddRenderer(renderer)
window.Render()
pixels = drawing.vtkWindowToImageFilter()
pixels.SetInput(window)
pixels.SetShouldRerender(False)
pixels.SetReadFrontBuffer(False)
png = vtkIOImage.vtkPNGWriter()
png.SetCompressionLevel(1)
png.SetFileName("out.png")
png.SetInputConnection(pixels.GetOutputPort())
png.Write()
"""


@cache
def picture(path: Path, level: float) -> Figure:
    if not importlib.util.find_spec("vtkmodules"):
        raise Absent("python3-vtk9 is not installed")

    def draw(folder: Path) -> Figure:
        done = run([*on_display(), sys.executable, "-c", SCRIPT, path, str(level)], folder)
        written(folder, "out.png")
        return done.figure

    return settled(draw)
