#include "coordinator/models/closure.h"

#include <cstdint>

#include "common/math/bounds.h"
#include "common/math/scalar_math.h"
#include "coordinator/models/sharing_appender.h"

namespace tileray {
namespace {

// Whichever way the faces turn. Each edge gets a hash of its two ends that is
// the same from either; met an even number of times, it cancels.
bool EdgesPairUp(const Model& model) {
  const auto hash = [&](uint32_t vertex) {
    return HashOfWords(model.vertices[vertex]) | 1;
  };
  // A face that has shrunk to a line has an edge from a point to itself.
  const auto edge = [](uint64_t a, uint64_t b) { return a == b ? 0 : a * b; };
  uint64_t unpaired = 0;
  for (const Mesh::Corners& face : model.faces) {
    const uint64_t a = hash(face.x), b = hash(face.y), c = hash(face.z);
    unpaired ^= edge(a, b) ^ edge(b, c) ^ edge(c, a);
  }
  return unpaired == 0;
}

// For seams whose two sides are rounded or divided differently. By Gauss's
// theorem, over a closed surface of volume V the integral of the normal n is 0,
// and that of p_i n_j is V if i = j, and otherwise 0. A hole upsets the first
// by its area; opposite holes, as of a tube, cancel there but not in the
// second.
bool FluxesVanish(const Model& model) {
  constexpr double kTolerance = 1e-4;  // Of the area.
  Bounds box;
  for (const Vec3f& vertex : model.vertices) box.Add(Convert<double>(vertex));
  const Vec3d center = (box.low + box.high) / 2;

  double area = 0;
  Vec3d flux = {0, 0, 0};
  Vec3<Vec3d> moments = {};
  for (const Mesh::Corners& face : model.faces) {
    const Vec3d a = Convert<double>(model.vertices[face.x]) - center;
    const Vec3d b = Convert<double>(model.vertices[face.y]) - center;
    const Vec3d c = Convert<double>(model.vertices[face.z]) - center;
    const Vec3d normal = Cross(b - a, c - a) / 2;
    const Vec3d centroid = (a + b + c) / 3;
    area += Length(normal);
    flux += normal;
    for (int i = 0; i < 3; ++i) moments[i] += normal * centroid[i];
  }
  const double volume = (moments.x.x + moments.y.y + moments.z.z) / 3;
  double excess = 0;
  for (int i = 0; i < 3; ++i) {
    moments[i][i] -= volume;
    excess += Length(moments[i]);
  }
  return Length(flux) < kTolerance * area &&
         excess < kTolerance * area * Length(box.high - box.low) &&
         excess < Abs(volume) / 100;
}

}  // namespace

bool IsClosed(const Model& model) {
  return EdgesPairUp(model) || FluxesVanish(model);
}

}  // namespace tileray
