#include "coordinator/cluster/remote/remote_link.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "common/system/machine.h"
#include "common/wire/messages.h"
#include "common/wire/packed_tile.h"
#include "common/wire/pass_tables.h"

namespace tileray {
namespace {

constexpr double kPingSeconds = 1;
constexpr double kHelloSeconds = 10;

// Packing a tile adds up to a tenth to the simplest scenes' time, which is
// worth it if the link may be full. This many threads can fill 1 Gbit/s, and a
// longer round trip than this means a distant link or a queue at a narrow one.
constexpr int kThreadsToFillALink = 8;
constexpr double kLongestLocalRoundTrip = 0.01;

std::string MessageOf(const absl::Status& status) {
  return std::string(status.message());
}

std::string Describe(const proto::Crowding& crowding) {
  const proto::Requester rival = Bounded(crowding.chief_rival());
  return absl::StrFormat(
      "it also renders %s for %s%s, so this job gets %.0f%% of it",
      ShownName(rival.scene()), UserAtMachine(rival),
      crowding.rivals() > 1
          ? absl::StrFormat(" and %d more", crowding.rivals() - 1)
          : "",
      100 * crowding.share());
}

}  // namespace

RemoteLink::RemoteLink(const LinkContext& context, std::string label,
                       std::optional<HostPort> address)
    : context_(context),
      label_(std::move(label)),
      address_(std::move(address)),
      dialled_at_(SteadySeconds()) {}

std::optional<RemoteLink::Outcome> RemoteLink::outcome() const {
  const std::lock_guard lock(mutex_);
  return outcome_;
}

void RemoteLink::Tick(double now) {
  if (joined()) {
    if (now - pinged_at_ >= kPingSeconds) Ping(now);
    AskForPackedTilesIfWorthIt();
  } else if (now - dialled_at_ > kHelloSeconds && stream_) {
    timed_out_ = true;
    stream_->Close(absl::OkStatus());
  }
}

void RemoteLink::OnOpened(std::shared_ptr<Stream> stream) {
  stream_ = std::move(stream);
  proto::Command command;
  *command.mutable_hello() = OwnHello();
  *command.mutable_hello()->mutable_requester() = context_.requester;
  Send(0, std::move(command));
}

void RemoteLink::OnMessage(Incoming& message) {
  proto::Reports reports;
  absl::Status status;
  if (!message.ParseInto(reports)) {
    status = absl::DataLossError("it sent a malformed message");
  }
  for (proto::Report& report : *reports.mutable_reports()) {
    if (status.ok() && !ended_) status = Handle(report);
  }
  if (status.ok()) return;
  if (joined()) context_.registry.NoteFault(instance_, MessageOf(status));
  End({.why = MessageOf(status)}, /*may_have_died=*/false);
}

void RemoteLink::OnClosed(const absl::Status& status) {
  if (ended_) return;
  const std::string why = Printable(context_.dialer.Explain(
      timed_out_ ? absl::DeadlineExceededError("") : status));
  const bool garbled = absl::IsDataLoss(status) ||
                       absl::IsInvalidArgument(status) ||
                       absl::IsResourceExhausted(status);
  if (garbled && joined()) context_.registry.NoteFault(instance_, why);
  // A process that dies closes its connections; silence is the network's or
  // the machine's doing.
  End({.why = why}, absl::IsUnavailable(status) && !IsSilence(status));
}

absl::Status RemoteLink::Handle(proto::Report& report) {
  if (joined() == report.has_hello()) {
    return absl::DataLossError("it does not follow the protocol");
  }
  LinkObserver& observer = context_.observer;
  switch (report.kind_case()) {
    case proto::Report::kHello:
      Greet(report.hello());
      break;
    case proto::Report::kPong: {
      // A sample may have waited behind data, so it can only creep upwards.
      const double sample = SteadySeconds() - report.pong();
      if (!(sample >= 0)) break;
      if (sample > kLongestLocalRoundTrip) is_far_ = true;
      round_trip_ = std::min(sample, 1.25 * round_trip_ + 0.001);
      observer.SetRoundTrip(worker_, round_trip_);
      break;
    }
    case proto::Report::kNeed:
      return context_.distributor.TakeRequest(recipient_, report.frame(),
                                              report.need());
    case proto::Report::kTransferred:
      context_.distributor.TakeOutcome(recipient_, report.transferred());
      break;
    case proto::Report::kPrepared:
      observer.Prepared(
          worker_, report.frame(),
          {static_cast<absl::StatusCode>(report.prepared().code()),
           Printable(report.prepared().message())});
      break;
    case proto::Report::kResult:
      return TakeResult(*report.mutable_result());
    case proto::Report::kCrashing:
      observer.Blame(worker_, report.crashing());
      End({.why = "its tracer crashed"}, /*may_have_died=*/false);
      break;
    case proto::Report::kGoodbye:
      End({.why = "it was stopped, and handed back its tiles"},
          /*may_have_died=*/false);
      break;
    case proto::Report::kCrowding:
      observer.NoteCrowding(worker_, Describe(report.crowding()));
      break;
    case proto::Report::kCancelledBy:
      observer.NoteCancellation(UserAtMachine(Bounded(report.cancelled_by())));
      End({.why = "the render was cancelled there"}, /*may_have_died=*/false);
      break;
    case proto::Report::KIND_NOT_SET:
      return absl::DataLossError("it sent a report of an unknown kind");
  }
  return absl::OkStatus();
}

void RemoteLink::Greet(const proto::Hello& hello) {
  instance_ = hello.instance();
  const auto threads =
      static_cast<int>(std::clamp<uint32_t>(hello.threads(), 1, kMaxThreads));
  absl::Status status = CheckCompatible(OwnHello(), hello);
  if (status.ok()) status = context_.registry.Enter(instance_, threads);
  if (!status.ok()) {
    Outcome outcome = {.refused = true, .why = MessageOf(status)};
    if (absl::IsAlreadyExists(status)) outcome.twin = instance_;
    End(std::move(outcome), /*may_have_died=*/false);
    return;
  }
  const double now = SteadySeconds();
  round_trip_ = now - dialled_at_;
  Ping(now);
  recipient_ = context_.distributor.Join(
      {stream_, address_, hello.ticket(),
       [self = shared_from_this()](uint64_t bytes) {
         self->context_.observer.CountSceneBytes(self->worker_, bytes);
       }});
  worker_ =
      context_.observer.Join({.address = label_,
                              .cpu_level = Printable(hello.cpu_level()),
                              .threads = static_cast<int>(std::clamp<uint32_t>(
                                  hello.threads(), 1, kMaxThreads)),
                              .remote = true,
                              .instance = instance_},
                             this);
}

absl::Status RemoteLink::TakeResult(proto::Result& result) {
  std::optional<std::string> bytes = std::move(*result.mutable_data());
  if (result.row_bytes() != 0) bytes = UnpackTile(*bytes, result.row_bytes());
  if (!bytes) return absl::DataLossError("it sent a tile that does not unpack");
  absl::Status status = context_.observer.Deliver(
      worker_,
      {result.attempt(), *std::move(bytes), result.seconds(), result.rays()});
  if (status.ok() && !std::exchange(has_delivered_, true)) {
    context_.registry.NoteGoodResult(instance_);
  }
  return status;
}

void RemoteLink::AskForPackedTilesIfWorthIt() {
  if ((is_far_ || context_.registry.threads() >= kThreadsToFillALink) &&
      !packs_tiles_.exchange(true)) {
    proto::Command command;
    command.set_pack_tiles(true);
    Send(0, std::move(command));
  }
}

void RemoteLink::OpenFrame(const FrameData& frame) {
  proto::Command command;
  proto::OpenFrame& open = *command.mutable_open_frame();
  open.set_settings(&frame.settings, sizeof(frame.settings));
  for (const SharedPass& pass : frame.plan) open.add_pass_units(pass.units);
  Send(frame.id, std::move(command));
  context_.distributor.Offer(recipient_, {frame.id, kScenePayload},
                             [scene = frame.scene] { return scene; });
}

void RemoteLink::AddPass(const FrameData& frame, uint32_t pass) {
  context_.distributor.Offer(
      recipient_, {frame.id, PayloadOfPass(pass)},
      [results = frame.passes[pass], kind = frame.plan[pass].kind] {
        return PassAsTables(*results, kind);
      });
}

void RemoteLink::CloseFrame(FrameId frame) {
  context_.distributor.CloseFrame(recipient_, frame);
  proto::Command command;
  command.set_close_frame(true);
  Send(frame, std::move(command));
}

void RemoteLink::StartAttempt(FrameId frame, AttemptId attempt,
                              const Task& task) {
  AskForPackedTilesIfWorthIt();
  proto::Command command;
  *command.mutable_attempt() = AttemptOf(attempt, task);
  Send(frame, std::move(command));
}

void RemoteLink::CancelAttempt(AttemptId attempt) {
  proto::Command command;
  command.set_cancel_attempt(attempt);
  Send(0, std::move(command));
}

void RemoteLink::Send(FrameId frame, proto::Command command) {
  command.set_frame(frame);
  proto::Commands commands;
  *commands.add_commands() = std::move(command);
  stream_->Send(Serialize(commands));
}

void RemoteLink::Ping(double now) {
  pinged_at_ = now;
  proto::Command command;
  command.set_ping(now);
  command.set_progress(static_cast<float>(context_.observer.FractionDone()));
  Send(0, std::move(command));
}

void RemoteLink::End(Outcome outcome, bool may_have_died) {
  ended_ = true;
  if (stream_) stream_->Close(absl::OkStatus());
  outcome.joined = joined();
  if (joined()) {
    context_.observer.Leave(worker_, outcome.why, may_have_died);
    context_.distributor.Leave(recipient_);
    context_.registry.Exit(instance_);
  }
  const std::lock_guard lock(mutex_);
  outcome_ = std::move(outcome);
}

}  // namespace tileray
