#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/interpreter.h"

namespace tileray {

using enum Keyword;

Array::~Array() {
  std::vector<std::shared_ptr<const Array>> orphans;
  const auto take_arrays = [&](const Array& array) {
    for (Value& item : array.items) {
      if (item.kind() == kArrayId) orphans.push_back(item.Share<Array>());
    }
    array.items.clear();
  };
  take_arrays(*this);
  while (!orphans.empty()) {
    const std::shared_ptr<const Array> orphan = std::move(orphans.back());
    orphans.pop_back();
    if (orphan.use_count() == 1) take_arrays(*orphan);
  }
}

Value Interpreter::ParseArray() {
  constexpr size_t kMostItems = kMaxValueBytes / sizeof(Value);
  auto array = std::make_shared<Array>();
  const Place start = place();
  double count = 1;
  do {
    if (array->dimensions == kMaxArrayDimensions) {
      Fail(absl::StrCat("an array has at most ", kMaxArrayDimensions,
                        " dimensions"));
    }
    Expect(kLeftBracket);
    const double size = std::trunc(ParseFloatArgument() + kEpsilon);
    count *= size;
    if (!(size >= 1)) FailAt(start, "an array's size must be at least 1");
    if (count > kMostItems) {
      FailAt(start, absl::StrCat("this array has more than the limit of ",
                                 kMostItems, " items"));
    }
    if (!Expect(kRightBracket)) return {};
    array->sizes[array->dimensions++] = static_cast<uint32_t>(size);
  } while (PeekQuietly() == kLeftBracket);

  const auto items = static_cast<size_t>(count);
  std::optional<MemoryCharge> charge =
      Charge(sizeof(Array) + items * sizeof(Value));
  if (!charge) return {};
  array->charge = *std::move(charge);
  array->items.resize(items);
  if (PeekQuietly() == kLeftBrace) {
    Value* item = array->items.data();
    ParseArrayItems(*array, 0, item);
  }
  return {kArrayId, std::move(array)};
}

void Interpreter::ParseArrayItems(const Array& array, size_t dimension,
                                  Value*& item) {
  ExpectOpen();
  const uint32_t size = array.sizes[dimension];
  for (uint32_t i = 0; i < size && !failed(); ++i) {
    if (Peek() == kRightBrace) {
      Fail(absl::StrCat("expected ", size, " items in the array, found ", i));
    } else if (dimension + 1 < array.dimensions) {
      ParseArrayItems(array, dimension + 1, item);
    } else {
      ParseValue(*item++, Ending::kOpen);
    }
    AcceptComma();
  }
  if (!Accept(kRightBrace)) {
    FailExpected(absl::StrCat("'}' after the array's ", size, " items"));
  }
}

Value Interpreter::CopyArray(const Array& array) {
  const Nesting nesting(*this);
  std::optional<MemoryCharge> charge =
      Charge(sizeof(Array) + array.items.size() * sizeof(Value));
  if (failed()) return {};
  auto copy = std::make_shared<Array>();
  copy->dimensions = array.dimensions;
  copy->sizes = array.sizes;
  copy->charge = *std::move(charge);
  copy->items = array.items;
  for (Value& item : copy->items) {
    if (item.kind() == kArrayId) item = CopyArray(item.As<Array>());
  }
  return {kArrayId, std::move(copy)};
}

Value* Interpreter::ParseSubscripts(const Value& array, Value& owner) {
  const Nesting nesting(*this);
  for (owner = array;;) {
    const auto& shape = owner.As<Array>();
    size_t index = 0;
    for (size_t dimension = 0; dimension < shape.dimensions; ++dimension) {
      if (!Expect(kLeftBracket)) return nullptr;
      const Place start = place();
      const double subscript = ParseFloatArgument() + kEpsilon;
      const uint32_t size = shape.sizes[dimension];
      if (!(subscript > -1 && subscript < size)) {
        FailAt(start, absl::StrCat("expected a subscript from 0 to ", size - 1,
                                   ", found ", subscript - kEpsilon));
      }
      if (!Expect(kRightBracket)) return nullptr;
      index = index * size + static_cast<int64_t>(subscript);
    }
    Value& element = shape.items[index];
    if (element.kind() != kArrayId || next_->keyword != kLeftBracket) {
      return &element;
    }
    owner = element;
  }
}

}  // namespace tileray
