#include "common/tracer/core/stopping_rule.h"

#include <algorithm>

#include "common/math/scalar_math.h"
#include "common/math/vec.h"

namespace tileray {
namespace {

// The chi-square value that is exceeded with this probability (Wilson and
// Hilferty).
double ChiSquare(double degrees, double probability) {
  const double normal = NormalQuantile(probability);
  const double spread = 2 / (9 * degrees);
  const double root = std::max(1 - spread + normal * Sqrt(spread), 0.01);
  return degrees * root * root * root;
}

}  // namespace

double NormalQuantile(double probability) {
  const double p = std::clamp(probability, 1e-9, 1 - 1e-9);
  return 4.91 * (Pow(1 - p, 0.14) - Pow(p, 0.14));
}

std::vector<float> SettledVariances(uint32_t max_samples, double variance,
                                    double confidence) {
  const double last = ChiSquare(std::max(max_samples - 1.0, 1.0), confidence);
  std::vector<float> settled;
  for (uint32_t taken = 1; taken <= max_samples; ++taken) {
    settled.push_back(static_cast<float>(taken * variance *
                                         ChiSquare(taken, confidence) / last));
  }
  return settled;
}

}  // namespace tileray
