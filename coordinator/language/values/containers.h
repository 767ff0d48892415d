// Values that hold others. They are changed in place, and so are copied whole
// by an assignment. An item never moves, since a macro's parameter may stand
// for it.

#ifndef COORDINATOR_LANGUAGE_VALUES_CONTAINERS_H_
#define COORDINATOR_LANGUAGE_VALUES_CONTAINERS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "coordinator/language/limits.h"
#include "coordinator/language/values/value.h"
#include "coordinator/language/values/value_budget.h"

namespace tileray {

class Array {
 public:
  static constexpr size_t kMaxItems = kMaxValueBytes / sizeof(Value);

  // With no `sizes`, an empty array of one dimension that can grow. Undefined
  // after failing.
  static Value Create(std::span<const uint32_t> sizes, ValueBudget& budget);
  // Does not recurse, however deeply containers are nested.
  ~Array();

  bool can_grow() const { return growing_ != nullptr; }
  std::span<const uint32_t> sizes() const {
    return {sizes_.data(), dimensions_};
  }
  size_t item_count() const { return can_grow() ? sizes_[0] : fixed_.size(); }
  // The last subscript runs fastest.
  Value& operator[](size_t index) const {
    return can_grow() ? (*growing_)[index] : fixed_[index];
  }
  // To at least `count` items, if it can grow. False after failing.
  bool Grow(uint32_t count, ValueBudget& budget) const;

 private:
  size_t dimensions_ = 1;
  mutable std::array<uint32_t, kMaxArrayDimensions> sizes_ = {};
  mutable std::vector<Value> fixed_;
  std::unique_ptr<std::deque<Value>> growing_;
  mutable MemoryCharge charge_;
};

class Dictionary {
 public:
  using Entries = std::unordered_map<std::string, Value>;

  // Undefined after failing.
  static Value Create(ValueBudget& budget);
  ~Dictionary();

  // Those that #undef has removed are still here, as undefined values.
  Entries& entries() const { return entries_; }
  // Null if there is none.
  Value* Find(const std::string& key) const;
  // Null after failing.
  Value* FindOrAdd(const std::string& key, ValueBudget& budget) const;

 private:
  mutable Entries entries_;
  mutable MemoryCharge charge_;
};

// What a name holds that was declared `deprecated`. It is never an item.
struct Deprecated {
  mutable Value value;
  std::string warning;
  bool warns_once = false;
  mutable bool has_warned = false;
};

// What a name holds, be it deprecated or not.
inline Value& Unwrapped(Value& value) {
  return value.kind() == Keyword::kDeprecatedId ? value.As<Deprecated>().value
                                                : value;
}

// What a value shows as when no subscript or key follows it.
inline Keyword WholeKind(const Value& value) {
  using enum Keyword;
  return value.kind() == kArrayId        ? kWholeArrayId
         : value.kind() == kDictionaryId ? kWholeDictionaryId
                                         : value.kind();
}

// Shares no container with `value`. Only part of it after failing.
Value DeepCopy(const Value& value, TokenCursor& cursor, ValueBudget& budget);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_VALUES_CONTAINERS_H_
