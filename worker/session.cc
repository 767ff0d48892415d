#include "worker/session.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/wire/messages.h"
#include "common/wire/scene_assembler.h"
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

struct Session::FrameState {
  enum class Stage { kOpened, kOnALoader, kFetching, kLoaded };

  uint64_t id = 0;
  RenderSettings settings;
  std::vector<uint32_t> pass_units;
  std::optional<MemoryBudget::Claim> memory;

  Stage stage = Stage::kOpened;
  std::optional<SceneAssembler> assembler;  // A loader uses it with no lock.
  uint64_t fetched_bytes = 0;

  uint32_t passes = 0;  // That have ended.
  std::vector<std::string> units;
  std::string unit;

  std::atomic<bool> closed = false;
};

void Session::OnOpened(std::shared_ptr<Stream> stream) {
  const std::lock_guard lock(mutex_);
  stream_ = std::move(stream);
  proto::Report report;
  *report.mutable_hello() = resources_.hello;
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
  if (!status.ok()) {
    Log(absl::StrCat("refused ", peer_, ": ", status.message()));
    End(status);
  }
}

void Session::OnClosed(const absl::Status& status) {
  const std::lock_guard lock(mutex_);
  End(status);
}

void Session::OnResult(TaskResult result) {
  proto::Report report;
  proto::Result& sent = *report.mutable_result();
  sent.set_attempt(result.attempt);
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
    Decline(FramePtr(found->second), status);
  }
}

