#include "coordinator/assets/raster_store.h"

#include <functional>
#include <span>
#include <utility>
#include <variant>

namespace tileray {
namespace {

size_t BytesOf(const Raster& raster) {
  return std::visit([](const auto& all) { return std::span(all).size_bytes(); },
                    raster.samples);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Raster>> RasterStore::Decode(
    const std::string& path, std::string_view contents, Decoder decode) {
  const size_t hash = std::hash<std::string_view>()(contents);
  std::unique_lock lock(mutex_);
  if (const auto known = entries_.find(path); known != entries_.end()) {
    Entry& entry = known->second;
    entry.is_used = true;
    if (entry.hash == hash && entry.decode == decode) return entry.raster;
    entries_.erase(known);
  }
  lock.unlock();
  absl::StatusOr<Raster> decoded = decode(contents);
  if (!decoded.ok()) return decoded.status();
  auto raster = std::make_shared<const Raster>(*std::move(decoded));

  lock.lock();
  size_t bytes = 0;
  for (const auto& [name, entry] : entries_) bytes += BytesOf(*entry.raster);
  if (bytes < kMostBytes) entries_[path] = {decode, hash, raster};
  return raster;
}

void RasterStore::ForgetUnused() {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_,
                [](const auto& named) { return !named.second.is_used; });
  for (auto& [name, entry] : entries_) entry.is_used = false;
}

}  // namespace tileray
