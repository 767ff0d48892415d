// Remembers finished frames, so that a rerun can skip them.

#ifndef COORDINATOR_OUTPUT_LEDGER_H_
#define COORDINATOR_OUTPUT_LEDGER_H_

#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "coordinator/options/picture_format.h"

namespace tileray {

// Each folder of frames has a file of this name, with a line of words for each
// frame: a checksum of the picture's name; a seal, which is one of its bytes
// and how it was made; ThisRelease(); and a seal for each file of light
// that the frame saved. Releases up to 0.2.0 wrote the first two. The last line
// wins. Losing it costs only time, so failures to read or write it are let
// pass.
inline constexpr char kLedgerName[] = ".tileray-frames";

// Thread-safe. `identity` is the frame's CheckpointIdentity().
class Ledger {
 public:
  struct Entry {
    // The picture is still the very file that Record() saw, for the same frame.
    bool is_sealed = false;
    bool is_of_this_release = false;
    std::vector<std::string> light_seals;
  };

  // Nothing if `output` was never recorded, or cannot be read.
  std::optional<Entry> Find(const std::string& output,
                            const std::string& identity,
                            const PictureFormat& format);
  static void Record(const std::string& output, const std::string& identity,
                     const PictureFormat& format,
                     std::span<const std::string> light_seals);

 private:
  using Entries = std::map<std::string, std::string>;

  static Entries Load(const std::string& path);

  std::mutex mutex_;
  std::map<std::string, Entries> ledgers_;  // By path, as they were at first.
};

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_LEDGER_H_
