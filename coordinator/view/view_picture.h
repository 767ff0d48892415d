// One frame as the live view shows it.

#ifndef COORDINATOR_VIEW_VIEW_PICTURE_H_
#define COORDINATOR_VIEW_VIEW_PICTURE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/scene/render_settings.h"
#include "common/scene/scene.h"
#include "coordinator/output/checkpoint.h"
#include "coordinator/progress/thumbnail.h"
#include "coordinator/view/rgba_image.h"

namespace tileray {

// It lists the tiles that have come, and reads their pixels from the checkpoint
// when a page asks. So a view that nobody has open costs next to nothing, and a
// poster can be seen at full size. Thread-safe.
class ViewPicture {
 public:
  static constexpr int kFromCheckpoint = -1;

  struct Subject {
    std::string title;
    std::string identity;  // The same for the same pixels.
    RenderSettings settings;
    Rect region;
    std::weak_ptr<const Scene> scene;
  };
  // A page holds the picture reduced to a Thumbnail, which `area` is part of.
  struct Tile {
    Rect area;
    int worker = 0;
  };
  // How much of which picture a page has.
  struct Cursor {
    uint64_t picture = 0;
    uint64_t previews = 0;
    uint64_t tiles = 0;
  };
  struct Changes {
    uint64_t previews = 0;
    std::optional<RgbaImage> preview;  // The latest, if the page lacks it.
    std::vector<Tile> tiles;
    std::string rgba;  // Of one tile after another.
    bool has_more = false;
  };

  ViewPicture(Subject subject, std::shared_ptr<Checkpoint> pixels);

  uint64_t id() const { return id_; }  // Never 0.
  const Subject& subject() const { return subject_; }
  const Thumbnail& thumbnail() const { return thumbnail_; }
  double AgeInSeconds() const;

  // Once the checkpoint has it.
  void AddTile(const Rect& tile, int worker);
  // The whole frame at a smaller size, to stand in for missing tiles.
  void SetPreview(RgbaImage preview);
  bool HasTiles() const;
  bool HasPreview() const;

  Changes ChangesSince(Cursor cursor) const;
  absl::StatusOr<RgbaImage> Sample(const PixelGrid& grid) const;
  absl::StatusOr<std::vector<double>> ValuesAt(uint32_t x, uint32_t y) const;

 private:
  absl::StatusOr<std::string> Read(const PixelGrid& grid) const;

  const uint64_t id_;
  const double start_;
  const Subject subject_;
  const Thumbnail thumbnail_;
  const std::shared_ptr<Checkpoint> pixels_;

  mutable std::mutex mutex_;
  std::vector<Tile> tiles_;
  RgbaImage preview_;
  uint64_t previews_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_VIEW_VIEW_PICTURE_H_
