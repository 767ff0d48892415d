#include "worker/session.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/wire/messages.h"
#include "common/wire/packed_tile.h"
#include "common/wire/validation.h"
#include "worker/log.h"

namespace tileray {
namespace {

constexpr size_t kMaxOpenFrames = 256;
constexpr int kMaxPasses = 4096;

size_t MaxWaitingAttempts(int threads) { return 64 + 16 * threads; }

absl::Status Breach(const char* what) {
  return absl::InvalidArgumentError(what);
}

}  // namespace

void Session::OnOpened(std::shared_ptr<Stream> stream) {
  const std::lock_guard lock(mutex_);
  stream_ = std::move(stream);
  proto::Report report;
  *report.mutable_hello() = resources_.hello;
  report.mutable_hello()->set_ticket(ticket_);
  Send(std::move(report));
}

void Session::OnMessage(Incoming& message) {
  proto::Commands commands;
  absl::Status status;
  if (!message.ParseInto(commands)) status = Breach("a message is malformed");
  const std::lock_guard lock(mutex_);
  for (proto::Command& command : *commands.mutable_commands()) {
    if (status.ok() && !ended_) status = Obey(command);
  }
  if (!status.ok()) Refuse(status);
}

void Session::OnClosed(const absl::Status& status) {
  const std::lock_guard lock(mutex_);
  End(status);
}

void Session::OnResult(TaskResult result) {
  proto::Report report;
  proto::Result& sent = *report.mutable_result();
  sent.set_attempt(result.attempt);
  if (packs_tiles_ && result.row_bytes != 0) {
    sent.set_row_bytes(result.row_bytes);
    result.bytes = PackTile(std::move(result.bytes), result.row_bytes);
  }
  sent.set_data(std::move(result.bytes));
  sent.set_seconds(result.seconds);
  sent.set_rays(result.rays);
  ++results_;
  Send(std::move(report));
}

void Session::OnPrepared(uint64_t frame, const absl::Status& status) {
  const std::lock_guard lock(mutex_);
  const auto found = frames_.find(frame);
  if (found == frames_.end()) return;
  if (status.ok()) {
    SendPrepared(frame, status);
  } else {
    Decline(*found->second, status);
  }
}

void Session::OnLoaded(const FrameLoader& frame, const std::string& news) {
  const std::lock_guard lock(mutex_);
  if (IsOpen(frame)) LogFrame(frame, news);
}

void Session::OnFailed(const FrameLoader& frame, const absl::Status& why) {
  const std::lock_guard lock(mutex_);
  if (!IsOpen(frame)) return;
  if (absl::IsDataLoss(why)) {
    Refuse(why);
  } else {
    Decline(frame, why);
  }
}

void Session::Describe(proto::Description& description,
                       const proto::CancelRequest* cancel) {
  const std::lock_guard lock(mutex_);
  if (ended_ || !requester_) return;
  for (const auto& [id, frame] : frames_) {
    proto::Description::Frame& described = *description.add_frames();
    described.set_user(requester_->user());
    described.set_width(frame->settings().width);
    described.set_height(frame->settings().height);
    described.set_loading(!frame->has_scene());
  }
  proto::Description::Job& render = *description.add_jobs();
  *render.mutable_requester() = *requester_;
  render.set_progress(progress_);
  render.set_share(static_cast<float>(resources_.pool.StandingOf(this).used));
  if (cancel == nullptr || cancel->id() != requester_->id()) return;

  render.set_cancelled(true);
  proto::Report report;
  *report.mutable_cancelled_by() = Bounded(cancel->by());
  Log(absl::StrCat(caller_, ": cancelled by ",
                   UserAtMachine(report.cancelled_by())));
  Send(std::move(report));
  End(absl::OkStatus());
}

proto::Requester Session::requester() {
  const std::lock_guard lock(mutex_);
  return requester_.value_or(proto::Requester());
}

bool Session::HasEnded() {
  const std::lock_guard lock(mutex_);
  return ended_;
}

void Session::SendHeartbeat(const std::optional<proto::Crowding>& crowding) {
  proto::Reports reports;
  if (crowding) *reports.add_reports()->mutable_crowding() = *crowding;
  const std::lock_guard lock(mutex_);
  if (stream_) stream_->Send(Serialize(reports));
}

void Session::SayGoodbye() {
  const std::lock_guard lock(mutex_);
  if (!stream_) return;
  proto::Report report;
  report.set_goodbye(true);
  Send(std::move(report));
  End(absl::OkStatus());
}

void Session::SayCrashing(uint64_t attempt) {
  proto::Report report;
  report.set_crashing(attempt);
  Send(std::move(report));
}

absl::Status Session::Obey(proto::Command& command) {
  if (std::exchange(greeted_, true) == command.has_hello()) {
    return Breach("a stream must begin with a hello, and have only one");
  }
  switch (command.kind_case()) {
    case proto::Command::kHello:
      return Greet(command.hello());
    case proto::Command::kPing: {
      progress_ =
          command.progress() > 0 ? std::min(command.progress(), 1.0F) : 0;
      proto::Report report;
      report.set_pong(command.ping());
      Send(std::move(report));
      return absl::OkStatus();
    }
    case proto::Command::kPackTiles:
      packs_tiles_ = command.pack_tiles();
      return absl::OkStatus();
    case proto::Command::kOpenFrame:
      return Open(command.frame(), command.open_frame());
    case proto::Command::kCancelAttempt:
      resources_.pool.CancelAttempt(this, command.cancel_attempt());
      return absl::OkStatus();
    default:
      break;
  }

  const auto found = frames_.find(command.frame());
  if (found == frames_.end()) return absl::OkStatus();  // It was declined.
  FrameLoader& frame = *found->second;
  switch (command.kind_case()) {
    case proto::Command::kManifest:
      return frame.TakeManifest(std::move(*command.mutable_manifest()));
    case proto::Command::kTransfer:
      return frame.TakeTransfer(std::move(*command.mutable_transfer()), peers_);
    case proto::Command::kAttempt:
      return TakeAttempt(frame, command.attempt());
    case proto::Command::kCloseFrame:
      Close(frame.id());
      return absl::OkStatus();
    default:
      return Breach("a command is of an unknown kind");
  }
}

absl::Status Session::Greet(const proto::Hello& hello) {
  const proto::Requester requester = Bounded(hello.requester());
  caller_ = absl::StrCat(requester.scene(), " of ", UserAtMachine(requester),
                         " (", caller_, ")");
  absl::Status status = CheckCompatible(hello, resources_.hello);
  if (!status.ok()) return status;
  requester_ = requester;
  resources_.pool.Admit(shared_from_this(), requester.user(),
                        static_cast<Priority>(requester.priority()));
  return absl::OkStatus();
}

absl::Status Session::Open(uint64_t id, const proto::OpenFrame& command) {
  if (frames_.contains(id)) return Breach("a frame is opened twice");
  if (command.settings().size() != sizeof(RenderSettings) ||
      command.pass_units().size() > kMaxPasses) {
    return Breach("a frame's settings are malformed");
  }
  FrameLoader::Terms terms = {
      .id = id,
      .pass_units = {command.pass_units().begin(), command.pass_units().end()},
      .ticket = ticket_};
  std::memcpy(&terms.settings, command.settings().data(),
              sizeof(RenderSettings));
  const auto frame = std::make_shared<FrameLoader>(std::move(terms), resources_,
                                                   shared_from_this());
  had_frames_ = true;

  absl::Status status = ValidateSettings(frame->settings());
  if (frames_.size() >= kMaxOpenFrames) {
    status.Update(absl::ResourceExhaustedError("it has too many frames open"));
  }
  frames_[id] = frame;
  if (status.ok()) {
    resources_.pool.OpenFrame(this, id, frame->settings());
  } else {
    Decline(*frame, status);
  }
  return absl::OkStatus();
}

absl::Status Session::TakeAttempt(const FrameLoader& frame,
                                  const proto::Attempt& attempt) {
  const Task task = TaskOf(attempt);
  const std::vector<uint32_t>& units = frame.pass_units();
  if (task.IsTile()
          ? task.pass != units.size()
          : task.pass >= units.size() || task.unit >= units[task.pass]) {
    return Breach("a task is not one of its pass");
  }
  if (task.slice.begin >= task.slice.end || task.slice.end > Slice::kWhole) {
    return Breach("a slice is not within its unit");
  }
  if (task.IsTile()) {
    absl::Status status = ValidateTile(task.tile, frame.settings());
    if (!status.ok()) return status;
  }
  TracerPool& pool = resources_.pool;
  if (pool.WaitingAttempts(this) >= MaxWaitingAttempts(pool.threads())) {
    return Breach("too many tasks are waiting");
  }
  pool.AddAttempt(this, frame.id(), attempt.id(), task);
  return absl::OkStatus();
}

bool Session::IsOpen(const FrameLoader& frame) const {
  const auto found = frames_.find(frame.id());
  return found != frames_.end() && found->second.get() == &frame;
}

void Session::Decline(const FrameLoader& frame, const absl::Status& why) {
  LogFrame(frame, absl::StrCat("declined: ", why.message()));
  const FrameId id = frame.id();
  Close(id);
  SendPrepared(id, why);
}

void Session::Close(FrameId frame) {
  frames_.extract(frame).mapped()->Close();
  resources_.pool.CloseFrame(this, frame);
}

void Session::Refuse(const absl::Status& breach) {
  Log(absl::StrCat("refused ", caller_, ": ", breach.message()));
  End(breach);
}

void Session::End(const absl::Status& status) {
  if (std::exchange(ended_, true)) return;
  for (const auto& [id, frame] : std::exchange(frames_, {})) {
    frame->Close();
    LogFrame(*frame, "dropped");
  }
  resources_.cache.Revoke(ticket_);
  peers_.CloseAll();
  resources_.pool.Dismiss(this);
  stream_->Close(status);
  if (had_frames_) {
    Log(absl::StrCat(caller_, " has gone, after ", results_.load(),
                     " results"));
  }
}

void Session::Send(proto::Report report) {
  proto::Reports reports;
  *reports.add_reports() = std::move(report);
  stream_->Send(Serialize(reports));
}

void Session::SendPrepared(uint64_t frame, const absl::Status& status) {
  proto::Report report;
  report.set_frame(frame);
  report.mutable_prepared()->set_code(status.raw_code());
  report.mutable_prepared()->set_message(std::string(status.message()));
  Send(std::move(report));
}

void Session::LogFrame(const FrameLoader& frame,
                       const std::string& news) const {
  Log(absl::StrCat(caller_, " frame ", frame.id(), " (", frame.settings().width,
                   "x", frame.settings().height, "): ", news));
}

}  // namespace tileray