void Session::Describe(proto::Description& description,
                       const proto::CancelRequest* cancel) {
  const std::lock_guard lock(mutex_);
  if (ended_ || !requester_) return;
  for (const auto& [id, frame] : frames_) {
    proto::Description::Frame& described = *description.add_frames();
    described.set_user(requester_->user());
    described.set_width(frame->settings.width);
    described.set_height(frame->settings.height);
    described.set_loading(frame->stage != FrameState::Stage::kLoaded);
  }
  proto::Description::Job& render = *description.add_jobs();
  *render.mutable_requester() = *requester_;
  render.set_progress(progress_);
  render.set_share(static_cast<float>(resources_.pool.StandingOf(this).used));
  if (cancel == nullptr || cancel->id() != requester_->id()) return;

  render.set_cancelled(true);
  proto::Report report;
  *report.mutable_cancelled_by() = Bounded(cancel->by());
  Log(absl::StrCat(peer_, ": cancelled by ",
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
  const FramePtr frame = found->second;
  switch (command.kind_case()) {
    case proto::Command::kManifest:
      return TakeManifest(frame, command.manifest());
    case proto::Command::kChunk:
      return TakeChunk(frame, *command.mutable_chunk());
    case proto::Command::kUnitPiece:
      return TakeUnitPiece(frame, command.unit_piece());
    case proto::Command::kEndPass:
      return EndPass(*frame);
    case proto::Command::kAttempt:
      return TakeAttempt(*frame, command.attempt());
    case proto::Command::kCloseFrame:
      Close(frame);
      return absl::OkStatus();
    default:
      return Breach("an order is of an unknown kind");
  }
}

absl::Status Session::Greet(const proto::Hello& hello) {
  const proto::Requester requester = Bounded(hello.requester());
  peer_ = absl::StrCat(requester.scene(), " of ", UserAtMachine(requester),
                       " (", peer_, ")");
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
  const auto frame = std::make_shared<FrameState>();
  frame->id = id;
  std::memcpy(&frame->settings, command.settings().data(),
              sizeof(RenderSettings));
  frame->pass_units.assign(command.pass_units().begin(),
                           command.pass_units().end());
  frame->memory.emplace(resources_.memory);
  had_frames_ = true;

  absl::Status status = ValidateSettings(frame->settings);
  if (frames_.size() >= kMaxOpenFrames) {
    status.Update(absl::ResourceExhaustedError("it has too many frames open"));
  }
  if (status.ok()) {
    frames_[id] = frame;
    resources_.pool.OpenFrame(this, id, frame->settings);
  } else {
    Decline(frame, status);
  }
  return absl::OkStatus();
}

absl::Status Session::TakeManifest(const FramePtr& frame,
                                   const proto::SceneManifest& manifest) {
  if (frame->stage != FrameState::Stage::kOpened)
    return Breach("a second manifest");
  absl::StatusOr<SceneAssembler> assembler =
      SceneAssembler::FromManifest(manifest);
  const absl::Status status =
      assembler.ok() ? frame->memory->Grow(assembler->MemoryNeeded())
                     : assembler.status();
  if (!status.ok()) {
    Decline(frame, status);
    return absl::OkStatus();
  }
  frame->assembler = *std::move(assembler);
  frame->stage = FrameState::Stage::kOnALoader;
  resources_.loaders.Post(
      [self = shared_from_this(), frame] { self->BeginLoading(frame); });
  return absl::OkStatus();
}

void Session::BeginLoading(const FramePtr& frame) {
  const absl::Status status =
      frame->assembler->Begin(resources_.cache, frame->closed);
  const std::lock_guard lock(mutex_);
  if (frame->closed) return;
  if (status.ok()) {
    Fetch(frame);
  } else {
    Decline(frame, status);
  }
}

void Session::Fetch(const FramePtr& frame) {
  if (frame->assembler->Complete()) {
    frame->stage = FrameState::Stage::kOnALoader;
    resources_.loaders.Post(
        [self = shared_from_this(), frame] { self->FinishLoading(frame); });
    return;
  }
  frame->stage = FrameState::Stage::kFetching;
  proto::Report report;
  report.set_frame(frame->id);
  for (const uint32_t chunk : frame->assembler->NextRequests()) {
    report.mutable_need()->add_indices(chunk);
  }
  if (report.has_need()) Send(std::move(report));
}

absl::Status Session::TakeChunk(const FramePtr& frame, proto::Chunk& chunk) {
  if (frame->stage != FrameState::Stage::kFetching) {
    return Breach("a chunk came that was not asked for");
  }
  frame->fetched_bytes += chunk.data().size();
  absl::Status status = frame->assembler->Add(
      chunk.index(), std::move(*chunk.mutable_data()), resources_.cache);
  if (status.ok()) Fetch(frame);
  return status;
}

void Session::FinishLoading(const FramePtr& frame) {
  absl::StatusOr<std::shared_ptr<const Scene>> scene =
      frame->assembler->Finish(frame->closed);
  if (scene.ok() &&
      !std::ranges::equal(resources_.plan_passes(**scene, frame->settings),
                          frame->pass_units, {}, &SharedPass::units)) {
    scene = absl::InvalidArgumentError("the scene has other shared passes");
  }
  const std::lock_guard lock(mutex_);
  if (frame->closed) return;
  if (!scene.ok()) {
    Decline(frame, scene.status());
    return;
  }
  frame->stage = FrameState::Stage::kLoaded;
  LogFrame(*frame, absl::StrCat("a scene of ",
                                Megabytes(frame->assembler->SceneBytes()), ", ",
                                Megabytes(frame->fetched_bytes), " fetched"));
  resources_.pool.SetScene(this, frame->id, *std::move(scene));
}

absl::Status Session::TakeUnitPiece(const FramePtr& frame,
                                    const proto::UnitPiece& piece) {
  if (frame->passes >= frame->pass_units.size() ||
      frame->units.size() >= frame->pass_units[frame->passes]) {
    return Breach("a pass has too many units");
  }
  const uint64_t memory =
      kPeakBytesForAByteOfLight * (piece.data().size() + sizeof(std::string));
  if (const absl::Status fits = frame->memory->Grow(memory); !fits.ok()) {
    Decline(frame, fits);
    return absl::OkStatus();
  }
  frame->unit += piece.data();
  if (piece.ends_unit()) frame->units.push_back(std::exchange(frame->unit, {}));
  return absl::OkStatus();
}

absl::Status Session::EndPass(FrameState& frame) {
  if (frame.passes >= frame.pass_units.size() ||
      frame.units.size() != frame.pass_units[frame.passes]) {
    return Breach("a pass ends without all its units");
  }
  ++frame.passes;
  resources_.pool.AddPass(this, frame.id,
                          std::make_shared<std::vector<std::string>>(
                              std::exchange(frame.units, {})));
  return absl::OkStatus();
}

absl::Status Session::TakeAttempt(const FrameState& frame,
                                  const proto::Attempt& attempt) {
  const Task task = TaskOf(attempt);
  const bool tiles_are_due = frame.passes == frame.pass_units.size();
  if (task.pass != frame.passes || task.IsTile() != tiles_are_due) {
    return Breach("a task is not of the present pass");
  }
  if (task.IsTile()) {
    absl::Status status = ValidateTile(task.tile, frame.settings);
    if (!status.ok()) return status;
  } else if (task.unit >= frame.pass_units[frame.passes]) {
    return Breach("a task names a unit that its pass does not have");
  }
  TracerPool& pool = resources_.pool;
  if (pool.WaitingAttempts(this) >= MaxWaitingAttempts(pool.threads())) {
    return Breach("too many tasks are waiting");
  }
  pool.AddAttempt(this, frame.id, attempt.id(), task);
  return absl::OkStatus();
}

void Session::Decline(const FramePtr& frame, const absl::Status& why) {
  LogFrame(*frame, absl::StrCat("declined: ", why.message()));
  Close(frame);
  SendPrepared(frame->id, why);
}

void Session::Close(const FramePtr& frame) {
  frame->closed = true;
  resources_.pool.CloseFrame(this, frame->id);
  frames_.erase(frame->id);
}

void Session::End(const absl::Status& status) {
  if (std::exchange(ended_, true)) return;
  for (const auto& [id, frame] : std::exchange(frames_, {})) {
    frame->closed = true;
    LogFrame(*frame, "dropped");
  }
  resources_.pool.Dismiss(this);
  stream_->Close(status);
  if (had_frames_) {
    Log(absl::StrCat(peer_, " has gone, after ", results_.load(), " results"));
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

void Session::LogFrame(const FrameState& frame, const std::string& news) const {
  Log(absl::StrCat(peer_, " frame ", frame.id, " (", frame.settings.width, "x",
                   frame.settings.height, "): ", news));
}

}  // namespace tileray
