#include "coordinator/cluster/worker_list.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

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
  std::string whole;
  std::getline(file, whole, '\0');
  if (file.good()) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, " is not plain text: save it as UTF-8, not UTF-16"));
  }
  if (!file.eof()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot read the list of workers ", path, ": ", std::strerror(errno)));
  }
  // Byte order marks, and the no-break spaces of text from a web page.
  whole = absl::StrReplaceAll(
      whole,
      {{"\r\n", "\n"}, {"\r", "\n"}, {"\xEF\xBB\xBF", " "}, {"\xC2\xA0", " "}});
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(whole, '\n')) {
    ++number;
    for (const std::string& entry : Entries(line.substr(0, line.find('#')))) {
      if (const absl::Status added = AddEntry(entry, list); !added.ok()) {
        return absl::InvalidArgumentError(
            absl::StrCat(path, ":", number, ": ", added.message()));
      }
    }
  }
  return absl::OkStatus();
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
