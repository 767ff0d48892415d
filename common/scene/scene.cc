#include "common/scene/scene.h"

#include <algorithm>
#include <new>

namespace tileray {

void Table::Reserve(size_t size) {
  const size_t capacity = std::max(size, 2 * capacity_);
  // realloc remaps a large table where a vector would hold two copies of it.
  void* moved = std::realloc(data_.get(), capacity);
  if (moved == nullptr) throw std::bad_alloc();
  std::ignore = data_.release();
  data_.reset(static_cast<std::byte*>(moved));
  capacity_ = capacity;
}

}  // namespace tileray
