#include "coordinator/output/checkpoint.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "common/identity/identity.h"
#include "coordinator/options/render_options.h"
#include "coordinator/output/encoders.h"

namespace tileray {
namespace {

// Enough for whole rows of tiles, and little enough to stay in the cache.
constexpr size_t kMostWaitingBytes = 4 << 20;

// Part of the format: it keeps the names that release 0.1.0 gave.
constexpr char kIdentitySalt[] = "9490cf99e011b9aa";

absl::Status Closed() { return absl::CancelledError("interrupted"); }

// Standard output says that its reader has gone before anything is written.
absl::Status CheckReader(const std::string& output) {
  pollfd stream = {.fd = STDOUT_FILENO};
  if ((output != kStandardOutput && output != "/dev/stdout") ||
      poll(&stream, 1, 0) <= 0) {
    return absl::OkStatus();
  }
  errno = EPIPE;
  return absl::UnavailableError(
      FileError("write", "to standard output").message());
}

}  // namespace

std::string CheckpointIdentity(const Scene& scene,
                               const RenderSettings& settings,
                               const Rect& region) {
  std::string all = SceneFingerprint(scene) + kIdentitySalt;
  all += AsText(std::as_bytes(std::span(&settings, 1)));
  all += AsText(std::as_bytes(std::span(&region, 1)));
  return Digest(all);
}

Checkpoint::Checkpoint(std::string output, std::optional<Workspace> workspace,
                       Spool spool, std::string journal_start)
    : output_(std::move(output)),
      workspace_(std::move(workspace)),
      journal_start_(std::move(journal_start)),
      spool_(std::move(spool)),
      last_flush_(std::chrono::steady_clock::now()) {}

absl::StatusOr<std::unique_ptr<Checkpoint>> Checkpoint::Open(
    const std::string& output, const std::string& identity,
    const Origin& origin, const PictureDescription& picture, Resumed& resumed) {
  std::optional<Workspace> workspace;
  absl::StatusOr<File> file;
  Journal journal;
  if (IsReplaceable(output)) {
    absl::StatusOr<Workspace::Claimed> claimed =
        Workspace::Claim(output, identity, origin.tracer);
    if (!claimed.ok()) return claimed.status();
    workspace = std::move(claimed->own.workspace);
    file = std::move(claimed->own.spool);
    journal = std::move(claimed->own.journal);
    resumed.inapplicable = std::move(claimed->abandoned);
    for (Workspace::Held& held : claimed->of_other_releases) {
      const std::string name = held.workspace.journal();
      if (auto work = EarlierWork::Open(std::move(held), picture)) {
        resumed.earlier.push_back(*std::move(work));
      } else {
        resumed.inapplicable.push_back(name);
      }
    }
  } else {
    file = File::OpenNameless();
    if (!file.ok()) return file.status();
  }
  const bool encodes_beside = workspace && !picture.SpoolIsPicture();
  std::string journal_start = StartJournal(origin);
  AppendRecord(Look{picture.region, picture.settings.file_gamma,
                    picture.format.display_gamma, picture.working_gamma},
               journal_start);
  std::unique_ptr<Checkpoint> checkpoint(new Checkpoint(
      output, std::move(workspace), Spool(*std::move(file), picture.settings),
      std::move(journal_start)));
  checkpoint->has_work_ = journal.has_work();
  absl::Status status = checkpoint->spool_.Reserve(
      encodes_beside ? MostEncodedBytes(picture) : 0);
  if (status.ok() && checkpoint->has_work_) {
    status = checkpoint->Resume(std::move(journal), resumed);
  }
  checkpoint->status_ = status;
  if (!status.ok()) return status;
  return checkpoint;
}

absl::Status Checkpoint::Resume(Journal journal, Resumed& resumed) {
  const absl::StatusOr<std::vector<JournalTile>> tiles =
      spool_.Sound(journal.tiles);
  if (!tiles.ok()) return tiles.status();
  std::string sound = journal_start_;
  for (const JournalTile& tile : *tiles) {
    resumed.tiles.push_back(tile.area);
    AppendRecord(tile, sound);
  }
  resumed.units = std::move(journal.units);
  for (const SharedUnit& unit : resumed.units) AppendRecord(unit, sound);

  // New records could not be read behind a torn one, so start a clean journal.
  absl::StatusOr<File> file =
      workspace_->Open(workspace_->scratch(), O_WRONLY | O_CREAT | O_TRUNC);
  if (!file.ok()) return file.status();
  absl::Status status = file->Write(sound);
  status.Update(file->Sync());
  if (!status.ok()) return status;
  if (rename(workspace_->scratch().c_str(), workspace_->journal().c_str()) !=
      0) {
    return file->Error("write");
  }
  journal_ = *std::move(file);
  worth_syncing_ = true;
  return absl::OkStatus();
}

absl::Status Checkpoint::AddTile(const Rect& tile, std::string_view pixels) {
  const std::lock_guard lock(mutex_);
  if (closed_) return Closed();
  spool_.Add(tile, pixels);
  AppendRecord(JournalTile{tile, Checksum(pixels)}, waiting_records_);
  return FlushIfDue();
}

absl::Status Checkpoint::AddUnit(const SharedUnit& unit) {
  const std::lock_guard lock(mutex_);
  if (closed_) return Closed();
  AppendRecord(unit, waiting_records_);
  return FlushIfDue();
}

absl::Status Checkpoint::FlushIfDue() {
  has_work_ = true;
  // The time counts too, since Save() may be held up by a slow disk.
  const bool due =
      spool_.waiting_bytes() + waiting_records_.size() >= kMostWaitingBytes ||
      std::chrono::steady_clock::now() - last_flush_ >= kSaveInterval;
  return due ? Flush() : status_;
}

absl::Status Checkpoint::Flush() {
  last_flush_ = std::chrono::steady_clock::now();
  if (status_.ok()) status_ = spool_.Flush();
  const std::string records = std::exchange(waiting_records_, {});
  if (!status_.ok() || !workspace_ || records.empty()) return status_;
  if (!journal_.is_open()) {
    absl::StatusOr<File> file =
        workspace_->Open(workspace_->journal(), O_WRONLY | O_CREAT | O_TRUNC);
    status_ = file.ok() ? file->Write(journal_start_) : file.status();
    if (!status_.ok()) return status_;
    journal_ = *std::move(file);
  }
  return status_ = journal_.Write(records);
}

absl::Status Checkpoint::Sync() const {
  absl::Status status = spool_.file().Sync();
  status.Update(journal_.Sync());
  return status;
}

absl::Status Checkpoint::Save() {
  if (absl::Status status = CheckReader(output_); !status.ok()) return status;
  {
    const std::lock_guard lock(mutex_);
    if (closed_) return Closed();
    worth_syncing_ = true;
    if (!Flush().ok() || !journal_.is_open()) return status_;
  }
  return Sync();
}

std::optional<std::string> Checkpoint::Suspend() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(closed_, true) || !workspace_) return std::nullopt;
  // On a full disk, what was saved before still counts.
  if (Flush().ok() && journal_.is_open()) Sync().IgnoreError();
  if (!has_work_ || access(workspace_->journal().c_str(), F_OK) != 0) {
    workspace_->Remove();
    return std::nullopt;
  }
  unlink(workspace_->scratch().c_str());
  return workspace_->folder();
}

