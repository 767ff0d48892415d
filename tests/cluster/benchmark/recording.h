#ifndef TESTS_CLUSTER_BENCHMARK_RECORDING_H_
#define TESTS_CLUSTER_BENCHMARK_RECORDING_H_

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/module/tracer_module.h"
#include "common/pool/task.h"
#include "common/scene/render_settings.h"

namespace tileray {

// A real anti-aliased render, with the CPU time of each part of it.
class Recording {
 public:
  Recording(const std::string& scene_path, uint32_t width, uint32_t height);

  const std::string& picture() const { return picture_; }
  std::string Result(const Task& task) const;

  // What a worker spends on unpacking and checking a payload, and on its trees.
  double LoadingSeconds(uint32_t payload) const {
    return loading_seconds_[payload];
  }
  // A smaller tile pays for a relatively larger apron.
  double Seconds(const Task& task) const;
  // Of all units, and the whole picture in tiles of 64x64.
  double TotalSeconds() const;

 private:
  struct Pass {
    std::vector<std::string> results;
    std::vector<double> seconds;
    std::vector<double> looking_seconds;  // The part that every slice repeats.
  };
  // Seconds for each pixel.
  struct Cell {
    double centre =
        INFINITY;  // Its first ray, which is all that an apron traces.
    double whole = INFINITY;
  };

  void RecordPass(const Tracer& tracer, const SharedPass& plan);
  void RecordCells(const Tracer& tracer, const Tracer& plain_tracer);
  // Keeps the lesser time of a cell that has one already.
  void TimeCells(std::span<const uint32_t> chosen, const Tracer& tracer,
                 const Tracer& plain_tracer);

  RenderSettings settings_;
  uint32_t columns_;
  std::string picture_;
  std::vector<Pass> passes_;
  std::vector<Cell> cells_;
  std::vector<double> loading_seconds_;
};

}  // namespace tileray

#endif  // TESTS_CLUSTER_BENCHMARK_RECORDING_H_
