#include "common/wire/chunk_cache.h"

#include <algorithm>
#include <random>
#include <utility>

namespace tileray {

Ticket ChunkCache::IssueTicket() {
  std::random_device entropy;
  const Ticket ticket = std::uniform_int_distribution<Ticket>(1)(entropy);
  const std::lock_guard lock(mutex_);
  valid_.insert(ticket);
  return ticket;
}

void ChunkCache::Revoke(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  valid_.erase(ticket);
}

bool ChunkCache::IsValid(Ticket ticket) const {
  const std::lock_guard lock(mutex_);
  return valid_.contains(ticket);
}

ChunkCache::Packed ChunkCache::Find(const std::string& name, Ticket ticket) {
  const std::lock_guard lock(mutex_);
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return nullptr;
  Use(found->second, ticket);
  return found->second->packed;
}

void ChunkCache::Add(const std::string& name, std::string packed,
                     Ticket ticket) {
  packed.shrink_to_fit();
  const std::lock_guard lock(mutex_);
  const auto [found, is_new] = by_name_.try_emplace(name);
  if (is_new) {
    entries_.emplace_front(name,
                           std::make_shared<std::string>(std::move(packed)));
    found->second = entries_.begin();
    bytes_ += entries_.front().Memory();
  }
  Use(found->second, ticket);
  while (bytes_ > capacity_) {
    bytes_ -= entries_.back().Memory();
    by_name_.erase(entries_.back().name);
    entries_.pop_back();
  }
}

ChunkCache::Packed ChunkCache::FindForPeer(const std::string& name,
                                           Ticket ticket) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_name_.find(name);
  return found != by_name_.end() && valid_.contains(ticket) &&
                 std::ranges::count(found->second->tickets, ticket) != 0
             ? found->second->packed
             : nullptr;
}

void ChunkCache::Use(std::list<Entry>::iterator entry, Ticket ticket) {
  entries_.splice(entries_.begin(), entries_, entry);
  std::erase_if(entry->tickets, [&](Ticket other) {
    return other == ticket || !valid_.contains(other);
  });
  entry->tickets.push_back(ticket);
}

uint64_t ChunkCache::bytes() const {
  const std::lock_guard lock(mutex_);
  return bytes_;
}

}  // namespace tileray
