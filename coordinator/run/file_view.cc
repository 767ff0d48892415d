#include "coordinator/run/file_view.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "coordinator/language/files/search.h"
#include "coordinator/output/file.h"

namespace tileray {

namespace fs = std::filesystem;

FileView::FileView(std::span<const FramePlan> plans, Console& console,
                   const WatchParts* watch)
    : keeps_copies_(plans.size() > 1), watch_(watch), start_(plans, console) {}

const std::string& FileView::RealFolder(const std::string& folder) {
  const auto [real, is_new] = real_folders_.try_emplace(folder);
  if (is_new) {
    std::error_code error;
    real->second = fs::canonical(folder.empty() ? "." : folder, error);
    if (error) real->second = folder;
  }
  return real->second;
}

FileView::Entries::value_type& FileView::EntryOf(const std::string& path) {
  Entries::value_type*& spelled = spellings_[path];
  if (spelled != nullptr) return *spelled;
  std::error_code error;
  fs::path real = fs::path(RealFolder(FolderOf(path))) / FileNameOf(path);
  fs::file_status status = fs::symlink_status(real, error);
  if (fs::is_symlink(status)) {
    status = fs::status(real, error);
    if (fs::path target = fs::canonical(real, error); !error) real = target;
  }
  const auto [entry, is_new] = entries_.try_emplace(real);
  if (is_new) {
    entry->second.is_file = fs::is_regular_file(status);
    entry->second.found = start_.Recall(real);
    entry->second.is_kept = entry->second.found.has_value();
  }
  spelled = &*entry;
  return *spelled;
}

FileView::Entries::value_type& FileView::LookAt(const std::string& path,
                                                size_t frame) {
  Entries::value_type& entry = EntryOf(path);
  size_t& first =
      first_lookers_.try_emplace(FoldedName(entry.first), frame).first->second;
  first = std::min(first, frame);
  return entry;
}

bool FileView::IsFile(const std::string& path, SceneFiles::Need need,
                      size_t frame) {
  const std::lock_guard lock(mutex_);
  const Entry& entry = LookAt(path, frame).second;
  if (entry.is_written) return SceneFiles().IsFile(path, need);
  if (!entry.found) return entry.is_file;
  return entry.found->copy ||
         (need == SceneFiles::Need::kRequired && entry.is_file);
}

std::vector<std::string> FileView::NamesLike(const std::string& folder,
                                             const std::string& name) {
  const std::lock_guard lock(mutex_);
  return folders_.NamesLike(RealFolder(folder), name);
}

absl::StatusOr<FilePtr> FileView::Open(const std::string& path, size_t frame) {
  std::unique_lock lock(mutex_);
  const auto& [real, entry] = LookAt(path, frame);
  std::string source = path;
  if (!entry.is_written && entry.found && entry.found->copy) {
    source = *entry.found->copy;
  } else if (!entry.is_written && entry.is_file && keeps_copies_) {
    return copies_.Open(real);
  }
  // A pipe waits for its writer.
  lock.unlock();
  return SceneFiles().Open(source);
}

double FileView::Now() {
  const std::lock_guard lock(mutex_);
  return start_.Now();
}

absl::Status FileView::BeginWrite(const std::string& path, bool appends,
                                  size_t frame) {
  const std::lock_guard lock(mutex_);
  auto& [real, entry] = EntryOf(path);
  if (entry.is_written) {
    return entry.is_kept ? start_.BeginWrite(real) : absl::OkStatus();
  }
  if (watch_ != nullptr) watch_->files.Ignore(real);
  // A later frame that has looked was parsed too early, and is parsed again.
  const auto looker = first_lookers_.find(FoldedName(real));
  absl::Status status;
  if (entry.found) {
    status = start_.BeginWrite(real);
    if (status.ok() && appends) {
      const absl::StatusOr<std::string> start =
          entry.found->copy ? ReadPlainFile(*entry.found->copy) : std::string();
      status = start.ok() ? WriteWholeFile(real, *start) : start.status();
    }
  } else if (appends ||
             (looker != first_lookers_.end() && looker->second <= frame)) {
    status = start_.Keep(real);
    entry.is_kept = status.ok();
  }
  entry.is_written = status.ok();
  folders_.Add(FolderOf(real), FileNameOf(real));
  return status;
}

absl::Status FileView::EndWrite(const std::string& path) {
  const std::lock_guard lock(mutex_);
  const auto& [real, entry] = EntryOf(path);
  return entry.is_kept ? start_.EndWrite(real) : absl::OkStatus();
}

absl::Status FileView::Replace(const std::string& path, size_t frame,
                               const std::function<absl::Status()>& write) {
  absl::Status status = BeginWrite(path, /*appends=*/false, frame);
  if (!status.ok()) return status;
  if (write) status = write();
  status.Update(EndWrite(path));
  return status;
}

void FileView::Conclude(bool succeeded) {
  const std::lock_guard lock(mutex_);
  start_.Conclude(succeeded);
}

}  // namespace tileray
