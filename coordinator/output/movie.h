// Hands finished frames to ffmpeg.

#ifndef COORDINATOR_OUTPUT_MOVIE_H_
#define COORDINATOR_OUTPUT_MOVIE_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/math/gamma.h"

namespace tileray {

// Checks that there is an ffmpeg, and makes the folder for the frames.
absl::Status PrepareMovie(const std::string& movie,
                          const std::string& frames_folder);

struct Movie {
  std::string path;                 // Its extension picks the container.
  std::vector<std::string> frames;  // PNG files.
  double frames_per_second = 0;
  GammaCurve gamma;
  bool alpha = false;
};

// The movie appears whole or not at all.
absl::Status MakeMovie(const Movie& movie);

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_MOVIE_H_
