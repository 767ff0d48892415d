#include "coordinator/scheduler/scheduler.h"

#include <algorithm>
#include <utility>

#include "coordinator/scheduler/rects.h"

namespace tileray {
namespace {

// For each victim: long enough to hear of other workers that were stopped
// together with it, and to find that only its connection broke.
constexpr double kSuspectRestSeconds = 0.25;
constexpr double kDeclineSeconds = 5;
constexpr double kLagFactor = 8;

bool Overlap(const Work& a, const Work& b) {
  return a == b || Overlap(a.tile, b.tile);
}

}  // namespace

void Scheduler::AddJob(JobId job, WorkPool pool) {
  jobs_.emplace(job, Job{std::move(pool)});
}

void Scheduler::RemoveJob(JobId job) {
  std::vector<LoanId> loans;
  for (const auto& [id, loan] : loans_) {
    if (loan.job == job) loans.push_back(id);
  }
  for (const LoanId id : loans) EndLoan(id, latest_);
  std::erase_if(pieces_, [&](const auto& p) { return p.second.job == job; });
  for (auto& [id, worker] : workers_) {
    if (worker.job == job) SetJob(worker, std::nullopt);
  }
  std::erase_if(orders_, [&](const Order& order) { return order.job == job; });
  jobs_.erase(job);
}

bool Scheduler::Finished(JobId job) const {
  const Job& found = jobs_.at(job);
  return found.pieces == 0 && found.pool.Empty();
}

bool Scheduler::HasTaker(JobId job) const {
  return workers_.size() > jobs_.at(job).declined.size();
}

void Scheduler::Join(WorkerId worker, const Pace& pace) {
  workers_.emplace(worker, Worker{pace});
  hungry_.insert(worker);
  threads_ += pace.threads();
}

void Scheduler::SetRoundTrip(WorkerId worker, double seconds) {
  workers_.at(worker).pace.set_round_trip(seconds);
  hungry_.insert(worker);
}

void Scheduler::Leave(WorkerId worker, bool may_have_died, double now) {
  Worker& leaver = workers_.at(worker);
  PassTime(now);
  std::set<PieceId> suspects;
  for (const LoanId id : leaver.loans) {
    const Loan& loan = loans_.at(id);
    for (const PieceId piece_id : loan.pieces) {
      Piece& piece = pieces_.at(piece_id);
      // Only a death with nothing else to explain it can convict.
      if (may_have_died &&
          (loan.alone || piece.victims.size() < kVictimsToIsolate) &&
          suspects.insert(piece_id).second) {
        piece.victims.push_back(
            {worker, now - loan.started.value_or(loan.lent), mortality_});
        const double victims = piece.victims.size();
        piece.not_before = now + kSuspectRestSeconds * victims * victims;
      }
    }
  }
  while (!leaver.loans.empty()) EndLoan(leaver.loans.front(), now);
  if (may_have_died) ++mortality_.deaths;
  SetJob(leaver, std::nullopt);
  threads_ -= leaver.pace.threads();
  workers_.erase(worker);
  hungry_.erase(worker);
  for (auto& [id, job] : jobs_) job.declined.erase(worker);
  std::erase_if(orders_, [&](const Order& o) { return o.worker == worker; });
}

void Scheduler::Acquit(WorkerId worker) {
  for (auto& [id, piece] : pieces_) {
    const auto is_it = [&](const Victim& it) { return it.worker == worker; };
    if (std::erase_if(piece.victims, is_it) != 0) piece.not_before = 0;
  }
}

void Scheduler::Blame(WorkerId worker, LoanId loan) {
  const std::optional<Order> held = FindLoan(worker, loan);
  if (!held) return;
  Job& job = jobs_.at(held->job);
  job.blamed.push_back(held->work);
  const int victims = std::ranges::count_if(
      job.blamed, [&](const Work& work) { return Overlap(work, held->work); });
  // One crash may be the machine's fault, but the last worker is not risked.
  if (victims > 1 || workers_.size() <= 2) {
    poisons_.push_back({held->job, held->work, victims});
  }
}

void Scheduler::Decline(WorkerId worker, JobId job, double now) {
  Worker& decliner = workers_.at(worker);
  for (const LoanId id : std::deque(decliner.loans)) {
    if (loans_.at(id).job == job) EndLoan(id, now);
  }
  if (decliner.job == job) SetJob(decliner, std::nullopt);
  jobs_.at(job).declined[worker] = now + kDeclineSeconds;
}

void Scheduler::Accept(WorkerId worker, JobId job) {
  jobs_.at(job).declined.erase(worker);
}

std::optional<Order> Scheduler::FindLoan(WorkerId worker, LoanId loan) const {
  const auto found = loans_.find(loan);
  if (found == loans_.end() || found->second.worker != worker) {
    return std::nullopt;
  }
  return Order{Order::Kind::kLend, worker, loan, found->second.job,
               found->second.work};
}

std::vector<Work> Scheduler::Complete(LoanId loan, double seconds, double now) {
  Loan& finished = loans_.at(loan);
  Job& job = jobs_.at(finished.job);
  Worker& worker = workers_.at(finished.worker);
  if (finished.pieces.empty()) {
    job.pool.forecast()->Report(finished.worker, worker.pace.threads(),
                                finished.work.tile, seconds);
    EndLoan(loan, now);
    return {};
  }
  worker.pace.Record(finished.work, seconds);
  worker.lags = false;
  if (finished.work.IsTile()) {
    job.tile_seconds += seconds;
    job.tile_pixels += finished.work.tile.Area();
  }

  std::vector<Work> parts;
  uint64_t area = 0;
  for (const PieceId id : std::exchange(finished.pieces, {})) {
    const Piece piece = std::move(pieces_.extract(id).mapped());
    --job.pieces;
    parts.push_back(piece.work);
    area += piece.work.tile.Area();
    for (const LoanId rival : piece.loans) {
      if (rival == loan) continue;
      Loan& loser = loans_.at(rival);
      std::erase(loser.pieces, id);
      loser.rival_seconds += seconds;
      if (!loser.pieces.empty()) continue;
      Worker& late = workers_.at(loser.worker);
      const double age =
          now - loser.started.value_or(now) - late.pace.round_trip();
      late.lags = loser.worker != finished.worker &&
                  age > kLagFactor * loser.rival_seconds;
      Recall(rival, now);
    }
  }
  if (area == finished.work.tile.Area()) parts = {finished.work};
  EndLoan(loan, now);
  if (job.pieces == 0) job.pool.SkipFinishedPasses();
  return parts;
}

size_t Scheduler::LoanCount(WorkerId worker) const {
  return workers_.at(worker).loans.size();
}

std::vector<Poison> Scheduler::TakePoisons() {
  return std::exchange(poisons_, {});
}

std::optional<Poison> Scheduler::ChiefSuspect(JobId job) const {
  std::optional<Poison> chief;
  size_t most = kVictimsToIsolate - 1;
  for (const PieceId id : jobs_.at(job).returned) {
    const Piece& piece = pieces_.at(id);
    if (piece.victims.size() <= most) continue;
    most = piece.victims.size();
    chief = {job, piece.work, static_cast<int>(most)};
  }
  return chief;
}

void Scheduler::PassTime(double now) {
  mortality_.worker_seconds += (now - latest_) * workers_.size();
  latest_ = now;
}

Scheduler::PieceId Scheduler::AddPiece(Piece piece) {
  const PieceId id = next_id_++;
  ++jobs_.at(piece.job).pieces;
  for (const LoanId loan : piece.loans) loans_.at(loan).pieces.push_back(id);
  pieces_.emplace(id, std::move(piece));
  return id;
}

void Scheduler::Lend(WorkerId worker, PieceId piece, double now) {
  Piece& lent = pieces_.at(piece);
  lent.loans.push_back(
      StartLoan({.worker = worker,
                 .job = lent.job,
                 .work = lent.work,
                 .pieces = {piece},
                 .expected_seconds = lent.foretold_seconds,
                 .alone = lent.victims.size() >= kVictimsToIsolate},
                now));
}

LoanId Scheduler::StartLoan(Loan loan, double now) {
  const LoanId id = next_id_++;
  Worker& borrower = workers_.at(loan.worker);
  loan.lent = now;
  if (loan.expected_seconds == 0) {
    loan.expected_seconds = borrower.pace.ExpectedSeconds(loan.work);
  }
  if (borrower.loans.size() < borrower.pace.threads()) {
    loan.started = now;
  } else {
    borrower.waiting_seconds += loan.expected_seconds;
  }
  borrower.loans.push_back(id);
  SetJob(borrower, loan.job);
  orders_.push_back({Order::Kind::kLend, loan.worker, id, loan.job, loan.work});
  loans_.emplace(id, std::move(loan));
  return id;
}

void Scheduler::EndLoan(LoanId id, double now) {
  const Loan loan = std::move(loans_.extract(id).mapped());
  for (const PieceId piece_id : loan.pieces) {
    Piece& piece = pieces_.at(piece_id);
    std::erase(piece.loans, id);
    if (piece.loans.empty()) jobs_.at(loan.job).returned.push_back(piece_id);
  }

  Worker& worker = workers_.at(loan.worker);
  worker.loans.erase(std::ranges::find(worker.loans, id));
  const size_t threads = worker.pace.threads();
  if (!loan.started) {
    worker.waiting_seconds -= loan.expected_seconds;
  } else if (worker.loans.size() >= threads) {
    Loan& next = loans_.at(worker.loans[threads - 1]);
    next.started = now;
    worker.waiting_seconds -= next.expected_seconds;
  }
  if (worker.loans.size() <= threads) worker.waiting_seconds = 0;
  hungry_.insert(loan.worker);
}

void Scheduler::Recall(LoanId id, double now) {
  const Loan& loan = loans_.at(id);
  orders_.push_back({Order::Kind::kRecall, loan.worker, id, loan.job});
  EndLoan(id, now);
}

void Scheduler::SetJob(Worker& worker, std::optional<JobId> job) {
  if (worker.job) jobs_.at(*worker.job).threads -= worker.pace.threads();
  worker.job = job;
  if (job) jobs_.at(*job).threads += worker.pace.threads();
}

}  // namespace tileray
