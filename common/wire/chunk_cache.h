#ifndef COMMON_WIRE_CHUNK_CACHE_H_
#define COMMON_WIRE_CHUNK_CACHE_H_

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

namespace tileray {

// Packed chunks by name; the least recently used go first. Thread-safe.
class ChunkCache {
 public:
  explicit ChunkCache(uint64_t capacity_bytes) : capacity_(capacity_bytes) {}

  // Null if it is not there.
  std::shared_ptr<const std::string> Find(const std::string& name);
  void Add(const std::string& name, std::string packed);
  uint64_t bytes() const;

 private:
  struct Entry {
    std::string name;
    std::shared_ptr<const std::string> packed;

    uint64_t Memory() const { return packed->size() + 320; }
  };

  const uint64_t capacity_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  // Most recent first.
  std::unordered_map<std::string, std::list<Entry>::iterator> by_name_;
  uint64_t bytes_ = 0;
};

}  // namespace tileray

#endif  // COMMON_WIRE_CHUNK_CACHE_H_
