#include "coordinator/cluster/worker_list.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace tileray {
namespace {

std::vector<std::string> Entries(absl::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(", \t\r\n"), absl::SkipEmpty());
}

constexpr absl::string_view kSshScheme = "ssh://";

// ssh's config may put a name into a ProxyCommand, which a shell runs.
bool IsPlainName(absl::string_view name, absl::string_view punctuation) {
  return !name.empty() && name.front() != '-' &&
         std::ranges::all_of(name, [&](char c) {
           return absl::ascii_isalnum(c) || absl::StrContains(punctuation, c);
         });
}

absl::Status AddSshEntry(const std::string& entry, WorkerList& list) {
  absl::string_view text = absl::StripSuffix(
      absl::string_view(entry).substr(kSshScheme.size()), "/");
  SshHost host;
  bool sound = true;
  if (const size_t at = text.rfind('@'); at != absl::string_view::npos) {
    host.user = std::string(text.substr(0, at));
    sound = IsPlainName(host.user, ".-_@+");
    text.remove_prefix(at + 1);
  }
  if (const size_t colon = text.rfind(':');
      colon != absl::string_view::npos &&
      (text.find(':') == colon || text[colon - 1] == ']')) {
    uint32_t port = 0;
    sound &= absl::SimpleAtoi(text.substr(colon + 1), &port) && port > 0 &&
             port <= UINT16_MAX;
    host.port = port;
    text = text.substr(0, colon);
  }
  if (absl::EndsWith(text, "]") && absl::ConsumePrefix(&text, "[")) {
    text.remove_suffix(1);
  }
  host.host = std::string(text);
  if (!sound || !IsPlainName(host.host, ".-_+:%")) {
    return absl::InvalidArgumentError(
        absl::StrCat("expected ssh://[USER@]HOST[:PORT], found '",
                     absl::CHexEscape(entry), "'"));
  }
  if (std::ranges::count(list.ssh_hosts, host) == 0) {
    list.ssh_hosts.push_back(std::move(host));
  }
  return absl::OkStatus();
}

absl::Status AddEntry(const std::string& entry, WorkerList& list) {
  if (entry == "local") {
    list.local = true;
    return absl::OkStatus();
  }
  if (absl::StartsWithIgnoreCase(entry, kSshScheme))
    return AddSshEntry(entry, list);
  if (entry.front() != '@' && absl::StrContains(entry, '@')) {
    return absl::InvalidArgumentError(absl::StrCat(
        "to log in as a user, write ssh://", absl::CHexEscape(entry)));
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

// Where a word begins with '@', or else the end.
size_t StartOfFile(absl::string_view item) {
  size_t at = item.find('@');
  while (at != absl::string_view::npos && at > 0 &&
         !absl::ascii_isspace(item[at - 1])) {
    at = item.find('@', at + 1);
  }
  return std::min(at, item.size());
}

}  // namespace

std::string SshHost::ToString() const {
  return absl::StrCat(
      kSshScheme, user, user.empty() ? "" : "@",
      absl::StrContains(host, ':') ? absl::StrCat("[", host, "]") : host,
      port == 0 ? "" : absl::StrCat(":", port));
}

absl::StatusOr<WorkerList> ParseWorkerList(const std::string& text) {
  WorkerList list;
  for (const absl::string_view item : absl::StrSplit(text, ',')) {
    // A file's name runs to the next comma, so that it may hold spaces.
    const size_t at = StartOfFile(item);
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
