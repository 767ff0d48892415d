// tileray: renders POV-Ray scenes, on its own cores or on a cluster.

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "common/identity/identity.h"
#include "common/system/machine.h"
#include "common/system/thread.h"
#include "common/terminal/terminal.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/options/command_line.h"
#include "coordinator/options/completions.h"
#include "coordinator/output/peek.h"
#include "coordinator/output/workspace.h"
#include "coordinator/run/run.h"
#include "coordinator/run/session.h"
#include "coordinator/run/watch.h"

namespace tileray {
namespace {

int Fail(const absl::Status& status) {
  if (absl::IsInvalidArgument(status)) return RefuseCall(status, false);
  absl::FPrintF(stderr, "tileray: %s\n",
                WithoutControls(std::string(status.message())));
  return EXIT_FAILURE;
}

int ShowStatus(const RunOptions& options) {
  const absl::StatusOr<ClusterStatus> cluster =
      QueryClusterStatus(options.farm);
  if (!cluster.ok()) return Fail(cluster.status());
  absl::PrintF("%s", options.status_as_json ? cluster->json
                                            : WithoutControls(cluster->table));
  return cluster->all_usable ? EXIT_SUCCESS : EXIT_FAILURE;
}

int Cancel(const RunOptions& options) {
  const absl::StatusOr<std::string> line =
      CancelClusterJob(options.farm, options.job_to_cancel, options.force);
  if (!line.ok()) return Fail(line.status());
  absl::PrintF("%s\n", *line);
  return EXIT_SUCCESS;
}

int MakeKey(const FarmOptions& options) {
  const absl::StatusOr<std::string> path = GenerateClusterKey(options.key_file);
  if (!path.ok()) return Fail(path.status());
  absl::PrintF("wrote %s\nCopy it to the same place on each machine.\n",
               WithoutControls(*path));
  return EXIT_SUCCESS;
}

int WritePictureSoFar(const PeekOptions& options) {
  const absl::StatusOr<std::string> line = Peek(options, DefaultThreadCount());
  if (!line.ok()) return Fail(line.status());
  absl::FPrintF(IsReplaceable(options.output) ? stdout : stderr, "%s\n",
                WithoutControls(*line));
  return EXIT_SUCCESS;
}

int ShowCompletions(const std::string& shell) {
  const absl::StatusOr<std::string> script = CompletionScript(shell);
  if (!script.ok()) return Fail(script.status());
  absl::PrintF("%s", *script);
  return EXIT_SUCCESS;
}

int Main(const std::vector<std::string>& arguments) {
  ReserveStandardStreams();
  LimitThreadOverheads();
  // A closed pipe or a limit on file sizes should be an error with a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  absl::StatusOr<RunOptions> options = ParseCommandLine(arguments);
  if (!options.ok())
    return RefuseCall(options.status(), IsPovRayCall(arguments));
  switch (options->action) {
    case RunOptions::Action::kRender:
    case RunOptions::Action::kCheck:
      if (options->watch) return WatchAndExit(*options, arguments);
      return RenderAndExit(*std::move(options));
    case RunOptions::Action::kPeek:
      return WritePictureSoFar(options->peek);
    case RunOptions::Action::kStatus:
      return ShowStatus(*options);
    case RunOptions::Action::kCancel:
      return Cancel(*options);
    case RunOptions::Action::kKeygen:
      return MakeKey(options->farm);
    case RunOptions::Action::kCompletions:
      return ShowCompletions(options->shell);
    case RunOptions::Action::kHelp:
      absl::PrintF("%s", HelpText(options->as_povray));
      return EXIT_SUCCESS;
    case RunOptions::Action::kVersion:
      absl::PrintF("tileray %s%s\n", TilerayVersion(),
                   options->as_povray ? ", standing in for POV-Ray 3.7" : "");
      return EXIT_SUCCESS;
  }
}

}  // namespace
}  // namespace tileray

int main(int argc, char** argv) { return tileray::Main({argv, argv + argc}); }
