#ifndef COMMON_POOL_PRIORITY_H_
#define COMMON_POOL_PRIORITY_H_

namespace tileray {

// The numbers are the protocol's, and index the names.
enum class Priority { kNormal, kLow, kHigh };
inline constexpr const char* kPriorityNames[] = {"normal", "low", "high"};

}  // namespace tileray

#endif  // COMMON_POOL_PRIORITY_H_
