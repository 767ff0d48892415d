// What prepares each table of common/scene/curved_shapes.h for tracing.

#ifndef COMMON_TRACER_SHAPES_CURVED_CURVED_SHAPES_H_
#define COMMON_TRACER_SHAPES_CURVED_CURVED_SHAPES_H_

#include <memory>

#include "common/scene/curved_shapes.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/shapes/shapes.h"

namespace tileray {

std::unique_ptr<Shapes> NewTori(const Stage& stage);
std::unique_ptr<Shapes> NewQuadrics(const Stage& stage);
std::unique_ptr<Shapes> NewPolynomials(const Stage& stage);
std::unique_ptr<Shapes> NewSuperellipsoids(const Stage& stage);
std::unique_ptr<Shapes> NewOvi(const Stage& stage);
std::unique_ptr<Shapes> NewLemons(const Stage& stage);
std::unique_ptr<Shapes> NewLathes(const Stage& stage);
std::unique_ptr<Shapes> NewPrisms(const Stage& stage);
std::unique_ptr<Shapes> NewPolygons(const Stage& stage);
std::unique_ptr<Shapes> NewSphereSweeps(const Stage& stage);
std::unique_ptr<Shapes> NewBlobs(const Stage& stage);
std::unique_ptr<Shapes> NewHeightFields(const Stage& stage);
std::unique_ptr<Shapes> NewIsosurfaces(const Stage& stage);
std::unique_ptr<Shapes> NewJuliaFractals(const Stage& stage);

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_CURVED_SHAPES_H_
