// Runs the user's functions over lanes.

#ifndef COMMON_TRACER_FUNCTIONS_FUNCTIONS_H_
#define COMMON_TRACER_FUNCTIONS_FUNCTIONS_H_

#include <span>

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/functions.h"
#include "common/scene/record.h"
#include "common/tracer/core/precision.h"
#include "common/tracer/core/stage.h"

namespace tileray {

// Results outside `lanes` are unspecified. Missing arguments count as zero.
class Functions {
 public:
  explicit Functions(const Stage& stage) : stage_(stage) {}

  // The function's first result.
  Double Evaluate(Id<Function> function, std::span<const Double> arguments,
                  Mask lanes) const;
  Double Evaluate(Id<Function> function, const Vec3<Double>& point,
                  Mask lanes) const {
    const Double arguments[] = {point.x, point.y, point.z};
    return Evaluate(function, arguments, lanes);
  }

  // Any number of calls: the arguments, and the results, of one after another.
  void EvaluateMany(Id<Function> function, std::span<const double> arguments,
                    std::span<double> results) const;

  // The same lanes of several packets; much quicker than one at a time.
  void EvaluatePackets(Id<Function> function,
                       std::span<const Vec3<Double>> points, Mask lanes,
                       Precision precision, Double* results) const;

 private:
  const Stage& stage_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_FUNCTIONS_FUNCTIONS_H_
