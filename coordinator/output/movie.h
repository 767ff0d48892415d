// Hands finished frames to ffmpeg.

#ifndef COORDINATOR_OUTPUT_MOVIE_H_
#define COORDINATOR_OUTPUT_MOVIE_H_

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace tileray {

// Checks that there is an ffmpeg, and makes the folder for the frames.
absl::Status PrepareMovie(const std::string& movie,
                          const std::string& frames_folder);

// `frames` are PNG files. The movie appears whole or not at all.
absl::Status MakeMovie(const std::string& movie,
                       const std::vector<std::string>& frames,
                       double frames_per_second);

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_MOVIE_H_
