#include "coordinator/models/model_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/models/triangulate.h"

namespace tileray {
namespace {

bool IsFinite(const Vec3f& v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

}  // namespace

absl::Status TooManyTriangles() {
  return absl::InvalidArgumentError(absl::StrCat(
      "it has more than ", kMaxMeshEntries, " triangles, which is the limit"));
}

uint32_t ModelBuilder::AddNormal(const Vec3f& normal) {
  const Vec3d mirrored = {normal.x, normal.y, -normal.z};
  if (!IsFinite(normal) || Dot(mirrored, mirrored) == 0) return kNoIndex;
  return normals_.IndexOf(Convert<float>(Normalize(mirrored)));
}

uint32_t ModelBuilder::AddUv(const Vec2f& uv) {
  return IsFinite({uv.x, uv.y, 0}) ? uvs_.IndexOf(uv) : kNoIndex;
}

uint32_t ModelBuilder::AddPaint(const Paint& paint) {
  if (!IsFinite(paint.color) || !std::isfinite(paint.opacity)) {
    fault_.Update(absl::InvalidArgumentError("a colour is not a number"));
  }
  return paints_.IndexOf(paint);
}

void ModelBuilder::AddPolygon(std::span<const Corner> corners) {
  if (corners.size() < 3 || !fault_.ok()) return;
  if (corners.size() == 3) {
    return AddTriangle(corners[0], corners[1], corners[2]);
  }
  outline_.clear();
  for (const Corner& corner : corners) {
    outline_.push_back(Convert<double>(model_.vertices[corner.vertex]));
  }
  fault_.Update(Triangulate(outline_, [&](size_t a, size_t b, size_t c) {
    AddTriangle(corners[a], corners[b], corners[c]);
  }));
}

absl::StatusOr<Model> ModelBuilder::Finish() && {
  if (!fault_.ok()) return fault_;
  if (model_.faces.empty()) return absl::InvalidArgumentError(kNoFaces);
  if (!std::ranges::all_of(model_.vertices, IsFinite)) {
    return absl::InvalidArgumentError("a vertex is infinite or not a number");
  }
  for (auto* list :
       {&model_.face_normals, &model_.face_uvs, &model_.face_paints}) {
    FillUp(*list, model_.faces.size());
  }
  return std::move(model_);
}

}  // namespace tileray
