#ifndef COMMON_WIRE_SCENE_PACKER_H_
#define COMMON_WIRE_SCENE_PACKER_H_

#include <memory>
#include <string>
#include <vector>

#include "common/scene/scene.h"
#include "common/wire/chunks.h"
#include "proto/scene.pb.h"

namespace tileray {

// The sending end of a Scene. Thread-safe.
class ScenePacker {
 public:
  explicit ScenePacker(std::shared_ptr<const Scene> scene);

  // Hashes the whole scene, on up to `threads` threads.
  proto::SceneManifest Manifest(int threads) const;

  size_t chunk_count() const { return places_.size(); }
  size_t UnpackedBytes(size_t chunk) const { return places_[chunk].size; }
  std::string Pack(size_t chunk) const;

 private:
  std::span<const std::byte> BytesOf(const ChunkPlace& place) const;

  std::shared_ptr<const Scene> scene_;
  std::vector<ChunkPlace> places_;
};

}  // namespace tileray

#endif  // COMMON_WIRE_SCENE_PACKER_H_
