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

constexpr size_t kMaxOpenJobs = 256;
constexpr int kMaxPasses = 4096;

size_t MaxWaitingTasks(int threads) { return 64 + 16 * threads; }

absl::Status Breach(const char* what) {
  return absl::InvalidArgumentError(what);
}

}  // namespace

struct Session::Job {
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
  *report.mutable_hello() = workshop_.hello;
  Send(std::move(report));
}

void Session::OnMessage(Incoming& message) {
  proto::Orders orders;
  absl::Status status;
  if (!message.ParseInto(orders)) status = Breach("a message is malformed");
  const std::lock_guard lock(mutex_);
  for (proto::Order& order : *orders.mutable_orders()) {
    if (status.ok() && !ended_) status = Obey(order);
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
  sent.set_task(result.task);
  sent.set_data(std::move(result.bytes));
  sent.set_seconds(result.seconds);
  sent.set_rays(result.rays);
  ++results_;
  Send(std::move(report));
}

void Session::OnPrepared(uint64_t job, const absl::Status& status) {
  const std::lock_guard lock(mutex_);
  const auto found = jobs_.find(job);
  if (found == jobs_.end()) return;
  if (status.ok()) {
    SendPrepared(job, status);
  } else {
    Decline(JobPtr(found->second), status);
  }
}

void Session::Describe(proto::Description& description,
                       const proto::CancelRequest* cancel) {
  const std::lock_guard lock(mutex_);
  if (ended_ || !requester_) return;
  for (const auto& [id, job] : jobs_) {
    proto::Description::Job& described = *description.add_jobs();
    described.set_user(requester_->user());
    described.set_width(job->settings.width);
    described.set_height(job->settings.height);
    described.set_loading(job->stage != Job::Stage::kLoaded);
  }
  proto::Description::Render& render = *description.add_renders();
  *render.mutable_requester() = *requester_;
  render.set_progress(progress_);
  render.set_share(static_cast<float>(workshop_.crew.StandingOf(this).used));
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

void Session::SayCrashing(uint64_t task) {
  proto::Report report;
  report.set_crashing(task);
  Send(std::move(report));
}

absl::Status Session::Obey(proto::Order& order) {
  if (std::exchange(greeted_, true) == order.has_hello()) {
    return Breach("a stream must begin with a hello, and have only one");
  }
  switch (order.kind_case()) {
    case proto::Order::kHello:
      return Greet(order.hello());
    case proto::Order::kPing: {
      progress_ = order.progress() > 0 ? std::min(order.progress(), 1.0F) : 0;
      proto::Report report;
      report.set_pong(order.ping());
      Send(std::move(report));
      return absl::OkStatus();
    }
    case proto::Order::kOpenJob:
      return Open(order.job(), order.open_job());
    case proto::Order::kRecall:
      workshop_.crew.CancelTask(this, order.recall());
      return absl::OkStatus();
    default:
      break;
  }

  const auto found = jobs_.find(order.job());
  if (found == jobs_.end()) return absl::OkStatus();  // It was declined.
  const JobPtr job = found->second;
  switch (order.kind_case()) {
    case proto::Order::kManifest:
      return TakeManifest(job, order.manifest());
    case proto::Order::kChunk:
      return TakeChunk(job, *order.mutable_chunk());
    case proto::Order::kUnitPiece:
      return TakeUnitPiece(job, order.unit_piece());
    case proto::Order::kEndPass:
      return EndPass(*job);
    case proto::Order::kTask:
      return TakeTask(*job, order.task());
    case proto::Order::kCloseJob:
      Close(job);
      return absl::OkStatus();
    default:
      return Breach("an order is of an unknown kind");
  }
}

absl::Status Session::Greet(const proto::Hello& hello) {
  const proto::Requester requester = Bounded(hello.requester());
  peer_ = absl::StrCat(requester.scene(), " of ", UserAtMachine(requester),
                       " (", peer_, ")");
  absl::Status status = CheckCompatible(hello, workshop_.hello);
  if (!status.ok()) return status;
  requester_ = requester;
  workshop_.crew.Admit(shared_from_this(), requester.user(),
                       static_cast<Priority>(requester.priority()));
  return absl::OkStatus();
}

absl::Status Session::Open(uint64_t id, const proto::OpenJob& order) {
  if (jobs_.contains(id)) return Breach("a job is opened twice");
  if (order.settings().size() != sizeof(RenderSettings) ||
      order.pass_units().size() > kMaxPasses) {
    return Breach("a job's settings are malformed");
  }
  const auto job = std::make_shared<Job>();
  job->id = id;
  std::memcpy(&job->settings, order.settings().data(), sizeof(RenderSettings));
  job->pass_units.assign(order.pass_units().begin(), order.pass_units().end());
  job->memory.emplace(workshop_.memory);
  had_jobs_ = true;

  absl::Status status = ValidateSettings(job->settings);
  if (jobs_.size() >= kMaxOpenJobs) {
    status.Update(absl::ResourceExhaustedError("it has too many frames open"));
  }
  if (status.ok()) {
    jobs_[id] = job;
    workshop_.crew.OpenJob(this, id, job->settings);
  } else {
    Decline(job, status);
  }
  return absl::OkStatus();
}

absl::Status Session::TakeManifest(const JobPtr& job,
                                   const proto::SceneManifest& manifest) {
  if (job->stage != Job::Stage::kOpened) return Breach("a second manifest");
  absl::StatusOr<SceneAssembler> assembler =
      SceneAssembler::FromManifest(manifest);
  const absl::Status status = assembler.ok()
                                  ? job->memory->Grow(assembler->MemoryNeeded())
                                  : assembler.status();
  if (!status.ok()) {
    Decline(job, status);
    return absl::OkStatus();
  }
  job->assembler = *std::move(assembler);
  job->stage = Job::Stage::kOnALoader;
  workshop_.loaders.Post(
      [self = shared_from_this(), job] { self->BeginLoading(job); });
  return absl::OkStatus();
}

void Session::BeginLoading(const JobPtr& job) {
  const absl::Status status =
      job->assembler->Begin(workshop_.cache, job->closed);
  const std::lock_guard lock(mutex_);
  if (job->closed) return;
  if (status.ok()) {
    Fetch(job);
  } else {
    Decline(job, status);
  }
}

void Session::Fetch(const JobPtr& job) {
  if (job->assembler->Complete()) {
    job->stage = Job::Stage::kOnALoader;
    workshop_.loaders.Post(
        [self = shared_from_this(), job] { self->FinishLoading(job); });
    return;
  }
  job->stage = Job::Stage::kFetching;
  proto::Report report;
  report.set_job(job->id);
  for (const uint32_t chunk : job->assembler->NextRequests()) {
    report.mutable_need()->add_indices(chunk);
  }
  if (report.has_need()) Send(std::move(report));
}

absl::Status Session::TakeChunk(const JobPtr& job, proto::Chunk& chunk) {
  if (job->stage != Job::Stage::kFetching) {
    return Breach("a chunk came that was not asked for");
  }
  job->fetched_bytes += chunk.data().size();
  absl::Status status = job->assembler->Add(
      chunk.index(), std::move(*chunk.mutable_data()), workshop_.cache);
  if (status.ok()) Fetch(job);
  return status;
}

void Session::FinishLoading(const JobPtr& job) {
  absl::StatusOr<std::shared_ptr<const Scene>> scene =
      job->assembler->Finish(job->closed);
  if (scene.ok() &&
      !std::ranges::equal(workshop_.plan_passes(**scene, job->settings),
                          job->pass_units, {}, &SharedPass::units)) {
    scene = absl::InvalidArgumentError("the scene has other shared passes");
  }
  const std::lock_guard lock(mutex_);
  if (job->closed) return;
  if (!scene.ok()) {
    Decline(job, scene.status());
    return;
  }
  job->stage = Job::Stage::kLoaded;
  LogJob(*job,
         absl::StrCat("a scene of ", Megabytes(job->assembler->SceneBytes()),
                      ", ", Megabytes(job->fetched_bytes), " fetched"));
  workshop_.crew.SetScene(this, job->id, *std::move(scene));
}

absl::Status Session::TakeUnitPiece(const JobPtr& job,
                                    const proto::UnitPiece& piece) {
  if (job->passes >= job->pass_units.size() ||
      job->units.size() >= job->pass_units[job->passes]) {
    return Breach("a pass has too many units");
  }
  const uint64_t memory =
      kPeakBytesForAByteOfLight * (piece.data().size() + sizeof(std::string));
  if (const absl::Status fits = job->memory->Grow(memory); !fits.ok()) {
    Decline(job, fits);
    return absl::OkStatus();
  }
  job->unit += piece.data();
  if (piece.ends_unit()) job->units.push_back(std::exchange(job->unit, {}));
  return absl::OkStatus();
}

absl::Status Session::EndPass(Job& job) {
  if (job.passes >= job.pass_units.size() ||
      job.units.size() != job.pass_units[job.passes]) {
    return Breach("a pass ends without all its units");
  }
  ++job.passes;
  workshop_.crew.AddPass(
      this, job.id,
      std::make_shared<std::vector<std::string>>(std::exchange(job.units, {})));
  return absl::OkStatus();
}

absl::Status Session::TakeTask(const Job& job, const proto::Task& task) {
  const Work work = WorkOf(task);
  const bool tiles_are_due = job.passes == job.pass_units.size();
  if (work.pass != job.passes || work.IsTile() != tiles_are_due) {
    return Breach("a task is not of the present pass");
  }
  if (work.IsTile()) {
    absl::Status status = ValidateTile(work.tile, job.settings);
    if (!status.ok()) return status;
  } else if (work.unit >= job.pass_units[job.passes]) {
    return Breach("a task names a unit that its pass does not have");
  }
  Crew& crew = workshop_.crew;
  if (crew.WaitingTasks(this) >= MaxWaitingTasks(crew.threads())) {
    return Breach("too many tasks are waiting");
  }
  crew.AddTask(this, job.id, task.id(), work);
  return absl::OkStatus();
}

void Session::Decline(const JobPtr& job, const absl::Status& why) {
  LogJob(*job, absl::StrCat("declined: ", why.message()));
  Close(job);
  SendPrepared(job->id, why);
}

void Session::Close(const JobPtr& job) {
  job->closed = true;
  workshop_.crew.CloseJob(this, job->id);
  jobs_.erase(job->id);
}

void Session::End(const absl::Status& status) {
  if (std::exchange(ended_, true)) return;
  for (const auto& [id, job] : std::exchange(jobs_, {})) {
    job->closed = true;
    LogJob(*job, "dropped");
  }
  workshop_.crew.Dismiss(this);
  stream_->Close(status);
  if (had_jobs_) {
    Log(absl::StrCat(peer_, " has gone, after ", results_.load(), " results"));
  }
}

void Session::Send(proto::Report report) {
  proto::Reports reports;
  *reports.add_reports() = std::move(report);
  stream_->Send(Serialize(reports));
}

void Session::SendPrepared(uint64_t job, const absl::Status& status) {
  proto::Report report;
  report.set_job(job);
  report.mutable_prepared()->set_code(status.raw_code());
  report.mutable_prepared()->set_message(std::string(status.message()));
  Send(std::move(report));
}

void Session::LogJob(const Job& job, const std::string& news) const {
  Log(absl::StrCat(peer_, " frame ", job.id, " (", job.settings.width, "x",
                   job.settings.height, "): ", news));
}

}  // namespace tileray
