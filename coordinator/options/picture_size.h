// The size of the picture, as tileray's own command line gives it.

#ifndef COORDINATOR_OPTIONS_PICTURE_SIZE_H_
#define COORDINATOR_OPTIONS_PICTURE_SIZE_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/options/render_options.h"

namespace tileray {

// As they were typed. A side that was not is empty.
struct GivenSize {
  std::string width;
  std::string height;
};

// Takes WIDTH HEIGHT or WIDTH from the end of `words`, or WIDTHxHEIGHT from
// anywhere. Either number of the last may be left out.
absl::StatusOr<GivenSize> TakeSize(std::vector<std::string>& words);

// A missing side keeps the shape that `options` has from an INI file, or else
// is left to the camera.
absl::Status ApplySize(const GivenSize& size, RenderOptions& options);

// Sets `side` so that the width is `aspect` times the height.
absl::Status FitSide(Side side, double aspect, RenderSettings& settings);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_PICTURE_SIZE_H_
