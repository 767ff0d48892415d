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
  if (format.as_text) all += " as text";
  if (const std::optional<DepthRange>& range = format.depth_range) {
    all += AsText(std::as_bytes(std::span(&*range, 1)));
  }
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
  const std::string text = ReadPlainFile(path).value_or("");
  Entries entries;
  size_t lines = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    std::pair<std::string, std::string> entry =
        absl::StrSplit(line, absl::MaxSplits(' ', 1));
    if (!entry.second.empty()) entries[entry.first] = std::move(entry.second);
    ++lines;
  }
  // Most lines have been overruled by later ones, or the last is torn.
  if (lines > 2 * entries.size() + 1 ||
      (!text.empty() && text.back() != '\n')) {
    const std::string current =
        absl::StrJoin(entries, "\n", absl::PairFormatter(" ")) + "\n";
    ReplaceFile(path, current).IgnoreError();
  }
  return entries;
}

std::optional<Ledger::Entry> Ledger::Find(const std::string& output,
                                          const std::string& identity,
                                          const PictureFormat& format) {
  std::unique_lock lock(mutex_);
  const auto [ledger, is_new] = ledgers_.try_emplace(LedgerOf(output));
  if (is_new) ledger->second = Load(ledger->first);
  lock.unlock();
  const auto line = ledger->second.find(KeyOf(output));
  if (line == ledger->second.end()) return std::nullopt;
  std::vector<std::string> words = absl::StrSplit(line->second, ' ');
  words.resize(std::max<size_t>(words.size(), 2));
  const std::string seal = SealOf(output, identity, format);
  if (seal.empty()) return std::nullopt;
  return Entry{.is_sealed = words[0] == seal,
               .is_of_this_release = words[1] == ThisRelease(),
               .light_seals = {words.begin() + 2, words.end()}};
}

void Ledger::Record(const std::string& output, const std::string& identity,
                    const PictureFormat& format,
                    std::span<const std::string> light_seals) {
  const absl::StatusOr<File> file =
      File::Open(LedgerOf(output), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
  if (!file.ok()) return;
  std::string line = absl::StrCat(
      KeyOf(output), " ", SealOf(output, identity, format), " ", ThisRelease());
  for (const std::string& seal : light_seals) absl::StrAppend(&line, " ", seal);
  file->Write(line + "\n").IgnoreError();
}

}  // namespace tileray
