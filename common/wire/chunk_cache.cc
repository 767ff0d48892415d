#include "common/wire/chunk_cache.h"

#include <utility>

namespace tileray {

std::shared_ptr<const std::string> ChunkCache::Find(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->packed;
}

void ChunkCache::Add(const std::string& name, std::string packed) {
  packed.shrink_to_fit();
  const std::lock_guard lock(mutex_);
  if (by_name_.contains(name)) return;
  entries_.emplace_front(name,
                         std::make_shared<std::string>(std::move(packed)));
  by_name_[name] = entries_.begin();
  bytes_ += entries_.front().Memory();
  while (bytes_ > capacity_) {
    bytes_ -= entries_.back().Memory();
    by_name_.erase(entries_.back().name);
    entries_.pop_back();
  }
}

uint64_t ChunkCache::bytes() const {
  const std::lock_guard lock(mutex_);
  return bytes_;
}

}  // namespace tileray
