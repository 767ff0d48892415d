#include "coordinator/cluster/worker_list.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace tileray {
namespace {

std::vector<std::string> Entries(absl::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(", \t\r\n"), absl::SkipEmpty());
}

absl::Status AddEntry(const std::string& entry, WorkerList& list) {
  if (entry == "local") {
    list.local = true;
    return absl::OkStatus();
  }
  absl::StatusOr<HostPort> host = ParseHostPort(entry);
  if (!host.ok()) return host.status();
  if (host->port == 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", entry, "' has port 0, where no worker can be"));
  }
  list.hosts.push_back(*std::move(host));
  return absl::OkStatus();
}

absl::Status AddFile(const std::string& path, WorkerList& list) {
  list.has_files = true;
  std::ifstream file(path);
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    const absl::string_view text = absl::StripPrefix(line, "\xEF\xBB\xBF");
    if (absl::StrContains(text, '\0')) {
      return absl::InvalidArgumentError(absl::StrCat(
          path, " is not plain text: save it as UTF-8, not UTF-16"));
    }
    for (const std::string& entry : Entries(text.substr(0, text.find('#')))) {
      if (const absl::Status added = AddEntry(entry, list); !added.ok()) {
        return absl::InvalidArgumentError(
            absl::StrCat(path, ":", number, ": ", added.message()));
      }
    }
  }
  if (file.eof()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "cannot read the list of workers ", path, ": ", std::strerror(errno)));
}

}  // namespace

absl::StatusOr<WorkerList> ParseWorkerList(const std::string& text) {
  WorkerList list;
  for (const absl::string_view item : absl::StrSplit(text, ',')) {
    // A file's name runs to the next comma, so that it may hold spaces.
    const size_t at = std::min(item.find('@'), item.size());
    for (const std::string& entry : Entries(item.substr(0, at))) {
      if (absl::Status added = AddEntry(entry, list); !added.ok()) return added;
    }
    if (at == item.size()) continue;
    const std::string path(absl::StripAsciiWhitespace(item.substr(at + 1)));
    if (absl::Status added = AddFile(path, list); !added.ok()) return added;
  }
  if (!list.HasRemote()) list.local = true;
  return list;
}

}  // namespace tileray
