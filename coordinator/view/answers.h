// What the live view's page is told: four bytes of length, that much JSON, and
// the bytes of the images that it describes.

#ifndef COORDINATOR_VIEW_ANSWERS_H_
#define COORDINATOR_VIEW_ANSWERS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "coordinator/cluster/farm.h"
#include "coordinator/progress/progress.h"
#include "coordinator/view/frame_strip.h"
#include "coordinator/view/rgba_image.h"
#include "coordinator/view/view_picture.h"

namespace tileray {

// One pass over the frames; --watch makes another for each save.
struct RenderState {
  enum class Outcome { kNone, kFinished, kFailed };

  uint64_t number = 0;
  std::string title;
  Outcome outcome = Outcome::kNone;
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
  FrameStrip strip;
};

struct ViewState {
  uint64_t version = 1;  // Rises when the page should hear at once.
  bool watching = false;
  bool ended = false;
  std::optional<Rect> first;
  RenderState render;
  std::shared_ptr<ViewPicture> picture;  // That is shown, if any.
};

std::string ChangesAnswer(const ViewState& state,
                          const ViewPicture::Cursor& cursor,
                          const ProgressState& progress,
                          std::span<const WorkerSnapshot> workers);
std::string ImageAnswer(const RgbaImage& image);
std::string ValuesAnswer(const std::vector<double>& values, SampleType type);
std::string EmptyAnswer();

}  // namespace tileray

#endif  // COORDINATOR_VIEW_ANSWERS_H_
