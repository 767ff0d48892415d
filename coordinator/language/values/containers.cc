#include "coordinator/language/values/containers.h"

#include <optional>
#include <utility>

namespace tileray {
namespace {

using enum Keyword;

// A node of the hash table, and its share of the buckets.
constexpr size_t kEntryBytes =
    sizeof(Dictionary::Entries::value_type) + 4 * sizeof(void*);

bool IsContainer(const Value& value) {
  return IsAnyOf(value.kind(), kArrayId, kDictionaryId);
}

void TakeIfContainer(Value& item, std::vector<Value>& taken) {
  if (IsContainer(item)) taken.push_back(std::exchange(item, {}));
}

void TakeContainers(const Array& array, std::vector<Value>& taken) {
  for (size_t i = 0; i < array.item_count(); ++i)
    TakeIfContainer(array[i], taken);
}

void TakeContainers(const Dictionary& dictionary, std::vector<Value>& taken) {
  for (auto& [key, item] : dictionary.entries()) TakeIfContainer(item, taken);
}

// Frees the containers in `container`, each after those in it have been taken
// out, so that no destructor calls another that has work to do.
void FreeNested(const auto& container) {
  std::vector<Value> taken;
  TakeContainers(container, taken);
  while (!taken.empty()) {
    const Value value = std::move(taken.back());
    taken.pop_back();
    if (value.IsShared()) continue;
    if (value.kind() == kArrayId) {
      TakeContainers(value.As<Array>(), taken);
    } else {
      TakeContainers(value.As<Dictionary>(), taken);
    }
  }
}

Value CopyArray(const Array& array, TokenCursor& cursor, ValueBudget& budget) {
  Value copy = Array::Create(
      array.sizes().first(array.can_grow() ? 0 : array.sizes().size()), budget);
  if (cursor.failed()) return {};
  const auto& items = copy.As<Array>();
  if (array.can_grow() && !items.Grow(array.item_count(), budget)) return {};
  for (size_t i = 0; i < array.item_count(); ++i) {
    if (IsContainer(array[i])) {
      items[i] = DeepCopy(array[i], cursor, budget);
    } else {
      items[i] = array[i];
    }
  }
  return copy;
}

Value CopyDictionary(const Dictionary& dictionary, TokenCursor& cursor,
                     ValueBudget& budget) {
  Value copy = Dictionary::Create(budget);
  if (cursor.failed()) return {};
  for (const auto& [key, item] : dictionary.entries()) {
    if (!item.IsDefined()) continue;
    Value* entry = copy.As<Dictionary>().FindOrAdd(key, budget);
    if (entry == nullptr) return {};
    *entry = DeepCopy(item, cursor, budget);
  }
  return copy;
}

}  // namespace

Value Array::Create(std::span<const uint32_t> sizes, ValueBudget& budget) {
  // Of an empty std::deque.
  constexpr size_t kGrowingBytes = 700;
  auto array = std::make_shared<Array>();
  size_t count = 1;
  for (size_t i = 0; i < sizes.size(); ++i)
    count *= array->sizes_[i] = sizes[i];
  std::optional<MemoryCharge> charge = budget.Charge(
      sizeof(Array) + (sizes.empty() ? kGrowingBytes : count * sizeof(Value)));
  if (!charge) return {};
  array->charge_ = *std::move(charge);
  if (sizes.empty()) {
    array->growing_ = std::make_unique<std::deque<Value>>();
  } else {
    array->dimensions_ = sizes.size();
    array->fixed_.resize(count);
  }
  return {kArrayId, std::move(array)};
}

Array::~Array() { FreeNested(*this); }

bool Array::Grow(uint32_t count, ValueBudget& budget) const {
  if (count <= sizes_[0]) return true;
  if (!budget.Extend(charge_, (count - sizes_[0]) * sizeof(Value)))
    return false;
  growing_->resize(count);
  sizes_[0] = count;
  return true;
}

Value Dictionary::Create(ValueBudget& budget) {
  std::optional<MemoryCharge> charge =
      budget.Charge(sizeof(Dictionary) + kEntryBytes);
  if (!charge) return {};
  auto dictionary = std::make_shared<Dictionary>();
  dictionary->charge_ = *std::move(charge);
  return {kDictionaryId, std::move(dictionary)};
}

Dictionary::~Dictionary() { FreeNested(*this); }

Value* Dictionary::Find(const std::string& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

Value* Dictionary::FindOrAdd(const std::string& key,
                             ValueBudget& budget) const {
  if (Value* found = Find(key)) return found;
  return budget.Extend(charge_, kEntryBytes + key.size()) ? &entries_[key]
                                                          : nullptr;
}

Value DeepCopy(const Value& value, TokenCursor& cursor, ValueBudget& budget) {
  if (!IsContainer(value)) return value;
  const TokenCursor::Nesting nesting(cursor);
  if (cursor.failed()) return {};
  return value.kind() == kArrayId
             ? CopyArray(value.As<Array>(), cursor, budget)
             : CopyDictionary(value.As<Dictionary>(), cursor, budget);
}

}  // namespace tileray
