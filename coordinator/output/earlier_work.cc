#include "coordinator/output/earlier_work.h"

#include <fcntl.h>

#include <cstdio>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "coordinator/output/encoders.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

bool Contains(const Rect& whole, const Rect& part) {
  return part.left >= whole.left && part.top >= whole.top &&
         part.left + part.width <= whole.left + whole.width &&
         part.top + part.height <= whole.top + whole.height;
}

std::string FreeNameBeside(const fs::path& output) {
  std::error_code error;
  for (int number = 1;; ++number) {
    const fs::path name = fs::path(output).replace_filename(
        absl::StrCat(output.stem().string(), "-unfinished",
                     number == 1 ? "" : absl::StrCat("-", number),
                     output.extension().string()));
    if (!fs::exists(fs::symlink_status(name, error))) return name;
  }
}

}  // namespace

EarlierWork::EarlierWork(Workspace::Held held,
                         const PictureDescription& picture)
    : workspace_(std::move(held.workspace)),
      origin_(std::move(held.journal.origin)),
      picture_(picture),
      spool_(std::move(held.spool), picture.settings) {}

std::optional<EarlierWork> EarlierWork::Open(
    Workspace::Held held, const PictureDescription& picture) {
  const std::vector<JournalTile> listed = std::move(held.journal.tiles);
  EarlierWork work(std::move(held), picture);
  if (!work.spool_.FitsSettings()) return std::nullopt;
  const absl::StatusOr<std::vector<JournalTile>> sound =
      work.spool_.Sound(listed);
  if (!sound.ok()) return std::nullopt;
  for (const JournalTile& tile : *sound) {
    if (!Contains(picture.region, tile.area)) return std::nullopt;
    work.tiles_.push_back(tile.area);
  }
  return work;
}

absl::StatusOr<std::string> EarlierWork::SaveAsPicture(
    const std::string& output, int threads) const {
  const std::string draft = workspace_.scratch();
  const absl::StatusOr<File> file =
      workspace_.Open(draft, O_WRONLY | O_CREAT | O_TRUNC);
  if (!file.ok()) return file.status();
  PictureRows rows(spool_, picture_);
  absl::Status status = EncodePicture(rows, *file, threads);
  if (status.ok()) status = file->Sync();
  std::string name = FreeNameBeside(output);
  if (status.ok() && std::rename(draft.c_str(), name.c_str()) != 0) {
    status = FileError("write", name);
  }
  if (status.ok()) return name;
  std::remove(draft.c_str());
  return status;
}

}  // namespace tileray
