// What a scene may ask of the parser. docs/limits.md lists these.

#ifndef COORDINATOR_LANGUAGE_LIMITS_H_
#define COORDINATOR_LANGUAGE_LIMITS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace tileray {

inline constexpr size_t kMaxFileBytes = UINT32_MAX;
inline constexpr size_t kMaxNameLength = 255;
inline constexpr size_t kMaxStringLength = size_t{1} << 24;
inline constexpr int kMaxNumberFormatWidth = 1000;
// Of macro calls and includes together.
inline constexpr size_t kMaxCallDepth = 1000;
inline constexpr size_t kMaxIncludeDepth = 200;
inline constexpr size_t kMaxOpenConditions = 100'000;
inline constexpr size_t kMaxArrayDimensions = 5;
inline constexpr size_t kMaxRandomStreams = size_t{1} << 26;
inline constexpr size_t kMaxSplineEntries = size_t{1} << 22;
inline constexpr size_t kMaxFunctionParameters = 256;
// With the functions that it calls written out.
inline constexpr size_t kMaxFunctionOperations = 1'000'000;
// Of all arrays, dictionaries, strings, splines and functions at one time.
inline constexpr size_t kMaxValueBytes = size_t{2} << 30;

// A share of kMaxValueBytes, given back when its holder goes.
class MemoryCharge {
 public:
  MemoryCharge() = default;
  MemoryCharge(std::shared_ptr<size_t> total, size_t bytes)
      : total_(std::move(total)), bytes_(bytes) {
    *total_ += bytes_;
  }
  MemoryCharge(MemoryCharge&&) = default;
  MemoryCharge& operator=(MemoryCharge&& other) noexcept {
    std::swap(total_, other.total_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  // Takes over another share of the same total.
  void Add(MemoryCharge more) { bytes_ += std::exchange(more.bytes_, 0); }
  ~MemoryCharge() {
    if (total_ != nullptr) *total_ -= bytes_;
  }

 private:
  std::shared_ptr<size_t> total_;
  size_t bytes_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_LIMITS_H_
