// Remembers finished frames, so that a rerun can skip them.

#ifndef COORDINATOR_OUTPUT_LEDGER_H_
#define COORDINATOR_OUTPUT_LEDGER_H_

#include <map>
#include <mutex>
#include <string>

#include "coordinator/options/picture_format.h"

namespace tileray {

// Each folder of frames has a file of this name. It has a line for each frame:
// a checksum of the picture's name, and one of its bytes and how it was made.
// Losing it costs only time, so failures to read or write it are let pass.
inline constexpr char kLedgerName[] = ".tileray-frames";

// Thread-safe. `identity` is the frame's CheckpointIdentity().
class Ledger {
 public:
  // Whether `output` is still the very file that Record() saw.
  bool IsFinished(const std::string& output, const std::string& identity,
                  const PictureFormat& format);
  static void Record(const std::string& output, const std::string& identity,
                     const PictureFormat& format);

 private:
  using Entries = std::map<std::string, std::string>;

  static Entries Load(const std::string& path);

  std::mutex mutex_;
  std::map<std::string, Entries> ledgers_;  // By path, as they were at first.
};

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_LEDGER_H_
