/* All of Gesso. Each header below states the contracts of its own subject. */
#ifndef GESSO_GESSO_H
#define GESSO_GESSO_H

#include <gesso/annotations.h>
#include <gesso/app.h>
#include <gesso/base.h>
#include <gesso/bonds.h>
#include <gesso/buffer.h>
#include <gesso/capture.h>
#include <gesso/cartoon.h>
#include <gesso/color.h>
#include <gesso/context.h>
#include <gesso/cut.h>
#include <gesso/draw.h>
#include <gesso/effects.h>
#include <gesso/events.h>
#include <gesso/figure.h>
#include <gesso/fit.h>
#include <gesso/image.h>
#include <gesso/image_writer.h>
#include <gesso/label.h>
#include <gesso/legend.h>
#include <gesso/light.h>
#include <gesso/look.h>
#include <gesso/mesh.h>
#include <gesso/model.h>
#include <gesso/molecule.h>
#include <gesso/molecule_arrays.h>
#include <gesso/movie.h>
#include <gesso/program.h>
#include <gesso/scene.h>
#include <gesso/screens.h>
#include <gesso/secondary.h>
#include <gesso/selection.h>
#include <gesso/settings.h>
#include <gesso/shader_inputs.h>
#include <gesso/shapes.h>
#include <gesso/spheres.h>
#include <gesso/sprite.h>
#include <gesso/texture.h>
#include <gesso/trajectory.h>
#include <gesso/view.h>
#include <gesso/watch.h>

#endif
