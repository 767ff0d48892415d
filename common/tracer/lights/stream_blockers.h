#ifndef COMMON_TRACER_LIGHTS_STREAM_BLOCKERS_H_
#define COMMON_TRACER_LIGHTS_STREAM_BLOCKERS_H_

#include <cstdint>
#include <vector>

#include "common/math/bounds.h"
#include "common/tracer/core/backoff.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/geometry/candidates.h"

namespace tileray {

// For each light, the objects that may cast a shadow on the hits of a stream.
// They are looked for when a hit first asks. One thread's.
class StreamBlockers {
 public:
  struct OfLight {
    // How far its points are from its position. Endless if their rays are not
    // aimed by the same rule.
    float reach;
    bool is_aimed_away;  // Its beam misses all the hits.
    bool are_listed;
    Candidates candidates;
    Backoff listing;
    uint64_t stream;  // That they were looked for in.
  };

  explicit StreamBlockers(const Stage& stage);

  void BeginStream(const Bounds& points) {
    points_ = points;
    ++stream_;
  }

  const OfLight& Of(uint32_t number) {
    OfLight& known = lights_[number];
    if (known.stream != stream_) Find(number);
    return known;
  }

 private:
  void Find(uint32_t number);

  const Stage& stage_;
  std::vector<OfLight> lights_;
  Bounds points_ = Bounds::Everything();
  uint64_t stream_ = 1;
};

}  // namespace tileray

#endif  // COMMON_TRACER_LIGHTS_STREAM_BLOCKERS_H_
