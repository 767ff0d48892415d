// The format of a checkpoint's list of finished work.
//
// A line "tileray checkpoint 1", then records: 1 byte of kind, 8 of length, the
// body, and 8 of XXH3 over those three. Numbers are little-endian.
//   'T', a tile: left, top, width and height in 4 bytes each, then 8 of XXH3
//        over its pixels, which are in the spool.
//   'U', a unit of a shared pass: pass and unit in 4 bytes each, then its
//        result.
//   'O', the Origin, which comes first: 8 bytes of stamp, then what names the
//        release. Release 0.1.0 wrote none.
//   'L', the Look, in 4 bytes each: the region as in a tile, then the kind and
//        the float exponent of each gamma. Releases to 0.2.0 wrote none.
// Other kinds are passed over.

#ifndef COORDINATOR_OUTPUT_JOURNAL_H_
#define COORDINATOR_OUTPUT_JOURNAL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/scene/render_settings.h"
#include "coordinator/cluster/frame.h"

namespace tileray {

inline constexpr std::string_view kJournalHeader = "tileray checkpoint 1\n";

uint64_t Checksum(std::string_view bytes);
// The same, as 16 hex digits.
std::string Digest(std::string_view bytes);

struct JournalTile {
  Rect area;
  uint64_t checksum = 0;
};

// For Origin::tracer. It has the version too, since a release may parse a scene
// otherwise and keep the same tracer.
std::string ThisRelease();

// What the work was begun from, and by which release.
struct Origin {
  uint64_t source_stamp = 0;
  std::string tracer;  // Empty if the journal does not say.
};

// What the spool's pixels mean, for a reader that has no scene or options.
struct Look {
  Rect region;
  GammaCurve file_gamma;
  GammaCurve display_gamma;
  GammaCurve working_gamma;
};

struct Journal {
  bool has_work() const { return !tiles.empty() || !units.empty(); }

  Origin origin;
  std::optional<Look> look;
  std::vector<JournalTile> tiles;
  std::vector<SharedUnit> units;
};

// The header, and the origin if it is known.
std::string StartJournal(const Origin& origin);
void AppendRecord(const Look& look, std::string& journal);
void AppendRecord(const JournalTile& tile, std::string& journal);
void AppendRecord(const SharedUnit& unit, std::string& journal);

// The records before the first damaged one. Nothing for a later format.
std::optional<Journal> ParseJournal(std::string_view bytes);

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_JOURNAL_H_
