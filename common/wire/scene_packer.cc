#include "common/wire/scene_packer.h"

#include <utility>

#include "common/system/parallel.h"

namespace tileray {

ScenePacker::ScenePacker(std::shared_ptr<const Scene> scene)
    : scene_(std::move(scene)) {
  for (TableId table = 0; table < kTableCount; ++table) {
    const size_t size = scene_->table(table).bytes().size();
    if (size != 0) AddChunkPlaces(table, size, places_);
  }
}

proto::SceneManifest ScenePacker::Manifest(int threads) const {
  std::vector<std::string> names(places_.size());
  uint64_t bytes = 0;
  for (const ChunkPlace& place : places_) bytes += place.size;
  ParallelFor(places_.size(), ThreadsForChunks(bytes, threads), [&](size_t i) {
    names[i] = ChunkName(places_[i].table, BytesOf(places_[i]));
  });

  proto::SceneManifest manifest;
  for (size_t i = 0; i < places_.size(); ++i) {
    if (places_[i].offset == 0) manifest.add_tables();
    proto::TableManifest& table = *manifest.mutable_tables()->rbegin();
    table.set_table(places_[i].table);
    table.set_size(places_[i].offset + places_[i].size);
    table.add_chunk_names(std::move(names[i]));
  }
  return manifest;
}

std::string ScenePacker::Pack(size_t chunk) const {
  return PackChunk(places_[chunk].table, BytesOf(places_[chunk]));
}

std::span<const std::byte> ScenePacker::BytesOf(const ChunkPlace& place) const {
  return scene_->table(place.table).bytes().subspan(place.offset, place.size);
}

}  // namespace tileray
