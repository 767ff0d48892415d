#ifndef COMMON_TRACER_SHAPES_BASIC_SHAPES_H_
#define COMMON_TRACER_SHAPES_BASIC_SHAPES_H_

#include <memory>

#include "common/tracer/shapes/shapes.h"

namespace tileray {

std::unique_ptr<Shapes> MakeSpheres(const Stage& stage);
std::unique_ptr<Shapes> MakePlanes(const Stage& stage);
std::unique_ptr<Shapes> MakeBoxes(const Stage& stage);
std::unique_ptr<Shapes> MakeCones(const Stage& stage);
std::unique_ptr<Shapes> MakeDiscs(const Stage& stage);
std::unique_ptr<Shapes> MakeTriangles(const Stage& stage);
std::unique_ptr<Shapes> MakeMeshes(const Stage& stage);

// The box of a circle, after `to_world`.
Bounds CircleBounds(const Vec3d& center, const Vec3d& unit_normal,
                    double radius, const Affine& to_world);

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_BASIC_SHAPES_H_
