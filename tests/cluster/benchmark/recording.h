#ifndef TESTS_CLUSTER_BENCHMARK_RECORDING_H_
#define TESTS_CLUSTER_BENCHMARK_RECORDING_H_

#include <cstdint>
#include <string>
#include <vector>

#include "common/scene/render_settings.h"

namespace tileray {

// A real anti-aliased render, with the CPU time of each part of it.
class Recording {
 public:
  Recording(const std::string& scene_path, uint32_t width, uint32_t height);

  const std::string& picture() const { return picture_; }
  std::string Pixels(const Rect& tile) const;

  // What a worker spends on unpacking and checking the scene, and on its trees.
  double loading_seconds() const { return loading_seconds_; }
  // A smaller tile pays for a relatively larger apron.
  double Seconds(const Rect& tile) const;
  // Of the whole picture, in tiles of 64x64.
  double TotalSeconds() const;

 private:
  // Seconds for each pixel.
  struct Cell {
    double centre = 0;  // Its first ray, which is all that an apron traces.
    double whole = 0;
  };

  RenderSettings settings_;
  uint32_t columns_;
  std::string picture_;
  std::vector<Cell> cells_;
  double loading_seconds_ = 0;
};

}  // namespace tileray

#endif  // TESTS_CLUSTER_BENCHMARK_RECORDING_H_
