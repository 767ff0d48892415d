#include "coordinator/run/session.h"

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/system/machine.h"
#include "coordinator/run/alarm.h"

namespace tileray {
namespace {

constexpr int kWrongCall = 2;
constexpr int kPovRayInterrupted = 2;

}  // namespace

int RefuseCall(const absl::Status& status, bool as_povray) {
  Console({}, false).Say(
      Stream::kFatal,
      absl::StrCat("tileray: ", status.message(), "\nSee `tileray ",
                   as_povray ? "povray " : "", "--help`."));
  return as_povray ? EXIT_FAILURE : kWrongCall;
}

int ThreadsOf(const RunOptions& options) {
  return options.farm.threads != 0 ? options.farm.threads
                                   : DefaultThreadCount();
}

Session::Session(const RunOptions& options, bool results_to_stdout)
    : options_(options),
      console_(options.renders.front().streams, results_to_stdout,
               [this](Stream stream, std::string_view text) {
                 if (view_) view_->AddMessage(stream, text);
               }) {
  if (options.view) view_.emplace(ThreadsOf(options), options.watch);
}

std::optional<int> Session::Start() {
  FarmOptions farm_options = options_.farm;
  farm_options.notify = [this](const std::string& line) {
    console_.Say(Stream::kWarning, "tileray: " + line);
  };
  farm_options.scene_name =
      std::filesystem::path(options_.renders[0].parse.scene_path).filename();
  farm_options.progress = [this] {
    return progress_.State(SteadySeconds()).FractionDone();
  };
  farm_options.on_cancel = [this](const std::string& who) {
    console_.Say(Stream::kFatal, "tileray: cancelled by " + who);
    cancelled_ = true;
    RingAlarm();
  };
  absl::StatusOr<std::unique_ptr<Farm>> farm = Farm::Start(farm_options);
  if (absl::IsInvalidArgument(farm.status())) {
    return RefuseCall(farm.status(), options_.as_povray);
  }
  if (!Succeeded(farm.status())) return EXIT_FAILURE;
  farm_ = *std::move(farm);
  if (!Succeeded(console_.OpenFiles()) || !Succeeded(StartView())) {
    return EXIT_FAILURE;
  }
  CatchInterruptions();
  return std::nullopt;
}

absl::Status Session::StartView() {
  if (!view_) return absl::OkStatus();
  absl::StatusOr<std::unique_ptr<ViewServer>> server =
      ViewServer::Start(options_.view_port, *view_, *farm_, progress_);
  if (!server.ok()) return server.status();
  server_ = *std::move(server);
  console_.SayPrivately("live view at " + server_->Address());
  return absl::OkStatus();
}

bool Session::Succeeded(const absl::Status& status) {
  if (!status.ok()) {
    console_.Say(Stream::kFatal, absl::StrCat("tileray: ", status.message()));
  }
  return status.ok();
}

void Session::ShowProgress() {
  console_.ShowProgress(progress_.State(SteadySeconds()));
}

void Session::ExitIfStopped(const std::function<void()>& suspend) {
  if (cancelled_) {
    suspend();
    Exit(EXIT_FAILURE);
  }
  if (Interruption() == 0) return;
  if (view_) view_->DropRender();
  const std::string parsing = progress_.State(SteadySeconds()).parsing;
  console_.Say(Stream::kFatal,
               absl::StrCat("tileray: interrupted",
                            parsing.empty() ? "" : " while parsing ", parsing));
  suspend();
  if (options_.as_povray) Exit(kPovRayInterrupted);
  // A shell stops its own loop only for a program that died of the signal.
  StopCatchingInterruptions();
  if (server_ != nullptr) server_->End();
  std::raise(Interruption());
  std::_Exit(128 + Interruption());
}

void Session::Exit(int status) {
  if (server_ != nullptr) server_->End();
  std::_Exit(status);
}

}  // namespace tileray
