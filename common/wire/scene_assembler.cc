#include "common/wire/scene_assembler.h"

#include <algorithm>
#include <map>
#include <new>
#include <string_view>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "common/scene/checker.h"
#include "common/scene/indirect.h"
#include "common/scene/objects.h"
#include "common/system/parallel.h"

namespace tileray {
namespace {

absl::Status BadManifest(const char* what) {
  return absl::InvalidArgumentError(absl::StrCat("the manifest has ", what));
}

}  // namespace

absl::StatusOr<SceneAssembler> SceneAssembler::FromManifest(
    const proto::SceneManifest& manifest) {
  SceneAssembler assembler;
  uint32_t next_table = 0;
  for (const proto::TableManifest& table : manifest.tables()) {
    if (table.table() < next_table || table.table() >= kTableCount ||
        TableRegistry::Get()[table.table()].name == nullptr) {
      return BadManifest("an unknown or repeated table");
    }
    next_table = table.table() + 1;
    const size_t record_size = TableRegistry::Get()[table.table()].record_size;
    if (table.size() % record_size != 0 ||
        table.size() / record_size >= kNoIndex ||
        table.size() > table.chunk_names_size() * kChunkBytes) {
      return BadManifest("a table of an impossible size");
    }
    for (const std::string& name : table.chunk_names()) {
      if (name.size() != kChunkNameBytes) return BadManifest("a bad name");
      assembler.names_.push_back(name);
    }
    AddChunkPlaces(table.table(), table.size(), assembler.places_);
    if (assembler.places_.size() != assembler.names_.size()) {
      return BadManifest("the wrong number of chunks");
    }
  }
  return assembler;
}

uint64_t SceneAssembler::SceneBytes() const {
  uint64_t bytes = 0;
  for (const ChunkPlace& place : places_) bytes += place.size;
  return bytes;
}

uint64_t SceneAssembler::MemoryNeeded() const {
  // What a triangle or an object adds to a tree while that is being built.
  constexpr uint64_t kBytesForALeaf = 96;
  uint64_t bytes = SceneBytes();
  for (const ChunkPlace& place : places_) {
    if (place.table == kTableOf<Object> ||
        place.table == kTableOf<Vec3<uint32_t>>) {
      bytes += kBytesForALeaf * place.size /
               TableRegistry::Get()[place.table].record_size;
    } else if (place.table == kTableOf<PhotonCluster> ||
               place.table == kTableOf<IrradianceSample>) {
      bytes += (kPeakBytesForAByteOfLight - 1) * place.size;
    }
  }
  return bytes;
}

absl::StatusOr<std::vector<uint32_t>> SceneAssembler::Begin(
    ChunkCache& cache, const std::atomic<bool>& cancelled, Ticket ticket,
    int threads) {
  cache_ = &cache;
  ticket_ = ticket;
  slots_ = std::vector<Slot>(places_.size());
  std::array<size_t, kTableCount> sizes = {};
  for (const ChunkPlace& place : places_) sizes[place.table] += place.size;
  scene_ = std::make_shared<Scene>();
  try {
    for (TableId table = 0; table < kTableCount; ++table) {
      if (sizes[table] == 0) continue;
      tables_[table] = scene_->table(table).Extend(sizes[table]);
    }
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("it ran out of memory");
  }

  std::map<std::tuple<std::string_view, TableId, size_t>, uint32_t> first_seen;
  std::vector<uint32_t> distinct;
  for (uint32_t chunk = 0; chunk < places_.size(); ++chunk) {
    const ChunkPlace& place = places_[chunk];
    const auto [first, is_new] =
        first_seen.try_emplace({names_[chunk], place.table, place.size}, chunk);
    if (is_new) {
      distinct.push_back(chunk);
    } else {
      copies_.emplace_back(first->second, chunk);
    }
  }
  ParallelFor(
      distinct.size(), ThreadsForChunks(SceneBytes(), threads), [&](size_t i) {
        if (cancelled) return;
        const uint32_t chunk = distinct[i];
        const ChunkCache::Packed packed = cache.Find(names_[chunk], ticket);
        slots_[chunk].missing =
            !packed ||
            !UnpackChunk(places_[chunk].table, *packed, BytesOf(chunk));
      });
  if (cancelled) return absl::CancelledError();
  std::erase_if(distinct,
                [&](uint32_t chunk) { return !slots_[chunk].missing; });
  return distinct;
}

absl::StatusOr<bool> SceneAssembler::Add(uint32_t chunk, std::string packed) {
  Slot& slot = slots_[chunk];
  const std::lock_guard lock(slot.mutex);
  if (!slot.missing) return false;
  const TableId table = places_[chunk].table;
  if (packed.size() > kLargestPackedChunk ||
      !UnpackChunk(table, packed, BytesOf(chunk)) ||
      ChunkName(table, BytesOf(chunk)) != names_[chunk]) {
    return absl::DataLossError(absl::StrCat(
        "a chunk of ", TableRegistry::Get()[table].name, " arrived corrupt"));
  }
  slot.missing = false;
  cache_->Add(names_[chunk], std::move(packed), ticket_);
  return true;
}

absl::StatusOr<std::shared_ptr<const Scene>> SceneAssembler::Finish(
    const std::atomic<bool>& cancelled) {
  for (const auto& [from, to] : copies_) {
    if (cancelled) return absl::CancelledError();
    std::ranges::copy(BytesOf(from), BytesOf(to).begin());
  }
  return std::move(scene_);
}

std::span<std::byte> SceneAssembler::BytesOf(uint32_t chunk) const {
  const ChunkPlace& place = places_[chunk];
  return tables_[place.table].subspan(place.offset, place.size);
}

}  // namespace tileray
