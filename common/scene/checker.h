// Proves that a Scene from a stranger is safe to trace.

#ifndef COMMON_SCENE_CHECKER_H_
#define COMMON_SCENE_CHECKER_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/scene/record.h"
#include "common/scene/scene.h"

namespace tileray {

// What a record's Check() talks to. Following links checks their targets too,
// once each, and refuses cycles and chains too long for the tracer's stack.
// Every member returns whether the whole Scene is still sound; a record may be
// read through scene() only after a link to it has returned true.
class Checker {
 public:
  virtual ~Checker() = default;

  virtual const Scene& scene() const = 0;
  virtual bool Require(bool holds, const char* what) = 0;
  virtual bool LinkRecords(TableId table, uint32_t first, uint32_t count) = 0;

  template <typename T>
  bool Link(Id<T> id) {
    return LinkRecords(kTableOf<T>, id.index, 1);
  }
  template <typename T>
  bool Link(Range<T> range) {
    return LinkRecords(kTableOf<T>, range.first, range.count);
  }
  template <typename T>
  bool LinkIfSet(Id<T> id) {
    return LinkRecords(kTableOf<T>, id ? id.index : 0, id ? 1 : 0);
  }
};

struct TableInfo {
  const char* name = nullptr;  // Null for a number that no table has.
  size_t record_size = 0;
  void (*check)(const std::byte* record, Checker&) = nullptr;  // May be null.
};

class TableRegistry {
 public:
  // The registry of every table.
  static const TableRegistry& Get();

  template <typename T>
  void Add(const char* name) {
    TableInfo info = {name, sizeof(T)};
    if constexpr (requires { &T::Check; }) {
      info.check = [](const std::byte* record, Checker& checker) {
        reinterpret_cast<const T*>(record)->Check(checker);
      };
    }
    Add(kTableOf<T>, info);
  }
  const TableInfo& operator[](TableId table) const { return tables_[table]; }

 private:
  void Add(TableId table, const TableInfo& info);

  std::array<TableInfo, kTableCount> tables_;
};

// Each family lists its tables beside its records' checks.
void AddObjectTables(TableRegistry& registry);
void AddBasicShapeTables(TableRegistry& registry);
void AddCurvedShapeTables(TableRegistry& registry);
void AddTextureTables(TableRegistry& registry);
void AddFunctionTables(TableRegistry& registry);
void AddWorldTables(TableRegistry& registry);
void AddMediaTables(TableRegistry& registry);
void AddIndirectTables(TableRegistry& registry);

}  // namespace tileray

#endif  // COMMON_SCENE_CHECKER_H_
