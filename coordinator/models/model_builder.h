#ifndef COORDINATOR_MODELS_MODEL_BUILDER_H_
#define COORDINATOR_MODELS_MODEL_BUILDER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/models/model.h"
#include "coordinator/models/sharing_appender.h"

namespace tileray {

absl::Status TooManyTriangles();

// Takes what a file says, in the file's right-handed frame. The first fault is
// kept for Finish().
class ModelBuilder {
 public:
  // What the four functions below have returned.
  struct Corner {
    uint32_t vertex = 0;
    uint32_t normal = kNoIndex;
    uint32_t uv = kNoIndex;
    uint32_t paint = kNoIndex;
  };

  [[gnu::always_inline]] uint32_t AddVertex(const Vec3f& point) {
    // Unlike a negation, these leave no -0 for a hash to tell from 0.
    return vertices_.IndexOf({point.x + 0, point.y + 0, 0 - point.z});
  }
  // Writers leave zeros and NaNs where they have no normal: those give none.
  uint32_t AddNormal(const Vec3f& normal);
  uint32_t AddUv(const Vec2f& uv);
  uint32_t AddPaint(const Paint& paint);

  [[gnu::always_inline]] void AddTriangle(const Corner& a, const Corner& b,
                                          const Corner& c) {
    const size_t face = model_.faces.size();
    if (face >= kMaxMeshEntries) return fault_.Update(TooManyTriangles());
    model_.faces.push_back({a.vertex, b.vertex, c.vertex});
    SetIfWhole(model_.face_normals, face, {a.normal, b.normal, c.normal});
    SetIfWhole(model_.face_uvs, face, {a.uv, b.uv, c.uv});
    SetIfWhole(model_.face_paints, face, {a.paint, b.paint, c.paint});
  }
  // Points and lines are left out.
  void AddPolygon(std::span<const Corner> corners);

  // For its images and its warnings.
  Model& model() { return model_; }
  absl::StatusOr<Model> Finish() &&;

 private:
  // The list stays empty until a face has all three.
  [[gnu::always_inline]] static void SetIfWhole(
      std::vector<Mesh::Corners>& list, size_t face,
      const Mesh::Corners& corners) {
    if (corners.x != kNoIndex && corners.y != kNoIndex &&
        corners.z != kNoIndex) {
      SetCorners(list, face, corners);
    }
  }

  Model model_;
  SharingAppender<Vec3f> vertices_{model_.vertices};
  SharingAppender<Vec3f> normals_{model_.normals};
  SharingAppender<Vec2f> uvs_{model_.uvs};
  SharingAppender<Paint> paints_{model_.paints};
  std::vector<Vec3d> outline_;
  absl::Status fault_;
};

}  // namespace tileray

#endif  // COORDINATOR_MODELS_MODEL_BUILDER_H_
