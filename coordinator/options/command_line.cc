#include "coordinator/options/command_line.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "coordinator/models/read_model.h"
#include "coordinator/models/showcase.h"
#include "coordinator/options/cluster_commands.h"
#include "coordinator/options/file_rights.h"
#include "coordinator/options/flags.h"
#include "coordinator/options/ini_reader.h"
#include "coordinator/options/numeric_order.h"
#include "coordinator/options/peek_command.h"
#include "coordinator/options/picture_size.h"
#include "coordinator/options/standard_input.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;
using Arguments = std::span<const std::string>;

constexpr char kOwnHelp[] =
    R"(tileray renders POV-Ray scenes, on this machine or on a cluster.

Usage:
  tileray SCENE... [SIZE] [FLAGS]           .pov or .ini files, or - for a pipe
  tileray MODEL [SIZE] [FLAGS]              .obj, .stl, .ply, .gltf or .glb
  tileray povray SWITCHES...                POV-Ray's command line
  tileray peek PICTURE [-o FILE]            what its render has finished so far
  tileray status [--workers=LIST]           workers and jobs; --format=json too
  tileray cancel [JOB] [--workers=LIST]     stop a job on shared workers
  tileray keygen [--key=FILE]               make the cluster's key
  tileray completions bash|zsh              print a script for the shell

SIZE is WIDTH HEIGHT or WIDTHxHEIGHT, 800 by 600 unless given. WIDTH or xHEIGHT
alone keeps the shape of the INI file's picture, or else of the camera.

