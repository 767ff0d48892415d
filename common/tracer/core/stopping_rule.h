#ifndef COMMON_TRACER_CORE_STOPPING_RULE_H_
#define COMMON_TRACER_CORE_STOPPING_RULE_H_

#include <cstdint>
#include <vector>

namespace tileray {

// The value that a standard normal variable exceeds with this probability, to
// about 1% (by Tukey's lambda distribution).
double NormalQuantile(double probability);

// POV-Ray's `variance` and `confidence`, for focal blur and media. Entry n - 1
// is the variance of n samples below which no more are taken.
std::vector<float> SettledVariances(uint32_t max_samples, double variance,
                                    double confidence);

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_STOPPING_RULE_H_
