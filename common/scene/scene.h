// Everything needed to draw a picture, as flat tables of records that refer to
// each other by index. The parser fills them and the tracer reads them.

#ifndef COMMON_SCENE_SCENE_H_
#define COMMON_SCENE_SCENE_H_

#include <array>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <type_traits>

#include "common/scene/record.h"

namespace tileray {

// The bytes of one table.
class Table {
 public:
  std::span<const std::byte> bytes() const { return {data_.get(), size_}; }

  // Adds `count` bytes for the caller to fill. Earlier bytes may move.
  std::span<std::byte> Extend(size_t count) {
    if (count > capacity_ - size_) Reserve(size_ + count);
    size_ += count;
    return {data_.get() + size_ - count, count};
  }

 private:
  struct Free {
    void operator()(std::byte* data) const { std::free(data); }
  };
  void Reserve(size_t size);

  std::unique_ptr<std::byte, Free> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// Const members are thread-safe. Adding to a table invalidates references
// into it.
class Scene {
 public:
  template <typename T>
  std::span<const T> All() const {
    const std::span<const std::byte> bytes = tables_[kTableOf<T>].bytes();
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <typename T>
  const T& operator[](Id<T> id) const {
    return All<T>().data()[id.index];
  }
  template <typename T>
  std::span<const T> operator[](Range<T> range) const {
    return {All<T>().data() + range.first, range.count};
  }
  // Null for no record.
  template <typename T>
  const T* Find(Id<T> id) const {
    return id ? &(*this)[id] : nullptr;
  }

  template <typename T>
  Range<T> AddAll(std::span<const T> records) {
    static_assert(std::is_trivially_copyable_v<T>);
    const Range<T> range = {static_cast<uint32_t>(All<T>().size()),
                            static_cast<uint32_t>(records.size())};
    if (!records.empty()) {
      __builtin_memcpy(tables_[kTableOf<T>].Extend(records.size_bytes()).data(),
                       records.data(), records.size_bytes());
    }
    return range;
  }
  template <typename T>
  Id<T> Add(const T& record) {
    return {AddAll(std::span(&record, 1)).first};
  }

  Table& table(TableId id) { return tables_[id]; }
  const Table& table(TableId id) const { return tables_[id]; }

 private:
  std::array<Table, kTableCount> tables_;
};

}  // namespace tileray

#endif  // COMMON_SCENE_SCENE_H_
