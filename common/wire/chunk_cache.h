#ifndef COMMON_WIRE_CHUNK_CACHE_H_
#define COMMON_WIRE_CHUNK_CACHE_H_

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace tileray {

// Stands for one job on one worker, and cannot be guessed. 0 is none.
using Ticket = uint64_t;

// Packed chunks by name; the least recently used go first. It knows which jobs
// have each chunk, and gives it to their peers alone. Thread-safe.
class ChunkCache {
 public:
  using Packed = std::shared_ptr<const std::string>;

  explicit ChunkCache(uint64_t capacity_bytes) : capacity_(capacity_bytes) {}

  Ticket IssueTicket();
  void Revoke(Ticket ticket);
  bool IsValid(Ticket ticket) const;

  // These two also count the chunk as that job's. Null if it is not there.
  Packed Find(const std::string& name, Ticket ticket = 0);
  void Add(const std::string& name, std::string packed, Ticket ticket = 0);
  // Null unless it is there, and that job's.
  Packed FindForPeer(const std::string& name, Ticket ticket) const;

  uint64_t bytes() const;

 private:
  struct Entry {
    std::string name;
    Packed packed;
    std::vector<Ticket> tickets;

    uint64_t Memory() const { return packed->size() + 380; }
  };

  void Use(std::list<Entry>::iterator entry, Ticket ticket);  // Needs the lock.

  const uint64_t capacity_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  // Most recent first.
  std::unordered_map<std::string, std::list<Entry>::iterator> by_name_;
  std::set<Ticket> valid_;
  uint64_t bytes_ = 0;
};

}  // namespace tileray

#endif  // COMMON_WIRE_CHUNK_CACHE_H_
