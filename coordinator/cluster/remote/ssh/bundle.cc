#include "coordinator/cluster/remote/ssh/bundle.h"

#include <isa-l/igzip_lib.h>
#include <sys/utsname.h>
#include <xxhash.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/identity/identity.h"
#include "coordinator/cluster/remote/ssh/child.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

constexpr char kLoader[] = "libexec/tileray-worker";
constexpr char kWorker[] = "libexec/tileray-worker.elf";
constexpr char kLibraries[] = "lib/runtime/";

void AddFolder(const fs::path& top, const std::string& folder,
               const std::string& prefix, Bundle::Files& files) {
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(top / folder, error)) {
    const std::string name = file.filename();
    if (name.starts_with(prefix)) files[folder + name] = file;
  }
}

// Adds what this system's loader would load for the files.
absl::Status AddLibraries(Bundle::Files& files) {
  std::vector<std::string> command = {"ldd"};
  for (const auto& [name, file] : files) command.push_back(file);
  const absl::StatusOr<std::unique_ptr<Child>> ldd = Child::Start(command);
  if (!ldd.ok()) return ldd.status();
  std::string listing;
  std::array<char, 1 << 14> buffer;
  for (ssize_t size = 0;
       (size = TEMP_FAILURE_RETRY(
            read((*ldd)->socket().get(), buffer.data(), buffer.size()))) > 0;) {
    listing.append(buffer.data(), size);
  }

  // "\tNAME => PATH (0xADDRESS)", or no name for the loader.
  for (absl::string_view line : absl::StrSplit(listing, '\n')) {
    if (!absl::ConsumePrefix(&line, "\t")) continue;
    const auto [name, path] =
        std::pair<std::string, std::string>(absl::StrSplit(
            line.substr(0, line.rfind(" (0x")), absl::MaxSplits(" => ", 1)));
    if (fs::path(name).filename().native().starts_with("ld-linux")) {
      files[kLoader] = name;
    } else if (path == "not found") {
      return absl::NotFoundError("the worker lacks its library " + name);
    } else if (!path.empty()) {
      files[kLibraries + name] = path;
    }
  }
  if (files.contains(kLoader)) return absl::OkStatus();
  return absl::NotFoundError("cannot list the worker's libraries: " +
                             (*ldd)->LastWords());
}

fs::path FolderOfOtherCpus() {
  const char* data = std::getenv("XDG_DATA_HOME");
  if (data != nullptr && *data != '\0') return fs::path(data) / "tileray";
  const char* home = std::getenv("HOME");
  return fs::path(home == nullptr ? "/" : home) / ".local/share/tileray";
}

absl::StatusOr<Bundle::Files> FindFiles(const std::string& cpu) {
  std::error_code error;
  fs::path top =
      fs::read_symlink("/proc/self/exe", error).parent_path().parent_path();
  if (utsname own; uname(&own) == 0 && cpu != own.machine) {
    const std::string tarball =
        absl::StrCat("tileray-", TilerayVersion(), "-linux-", cpu);
    top = FolderOfOtherCpus() / tarball;
    if (!fs::exists(top / kWorker, error)) {
      return absl::NotFoundError(absl::StrCat(
          "its CPU is ", cpu, ": unpack ", tarball, ".tar.gz in ",
          FolderOfOtherCpus().native(),
          " on this machine (docs/install.md says how to build it)"));
    }
  }

  Bundle::Files files;
  AddFolder(top, "lib/tileray/", "tracer-", files);
  if (fs::exists(top / kWorker, error)) {
    for (const char* name : {kLoader, kWorker}) files[name] = top / name;
    AddFolder(top, kLibraries, "", files);
  } else {
    files[kWorker] = top / "bin/tileray-worker";
    if (absl::Status added = AddLibraries(files); !added.ok()) return added;
  }
  return files;
}

}  // namespace

absl::StatusOr<const Bundle*> Bundle::For(const std::string& cpu) {
  static std::mutex mutex;
  static auto& bundles = *new std::map<std::string, std::unique_ptr<Bundle>>;
  const std::lock_guard lock(mutex);
  std::unique_ptr<Bundle>& known = bundles[cpu];
  if (!known) {
    const absl::StatusOr<Files> files = FindFiles(cpu);
    if (!files.ok()) return files.status();
    auto bundle = std::make_unique<Bundle>();
    if (absl::Status read = bundle->Read(*files); !read.ok()) return read;
    known = std::move(bundle);
  }
  return known.get();
}

absl::Status Bundle::Read(const Files& files) {
  plain_.reserve(64 << 20);
  for (const auto& [name, path] : files) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    const size_t size = file ? static_cast<size_t>(file.tellg()) : 0;
    plain_.resize(plain_.size() + size);
    if (!file.seekg(0).read(plain_.data() + plain_.size() - size, size)) {
      return absl::NotFoundError(
          absl::StrCat("cannot read ", path.native(), ": ", ReasonOf(errno)));
    }
    absl::StrAppend(&index_, name, ":", size, " ");
  }
  const uint64_t hash = XXH3_64bits_withSeed(
      plain_.data(), plain_.size(), XXH3_64bits(index_.data(), index_.size()));
  name_ = absl::StrCat(absl::Hex(hash, absl::kZeroPad16));
  return absl::OkStatus();
}

const std::string& Bundle::gzipped() const {
  std::call_once(compressed_, [this] {
    // More than stored blocks would take.
    gzipped_.resize(plain_.size() + plain_.size() / 1000 + 1000);
    std::vector<uint8_t> memory(ISAL_DEF_LVL2_DEFAULT);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->gzip_flag = IGZIP_GZIP;
    stream->end_of_stream = 1;
    stream->level = 2;
    stream->level_buf = memory.data();
    stream->level_buf_size = memory.size();
    stream->next_in =
        reinterpret_cast<uint8_t*>(const_cast<char*>(plain_.data()));
    stream->avail_in = plain_.size();
    stream->next_out = reinterpret_cast<uint8_t*>(gzipped_.data());
    stream->avail_out = gzipped_.size();
    isal_deflate_stateless(stream.get());
    gzipped_.resize(stream->total_out);
    gzipped_.shrink_to_fit();
  });
  return gzipped_;
}

}  // namespace tileray