Examples:
  tileray room.pov                          writes room.ppm beside it
  tileray room.pov 1920x1080 --antialias -o room.png
  tileray room.pov --watch                  and again whenever it is saved
  tileray room.pov --workers=ssh://node1,ssh://me@node2,local --view
  tileray spin.pov --frames=100 --output=spin.mp4
  tileray spin.pov --frames=100 --subset=3,7,11 -o spin_%04d.png
  tileray frames/*.ini

An interrupted render carries on when the same command is run again.

Flags:
)";

constexpr char kPovRayHelp[] =
    R"(tileray, standing in for POV-Ray 3.7.

Usage: povray [SWITCH | Option=value | FILE.ini[section] | SCENE.pov]...

Examples:
  povray +Iroom.pov +W1920 +H1080 +A0.3 +Oroom.png
  povray spin.ini +KFF100

It takes the switches and INI options of POV-Ray's manual. Those for the window
and for POV-Ray's own tuning do nothing, and shell-out commands are refused.
)";

constexpr char kEnvironmentHelp[] = R"(
Environment, for the flags of the same names in `tileray --help`:
  TILERAY_WORKERS  TILERAY_KEY  TILERAY_THREADS  TILERAY_TILE  TILERAY_WAIT
  TILERAY_REPORT  TILERAY_TILE_MAP  TILERAY_VIEW  TILERAY_VIEW_PORT
  TILERAY_PRIORITY
The name that shared workers know you by, in place of your login:
  TILERAY_USER
For ssh:// workers, the command that stands for ssh, and tileray-worker's flags:
  TILERAY_SSH  TILERAY_WORKER_FLAGS
)";

bool IsNamedPovRay(const std::string& program) {
  return absl::StartsWith(fs::path(program).filename().string(), "povray");
}

bool HasAny(Arguments arguments, std::initializer_list<const char*> words) {
  return std::ranges::find_first_of(arguments, words) != arguments.end();
}

bool IsMovie(const std::string& name) {
  const std::string extension =
      absl::AsciiStrToLower(fs::path(name).extension().string());
  return HasAny({&extension, 1}, {".mp4", ".mkv", ".mov", ".webm", ".gif"});
}

absl::Status ReadPovRayArguments(Arguments arguments, RunOptions& run) {
  absl::Status status = ReadFlags({}, run).status();
  RenderOptions& options = run.renders.emplace_back();
  options.streams.verbose = true;
  status.Update(ApplyDefaultIniFile(options));
  for (const std::string& argument : arguments) {
    if (status.ok()) status = ApplyPovRayArgument(argument, options);
  }
  if (options.threads != 0) run.farm.threads = options.threads;
  if (status.ok() && options.parse.scene_path.empty()) {
    return absl::InvalidArgumentError("no scene was named, as by +Iscene.pov");
  }
  return status;
}

absl::StatusOr<RenderOptions> OptionsOfFile(const std::string& name,
                                            const GivenSize& size,
                                            const Flags& flags,
                                            const IniListener& on_ini_file) {
  RenderOptions options = {.on_ini_file = on_ini_file};
  options.parse.default_max_trace_level = 6;
  options.has_file_gamma = true;  // sRGB, whatever the version and the format.
  if (absl::EndsWithIgnoreCase(name, ".ini") || absl::EndsWith(name, "]")) {
    if (absl::Status status = ApplyIniFileInItsFolder(name, options);
        !status.ok()) {
      return status;
    }
    options.streams.verbose = false;
    if (options.parse.scene_path.empty()) {
      return absl::InvalidArgumentError(name + ": has no Input_File_Name");
    }
  } else {
    options.parse.scene_path = name;
    options.format.type = FileType::kPpm;
    if (IsModelFile(name)) {
      options.parse.scene_text = ShowcaseScene(StandsOnZ(name));
      options.parse.shows_model = true;
      options.animation.cyclic = true;
    }
  }
  absl::Status status = ApplySize(size, options);
  if (status.ok()) status = ApplyFlags(flags, options);
  if (!status.ok()) return status;
  return options;
}

// Programs such as ASE turn alpha on in every INI file that they write, so only
// the flag is refused.
absl::Status FitAlphaToMovie(const RenderOptions& of_flags, RunOptions& run) {
  if (!absl::EndsWithIgnoreCase(run.movie, ".mp4")) return absl::OkStatus();
  if (of_flags.format.alpha) {
    return absl::InvalidArgumentError(
        "--alpha: an .mp4 file cannot hold it; .webm, .mov and .mkv can");
  }
  for (RenderOptions& options : run.renders) options.format.alpha = false;
  return absl::OkStatus();
}

absl::Status ReadOwnArguments(Arguments arguments,
                              const IniListener& on_ini_file, RunOptions& run) {
  absl::StatusOr<Flags> flags = ReadFlags(arguments, run);
  if (!flags.ok()) return flags.status();
  std::vector<std::string>& names = flags->other_arguments;
  if (names.empty()) return absl::InvalidArgumentError("no scene was named");
  if (IsClusterCommand(names[0])) return ReadClusterCommand(*flags, run);
  if (run.force) {
    return absl::InvalidArgumentError(
        "--force: only `tileray cancel` takes it");
  }
  if (names[0] == "peek") {
    run.action = RunOptions::Action::kPeek;
    const absl::StatusOr<PeekOptions> peek = ReadPeekCommand(*flags);
    run.peek = peek.value_or(PeekOptions());
    return peek.status();
  }
  if (names[0] == "completions") {
    run.action = RunOptions::Action::kCompletions;
    run.shell = absl::StrJoin(names.begin() + 1, names.end(), " ");
    return RefuseOtherFlags(*flags, {});
  }
  const absl::StatusOr<GivenSize> size = TakeSize(names);
  if (!size.ok()) return size.status();
  if (names.empty()) return absl::InvalidArgumentError("no scene was named");
  if (run.watch && HasAny(names, {kStandardInput})) {
    return absl::InvalidArgumentError(
        "--watch: standard input cannot be read again; save it as a file");
  }
  PutInNumericOrder(names);

  for (auto& [name, value] : flags->given) {
    if (name != "output") continue;
    run.movie = IsMovie(value) ? value : "";
    if (!run.movie.empty()) value = run.movie + ".frames/frame.png";
  }
  if (!run.movie.empty()) flags->given.emplace_back("format", "png");
  for (const std::string& name : names) {
    absl::StatusOr<RenderOptions> options =
        OptionsOfFile(name, *size, *flags, on_ini_file);
    if (!options.ok()) return options.status();
    run.renders.push_back(*std::move(options));
  }
  run.number_outputs =
      !run.movie.empty() ||
      (names.size() > 1 && run.renders[0].output_has_extension);
  RenderOptions of_flags;
  absl::Status status = ApplyFlags(*flags, of_flags);
  if (names.size() > 1) run.sequence = of_flags.animation;
  if (status.ok()) status = FitAlphaToMovie(of_flags, run);
  return status;
}

}  // namespace

bool IsPovRayCall(Arguments arguments) {
  return IsNamedPovRay(arguments[0]) ||
         (arguments.size() > 1 && arguments[1] == "povray");
}

absl::StatusOr<RunOptions> ParseCommandLine(Arguments arguments,
                                            const IniListener& on_ini_file) {
  RunOptions run;
  run.as_povray = IsPovRayCall(arguments);
  const bool subcommand = run.as_povray && !IsNamedPovRay(arguments[0]);
  arguments = arguments.subspan(subcommand ? 2 : 1);
  absl::Status status;
  if (HasAny(arguments, {"--help", "-help", "-h", "-H", "-?", "+?"})) {
    run.action = RunOptions::Action::kHelp;
  } else if (HasAny(arguments, {"--version", "-version"})) {
    run.action = RunOptions::Action::kVersion;
  } else {
    status = run.as_povray ? ReadPovRayArguments(arguments, run)
                           : ReadOwnArguments(arguments, on_ini_file, run);
  }
  if (status.ok()) status = ReadStandardInput(run.renders);
  for (RenderOptions& options : run.renders) {
    if (status.ok()) status = GrantFileRights(run, options);
  }
  if (!status.ok()) return status;
  return run;
}

std::string HelpText(bool as_povray) {
  return absl::StrCat(as_povray ? kPovRayHelp : kOwnHelp + DescribeFlags(),
                      kEnvironmentHelp);
}

}  // namespace tileray