std::optional<Workspace> Checkpoint::Drop() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(closed_, true) || !workspace_) return std::nullopt;
  const bool is_kept = journal_.is_open();
  if (is_kept) {
    Flush().IgnoreError();
  } else {
    workspace_->Remove();
  }
  // The file may stay open for Read().
  flock(spool_.file().descriptor(), LOCK_UN);
  return is_kept ? workspace_ : std::nullopt;
}

absl::Status Checkpoint::Read(const Rect& area, std::span<char> pixels) {
  const std::lock_guard lock(mutex_);
  if (status_.ok()) status_ = spool_.Flush();
  return spool_.Read(area, pixels);
}

absl::Status Checkpoint::Publish(const PictureDescription& picture,
                                 int threads) {
  {
    const std::lock_guard lock(mutex_);
    if (closed_) return Closed();
    // Encoding a large picture takes long enough to be killed in.
    status_.Update(journal_.is_open() ? Flush() : spool_.Flush());
    if (!status_.ok()) return status_;
  }
  PictureRows rows(spool_, picture);
  if (!workspace_) {
    const absl::Status status = WriteToStream(rows, threads);
    return status.ok() ? status : absl::UnavailableError(status.message());
  }
  if (picture.SpoolIsPicture()) {
    return PublishAs(workspace_->spool(), spool_.file());
  }

  const absl::StatusOr<File> file =
      workspace_->Open(workspace_->scratch(), O_WRONLY | O_CREAT | O_TRUNC);
  const absl::Status status =
      file.ok() ? EncodePicture(rows, *file, threads) : file.status();
  return status.ok() ? PublishAs(workspace_->scratch(), *file) : status;
}

absl::Status Checkpoint::WriteToStream(PictureRows& rows, int threads) const {
  if (output_.empty()) return absl::OkStatus();
  if (output_ == kStandardOutput) {
    return EncodePicture(rows, File::StandardOutput(), threads);
  }
  const absl::StatusOr<File> device = File::Open(output_, O_WRONLY);
  return device.ok() ? EncodePicture(rows, *device, threads) : device.status();
}

absl::Status Checkpoint::PublishAs(const std::string& path, const File& file) {
  const std::lock_guard lock(mutex_);
  if (closed_) return Closed();
  // A picture of under a second's work is not worth a wait for the disk. A
  // network file system reports late errors when a descriptor is closed.
  absl::Status status = worth_syncing_ ? file.Sync() : absl::OkStatus();
  if (close(fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0)) != 0) {
    status.Update(file.Error("write"));
  }
  if (status.ok()) status = workspace_->Publish(path, worth_syncing_);
  closed_ = status.ok();
  return status;
}

}  // namespace tileray
