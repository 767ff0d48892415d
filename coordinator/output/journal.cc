#include "coordinator/output/journal.h"

#include <xxhash.h>

#include <bit>

#include "absl/strings/str_cat.h"
#include "common/identity/identity.h"
#include "coordinator/output/file.h"

namespace tileray {
namespace {

constexpr size_t kFramingBytes = 1 + 8 + 8;
constexpr size_t kTileBytes = 4 * 4 + 8;
constexpr size_t kUnitBytes = 2 * 4;
constexpr size_t kStampBytes = 8;
constexpr size_t kLookBytes = 4 * 4 + 3 * 8;

uint64_t Take(int count, std::string_view& bytes) {
  uint64_t value = 0;
  for (int i = 0; i < count; ++i) {
    value |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
  }
  bytes.remove_prefix(count);
  return value;
}

uint32_t Take32(std::string_view& bytes) { return Take(4, bytes); }

Rect TakeRect(std::string_view& bytes) {
  return {Take32(bytes), Take32(bytes), Take32(bytes), Take32(bytes)};
}

GammaCurve TakeGamma(std::string_view& bytes) {
  return {static_cast<GammaCurve::Kind>(Take32(bytes)),
          std::bit_cast<float>(Take32(bytes))};
}

std::string BytesOf(const Rect& area) {
  std::string bytes;
  for (const uint32_t number : {area.left, area.top, area.width, area.height}) {
    PutLittleEndian(number, 4, bytes);
  }
  return bytes;
}

void AppendFramed(char kind, std::string_view body, std::string& journal) {
  const size_t start = journal.size();
  journal += kind;
  PutLittleEndian(body.size(), 8, journal);
  journal += body;
  PutLittleEndian(Checksum(std::string_view(journal).substr(start)), 8,
                  journal);
}

}  // namespace

uint64_t Checksum(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

std::string Digest(std::string_view bytes) {
  return absl::StrCat(absl::Hex(Checksum(bytes), absl::kZeroPad16));
}

std::string ThisRelease() {
  return absl::StrCat(TilerayVersion(), "-", TracerIdentity());
}

std::string StartJournal(const Origin& origin) {
  std::string journal(kJournalHeader);
  if (origin.tracer.empty()) return journal;
  std::string stamp;
  PutLittleEndian(origin.source_stamp, kStampBytes, stamp);
  AppendFramed('O', stamp + origin.tracer, journal);
  return journal;
}

void AppendRecord(const Look& look, std::string& journal) {
  std::string body = BytesOf(look.region);
  for (const GammaCurve& gamma :
       {look.file_gamma, look.display_gamma, look.working_gamma}) {
    PutLittleEndian(static_cast<uint32_t>(gamma.kind), 4, body);
    PutLittleEndian(std::bit_cast<uint32_t>(gamma.exponent), 4, body);
  }
  AppendFramed('L', body, journal);
}

void AppendRecord(const JournalTile& tile, std::string& journal) {
  std::string body = BytesOf(tile.area);
  PutLittleEndian(tile.checksum, 8, body);
  AppendFramed('T', body, journal);
}

void AppendRecord(const SharedUnit& unit, std::string& journal) {
  std::string body;
  PutLittleEndian(unit.pass, 4, body);
  PutLittleEndian(unit.unit, 4, body);
  AppendFramed('U', body + unit.result, journal);
}

std::optional<Journal> ParseJournal(std::string_view bytes) {
  Journal journal;
  if (!bytes.starts_with(kJournalHeader)) {
    const std::string_view title =
        kJournalHeader.substr(0, kJournalHeader.rfind(' ') + 1);
    const bool other_version =
        bytes.starts_with(title) && bytes.size() >= kJournalHeader.size();
    if (other_version) return std::nullopt;
    return journal;
  }
  bytes.remove_prefix(kJournalHeader.size());
  while (bytes.size() >= kFramingBytes) {
    const std::string_view record = bytes;
    const uint64_t kind = Take(1, bytes);
    const uint64_t length = Take(8, bytes);
    if (length > record.size() - kFramingBytes) break;
    std::string_view body = bytes.substr(0, length);
    bytes.remove_prefix(length);
    if (Take(8, bytes) != Checksum(record.substr(0, 1 + 8 + length))) break;
    if (kind == 'T' && length == kTileBytes) {
      journal.tiles.push_back({TakeRect(body), Take(8, body)});
    } else if (kind == 'L' && length == kLookBytes) {
      journal.look = {TakeRect(body), TakeGamma(body), TakeGamma(body),
                      TakeGamma(body)};
    } else if (kind == 'U' && length >= kUnitBytes) {
      journal.units.push_back({Take32(body), Take32(body), std::string(body)});
    } else if (kind == 'O' && length >= kStampBytes) {
      journal.origin = {Take(kStampBytes, body), std::string(body)};
    }
  }
  return journal;
}

}  // namespace tileray
