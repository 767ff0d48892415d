// Large blocks that enter a Scene only when the parse is over. The parser may
// read them until then, and an earlier copy would double their memory.

#ifndef COORDINATOR_STATEMENTS_LATE_COPIES_H_
#define COORDINATOR_STATEMENTS_LATE_COPIES_H_

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "common/scene/scene.h"

namespace tileray {

class LateCopies {
 public:
  // Sets room aside at the end of `table`, which must outlive this. `bytes`
  // are plain numbers on the heap, which `owner` keeps.
  void Add(Table& table, std::span<const std::byte> bytes,
           std::shared_ptr<const void> owner);

  // Fills that room. Memory that nobody else holds is given back on the way.
  void Finish();

 private:
  struct Copy {
    Table* table;
    size_t offset;
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner;
  };

  std::vector<Copy> copies_;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_LATE_COPIES_H_
