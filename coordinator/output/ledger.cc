#include "coordinator/output/ledger.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "coordinator/output/file.h"
#include "coordinator/output/journal.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

std::string Digest(std::string_view bytes) {
  return absl::StrCat(absl::Hex(Checksum(bytes), absl::kZeroPad16));
}

std::string LedgerOf(const std::string& output) {
  return fs::path(output).replace_filename(kLedgerName);
}

std::string KeyOf(const std::string& output) {
  return Digest(fs::path(output).filename().string());
}

// Empty if the picture cannot be read.
std::string SealOf(const std::string& output, const std::string& identity,
                   const PictureFormat& format) {
  const absl::StatusOr<File> file = File::Open(output, O_RDONLY);
  if (!file.ok()) return "";
  std::string all = absl::StrJoin(
      std::tuple(identity, static_cast<int>(format.type), format.bits,
                 format.grey, format.dithered, static_cast<int>(format.dither),
                 format.jpeg_quality,
                 static_cast<int>(format.display_gamma.kind),
                 format.display_gamma.exponent),
      " ");
  constexpr uint64_t kPieceBytes = 256 << 10;
  const uint64_t size = file->Size();
  std::string piece;
  for (uint64_t offset = 0; offset < size; offset += kPieceBytes) {
    piece.resize(std::min(kPieceBytes, size - offset));
    if (!file->ReadAt(offset, piece).ok()) return "";
    all += Digest(piece);
  }
  return Digest(all);
}

}  // namespace

Ledger::Entries Ledger::Load(const std::string& path) {
  const absl::StatusOr<File> file = File::Open(path, O_RDWR | O_NOFOLLOW);
  const std::string text = file.ok() ? file->ReadAll().value_or("") : "";
  Entries entries;
  size_t lines = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    std::pair<std::string, std::string> entry = absl::StrSplit(line, ' ');
    if (!entry.second.empty()) entries[entry.first] = std::move(entry.second);
    ++lines;
  }
  if (lines > 2 * entries.size() + 1) {
    // Most lines have been overruled by later ones.
    const std::string current =
        absl::StrJoin(entries, "\n", absl::PairFormatter(" ")) + "\n";
    WriteWholeFile(path, current).IgnoreError();
  }
  return entries;
}

bool Ledger::IsFinished(const std::string& output, const std::string& identity,
                        const PictureFormat& format) {
  std::unique_lock lock(mutex_);
  const auto [ledger, is_new] = ledgers_.try_emplace(LedgerOf(output));
  if (is_new) ledger->second = Load(ledger->first);
  lock.unlock();
  const auto entry = ledger->second.find(KeyOf(output));
  return entry != ledger->second.end() &&
         entry->second == SealOf(output, identity, format);
}

void Ledger::Record(const std::string& output, const std::string& identity,
                    const PictureFormat& format) {
  const absl::StatusOr<File> file =
      File::Open(LedgerOf(output), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
  if (!file.ok()) return;
  file->Write(absl::StrCat(KeyOf(output), " ", SealOf(output, identity, format),
                           "\n"))
      .IgnoreError();
}

}  // namespace tileray
