// What a name can hold.

#ifndef COORDINATOR_LANGUAGE_VALUES_VALUE_H_
#define COORDINATOR_LANGUAGE_VALUES_VALUE_H_

#include <array>
#include <memory>
#include <utility>

#include "coordinator/language/tokens/keyword.h"

namespace tileray {

// The result of an expression: a float, a vector or a colour.
struct Numeric {
  static constexpr int kMaxWidth = 5;

  std::array<double, kMaxWidth> v;  // Unspecified past the width.
  int width;
};

class Value {
 public:
  Value() : numbers_() {}
  // `kind` is one of the Keywords that end in Id. Whoever reads a value of
  // that kind must ask for the same T.
  template <typename T>
  Value(Keyword kind, std::shared_ptr<T> held)
      : kind_(kind), held_(std::move(held)) {}
  Value(const Value& other) : Value() { *this = other; }
  Value(Value&& other) noexcept : Value() { *this = std::move(other); }
  ~Value() { Clear(); }

  Value& operator=(const Value& other) {
    if (this != &other) Assign(other, other.IsHeld() ? other.held_ : nullptr);
    return *this;
  }
  Value& operator=(Value&& other) noexcept {
    if (this == &other) return *this;
    Assign(other, other.IsHeld() ? std::move(other.held_) : nullptr);
    return *this;
  }

  Keyword kind() const { return kind_; }
  bool IsDefined() const { return kind_ != Keyword::kUndefinedId; }
  bool IsNumeric() const { return IsDefined() && !IsHeld(); }

  template <typename T>
  const T& As() const {
    return *static_cast<const T*>(held_.get());
  }
  template <typename T>
  std::shared_ptr<const T> Share() const {
    return std::static_pointer_cast<const T>(held_);
  }

  // Whether another Value holds the same thing.
  bool IsShared() const { return held_.use_count() > 1; }

  // For a float or a vector. Components past the width are zero.
  double number(int index = 0) const { return numbers_[index]; }
  int width() const { return width_; }
  void Get(Numeric& out) const {
    out.width = width_;
    if (kind_ == Keyword::kColorId) {
      for (int i = 0; i < 5; ++i) out.v[i] = color_[i];
    } else {
      for (int i = 0; i < 4; ++i) out.v[i] = numbers_[i];
    }
  }

  void Set(double number) {
    Clear();
    kind_ = Keyword::kFloatId;
    width_ = 1;
    numbers_ = {number, 0, 0, 0};
  }
  void Set(const Numeric& numeric) {
    if (numeric.width == 1) return Set(numeric.v[0]);
    Clear();
    width_ = numeric.width;
    if (width_ == 5) {
      kind_ = Keyword::kColorId;
      for (int i = 0; i < 5; ++i) color_[i] = static_cast<float>(numeric.v[i]);
    } else {
      kind_ = Keyword::kVectorId;
      for (int i = 0; i < 4; ++i) numbers_[i] = i < width_ ? numeric.v[i] : 0;
    }
  }
  void Clear() {
    if (IsHeld()) {
      std::destroy_at(&held_);
      numbers_ = {};
    }
    kind_ = Keyword::kUndefinedId;
  }

 private:
  bool IsHeld() const {
    using enum Keyword;
    return !IsAnyOf(kind_, kUndefinedId, kFloatId, kVectorId, kColorId);
  }

  // `other` may be part of what this value holds.
  void Assign(const Value& other, std::shared_ptr<const void> held) {
    const Keyword kind = other.kind_;
    if (other.IsHeld()) {
      Clear();
      std::construct_at(&held_, std::move(held));
    } else {
      const std::array<double, 4> numbers = other.numbers_;
      width_ = other.width_;
      Clear();
      numbers_ = numbers;
    }
    kind_ = kind;
  }

  Keyword kind_ = Keyword::kUndefinedId;
  int width_ = 0;
  union {
    std::array<double, 4> numbers_;
    std::array<float, 5> color_;  // Colours are kept in single precision.
    std::shared_ptr<const void> held_;
  };
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_VALUES_VALUE_H_
