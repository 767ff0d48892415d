#include "worker/flags.h"

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/strings/str_cat.h"
#include "common/flags/flag_reader.h"
#include "common/system/machine.h"
#include "common/wire/messages.h"

ABSL_FLAG(std::string, listen, "",
          "HOST:PORT or :PORT; port 0 picks a free one (port 7700, on every "
          "address with a key and on loopback without)");
ABSL_FLAG(int, threads, 0, "how many trace (one for each CPU that it may use)");
ABSL_FLAG(std::string, key, "",
          "the cluster's key file (TILERAY_KEY, or ~/.config/tileray/key.pem)");
ABSL_FLAG(uint32_t, memory_mb, 0,
          "decline scenes that need more (all that it may use)");
ABSL_FLAG(int, cache_mb, -1,
          "for chunks of earlier scenes (an eighth of its memory, up to 4000)");
ABSL_FLAG(bool, check, false,
          "serve nothing: exit with 0 if the worker at --listen answers");
ABSL_FLAG(double, idle_seconds, 0,
          "exit after this long with no coordinator (never; 600 over ssh)");
ABSL_FLAG(std::string, attach, "",
          "for ssh: join standard input and output to the worker at this Unix "
          "socket, and start one there if need be");

namespace tileray {
namespace {

constexpr std::array<absl::string_view, 8> kNames = {
    "listen",   "threads",      "key",   "memory_mb",
    "cache_mb", "idle_seconds", "check", "attach"};

std::string Help() {
  return "Usage: tileray-worker [FLAG...]\n\n"
         "Renders tiles for any tileray that has its key, until it is "
         "stopped.\n\n" +
         DescribeFlags(kNames) +
         "  --help, --version\n\n"
         "Examples:\n"
         "  tileray-worker --listen=127.0.0.1:7701 --threads=1 &\n"
         "  tileray room.pov --workers=127.0.0.1:7701\n";
}

absl::StatusOr<WorkerFlags> ReadFlags(std::span<const std::string> arguments) {
  FlagReader reader({kNames.begin(), kNames.end()}, arguments);
  while (std::optional<Argument> argument = reader.Next()) {
    const std::string& name = argument->flag;
    if (name == "help" || name == "h") return WorkerFlags{Help()};
    if (name == "version") {
      return WorkerFlags{"tileray-worker " + DescribeVersion(OwnHello()) +
                         "\n"};
    }
    if (absl::Status status = reader.Set(*argument); !status.ok())
      return status;
  }

  WorkerFlags flags = {.listen = absl::GetFlag(FLAGS_listen),
                       .key_file = absl::GetFlag(FLAGS_key),
                       .threads = absl::GetFlag(FLAGS_threads),
                       .memory_mb = absl::GetFlag(FLAGS_memory_mb),
                       .check = absl::GetFlag(FLAGS_check),
                       .attach = absl::GetFlag(FLAGS_attach),
                       .idle_seconds = absl::GetFlag(FLAGS_idle_seconds)};
  if (!(flags.idle_seconds >= 0))
    return WrongCall("--idle_seconds", "expected 0 or more");
  if (flags.idle_seconds == 0) {
    flags.idle_seconds = flags.attach.empty() ? HUGE_VAL : 600;
  }
  if (absl::GetFlag(FLAGS_cache_mb) >= 0) {
    flags.cache_mb = absl::GetFlag(FLAGS_cache_mb);
  }
  if (flags.threads < 0 || flags.threads > kMaxThreads) {
    return WrongCall("--threads", absl::StrCat("expected 0 to ", kMaxThreads));
  }
  return flags;
}

}  // namespace

absl::StatusOr<WorkerFlags> ParseWorkerFlags(int argc, char** argv) {
  absl::StatusOr<WorkerFlags> flags =
      ReadFlags(std::vector<std::string>(argv + 1, argv + argc));
  if (flags.ok()) return flags;
  return absl::InvalidArgumentError(
      absl::StrCat(flags.status().message(), "; see tileray-worker --help"));
}

}  // namespace tileray
