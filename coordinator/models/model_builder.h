#ifndef COORDINATOR_MODELS_MODEL_BUILDER_H_
#define COORDINATOR_MODELS_MODEL_BUILDER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/models/model.h"
#include "coordinator/models/sharing_appender.h"

namespace tileray {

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

  uint32_t AddVertex(const Vec3f& point) {
    // Unlike a negation, these leave no -0 for a hash to tell from 0.
    return vertices_.IndexOf({point.x + 0, point.y + 0, 0 - point.z});
  }
  // Writers leave zeros and NaNs where they have no normal: those give none.
  uint32_t AddNormal(const Vec3f& normal);
  uint32_t AddUv(const Vec2f& uv);
  uint32_t AddPaint(const Paint& paint);

  void AddTriangle(const Corner& a, const Corner& b, const Corner& c);
  // Points and lines are left out.
  void AddPolygon(std::span<const Corner> corners);

  // For its images and its warnings.
  Model& model() { return model_; }
  absl::StatusOr<Model> Finish() &&;

 private:
  Model model_;
  SharingAppender<Vec3f> vertices_{model_.vertices};
  SharingAppender<Vec3f> normals_{model_.normals};
  SharingAppender<Vec2f> uvs_{model_.uvs};
  SharingAppender<Paint> paints_{model_.paints};
  std::vector<Vec3d> outline_;
  absl::Status fault_;
};

absl::Status TooManyTriangles();

}  // namespace tileray

#endif  // COORDINATOR_MODELS_MODEL_BUILDER_H_
