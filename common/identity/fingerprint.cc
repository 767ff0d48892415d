#include <cstdint>
#include <string>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "absl/strings/str_cat.h"
#include "common/identity/identity.h"

namespace tileray {

std::string SceneFingerprint(const Scene& scene) {
  XXH3_state_t state;
  XXH3_INITSTATE(&state);
  XXH3_128bits_reset(&state);
  for (TableId table = 0; table < kTableCount; ++table) {
    const std::span<const std::byte> bytes = scene.table(table).bytes();
    if (bytes.empty()) continue;
    const uint64_t header[] = {table, bytes.size()};
    XXH3_128bits_update(&state, header, sizeof(header));
    XXH3_128bits_update(&state, bytes.data(), bytes.size());
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return absl::StrCat(absl::Hex(hash.high64, absl::kZeroPad16),
                      absl::Hex(hash.low64, absl::kZeroPad16));
}

}  // namespace tileray
