// The half of the Scheduler that chooses what to lend.

#include <algorithm>
#include <bit>
#include <cmath>
#include <queue>
#include <tuple>
#include <utility>

#include "coordinator/scheduler/rects.h"
#include "coordinator/scheduler/scheduler.h"

namespace tileray {
namespace {

// How long the newest of `copies` loans runs before one more is made. It grows
// fast, so that work that is merely long does not spread over the whole farm.
double Patience(size_t copies) {
  return std::ldexp(0.01, 3 * (static_cast<int>(copies) - 1));
}

// With fewer threads than this, redoing a tile in parts gains a worker nothing.
constexpr size_t kThreadsToHelpOneself = 4;

// A forecast begins when the last frame has so few tiles left for each thread
// that their order matters. A few threads finish together without one.
constexpr size_t kTilesToForecast = 32;
constexpr size_t kThreadsToForecast = 8;

// Work that may have killed a worker is repeated as warily as if it had this
// many more copies.
constexpr size_t kCopiesForSuspicion = 3;
constexpr double kSecondsBeforeLaggardsHelp = 2;

}  // namespace

std::vector<Order> Scheduler::Plan(double now) {
  PassTime(now);
  FindPoisons(now);
  const auto has_work = [](const auto& entry) {
    return !entry.second.pool.Empty() || !entry.second.returned.empty();
  };
  // Idle threads are served before any queue is, one loan each in turn.
  for (const bool idle_only : {true, false}) {
    std::vector<WorkerId> round;
    if (std::ranges::any_of(jobs_, has_work)) {
      round.assign(hungry_.begin(), hungry_.end());
    }
    while (!round.empty()) {
      std::erase_if(round, [&](WorkerId id) {
        const Worker& worker = workers_.at(id);
        if (!WantsMore(worker)) {
          hungry_.erase(id);
          return true;
        }
        if (idle_only && worker.loans.size() >= worker.pace.threads()) {
          return true;
        }
        return !LendReturned(id, now) && !LendFresh(id, now);
      });
    }
  }

  std::vector<WorkerId> idle;
  for (const WorkerId id : hungry_) {
    const Worker& worker = workers_.at(id);
    if (worker.loans.size() < worker.pace.threads() && WantsMore(worker)) {
      idle.push_back(id);
    }
  }
  if (!idle.empty() && now >= next_help_) {
    HelpStragglers(std::move(idle), now);
    // It looks at every piece, which must not fill a large farm's time.
    constexpr size_t kFewPieces = 256;
    constexpr double kRestForEachPiece = 1e-6;
    if (pieces_.size() > kFewPieces)
      next_help_ = now + kRestForEachPiece * pieces_.size();
  }
  return std::exchange(orders_, {});
}

bool Scheduler::WantsMore(const Worker& worker) const {
  if (worker.loans.empty()) return true;
  const Loan& newest = loans_.at(worker.loans.back());
  return !newest.alone &&
         worker.pace.WantsMore(worker.loans.size(), worker.waiting_seconds,
                               newest.expected_seconds);
}

bool Scheduler::MayTake(WorkerId worker, const Job& job, double now) const {
  const auto declined = job.declined.find(worker);
  return declined == job.declined.end() || declined->second <= now;
}

bool Scheduler::LendReturned(WorkerId worker, double now) {
  for (auto& [job_id, job] : jobs_) {
    if (job.returned.empty() || !MayTake(worker, job, now)) continue;
    const auto found = std::ranges::find_if(job.returned, [&](PieceId id) {
      const Piece& piece = pieces_.at(id);
      return piece.not_before <= now && !IsDeadly(piece.victims, mortality_) &&
             (piece.victims.size() < kVictimsToIsolate ||
              workers_.at(worker).loans.empty());
    });
    if (found == job.returned.end()) continue;
    const PieceId piece = *found;
    job.returned.erase(found);
    Lend(worker, piece, now);
    return true;
  }
  return false;
}

bool Scheduler::LendFresh(WorkerId worker, double now) {
  // A worker keeps to its frame, since each one costs it a scene and its trees.
  // Otherwise frames share the threads, and older ones get more.
  const Worker& borrower = workers_.at(worker);
  std::optional<std::pair<size_t, JobId>> best;
  Pace::Outlook outlook = {.threads = threads_};
  size_t rank = 0;
  for (const auto& [id, job] : jobs_) {
    if (job.pool.Empty() || !MayTake(worker, job, now)) continue;
    if (job.pool.InTiles()) outlook.pixels += job.pool.pixels();
    ++rank;
    const std::pair crowding(borrower.job == id ? 0 : 1 + job.threads * rank,
                             id);
    best = std::min(best.value_or(crowding), crowding);
  }
  if (!best) return false;

  Job& job = jobs_.at(best->second);
  if (job.tile_pixels != 0) {
    outlook.seconds_per_pixel = job.tile_seconds / job.tile_pixels;
  }
  if (job.pool.InTiles() && !job.pool.has_fixed_tiles() &&
      job.pool.forecast() == nullptr && threads_ >= kThreadsToForecast &&
      outlook.pixels < kTilesToForecast * kUsualTileArea * threads_ &&
      rank == 1) {
    job.pool.BeginForecast();
  }
  if (Forecast* forecast = job.pool.forecast()) {
    if (const std::optional<Rect> scout = forecast->TakeScout(worker)) {
      StartLoan({worker, best->second, {job.pool.pass(), 0, *scout}}, now);
      return true;
    }
    const std::optional<double> speed = forecast->Speed(worker);
    // Other frames' work is taken to cost the same.
    outlook.seconds = forecast->SecondsLeft() / forecast->MeanSpeed() *
                      outlook.pixels / job.pool.pixels();
    outlook.next_seconds_per_pixel =
        forecast->NextSecondsPerPixel() / speed.value_or(forecast->MeanSpeed());
    outlook.knows_speed = speed.has_value();
  }
  const Work work = job.pool.Take(borrower.pace.TileArea(outlook));
  Lend(worker,
       AddPiece({.job = best->second,
                 .work = work,
                 .foretold_seconds =
                     outlook.next_seconds_per_pixel * work.tile.Area()}),
       now);
  return true;
}

void Scheduler::HelpStragglers(std::vector<WorkerId> idle, double now) {
  // First what waits in a queue, largest first; then what has run longest.
  using Urgency = std::tuple<bool, double, PieceId>;
  std::priority_queue<Urgency> stragglers;
  const auto consider = [&](PieceId id, const Piece& piece) {
    if (piece.loans.empty()) return;
    const Loan& newest = loans_.at(piece.loans.back());
    if (!newest.started) {
      stragglers.emplace(true, newest.expected_seconds, id);
      return;
    }
    const double age =
        now - *newest.started - workers_.at(newest.worker).pace.round_trip();
    const size_t wariness = piece.victims.empty() ? 0 : kCopiesForSuspicion;
    if (age >= Patience(piece.loans.size() + wariness)) {
      stragglers.emplace(false, age, id);
    }
  };
  for (const auto& [id, piece] : pieces_) consider(id, piece);

  while (!idle.empty() && !stragglers.empty()) {
    PieceId id = std::get<PieceId>(stragglers.top());
    stragglers.pop();
    const Piece& piece = pieces_.at(id);
    const auto helper = std::ranges::find_if(
        idle, [&](WorkerId worker) { return MayHelp(worker, piece, now); });
    if (helper == idle.end()) continue;

    const LoanId newest = piece.loans.back();
    if (!loans_.at(newest).started) {
      Lend(*helper, id, now);
      Recall(newest, now);
    } else {
      if (loans_.at(newest).work == piece.work) {
        for (const PieceId part : Split(id)) consider(part, pieces_.at(part));
      }
      Lend(*helper, id, now);
    }
    const Worker& worker = workers_.at(*helper);
    if (worker.loans.size() >= worker.pace.threads() || !WantsMore(worker)) {
      idle.erase(helper);
    }
  }
}

bool Scheduler::MayHelp(WorkerId helper, const Piece& piece, double now) const {
  const Worker& worker = workers_.at(helper);
  const Job& job = jobs_.at(piece.job);
  if (job.declined.contains(helper)) return false;
  // It may only have been frozen for a moment, so it helps in the end.
  const std::optional<double> started = loans_.at(piece.loans.back()).started;
  if (worker.lags && now - started.value_or(now) < kSecondsBeforeLaggardsHelp)
    return false;
  if (piece.victims.size() >= kVictimsToIsolate && !worker.loans.empty()) {
    return false;
  }
  const bool holds_it = std::ranges::any_of(
      piece.loans, [&](LoanId id) { return loans_.at(id).worker == helper; });
  if (!holds_it) return true;
  const bool is_a_part = loans_.at(piece.loans.back()).work != piece.work;
  return worker.pace.threads() >= kThreadsToHelpOneself &&
         (is_a_part || MaySplit(piece));
}

bool Scheduler::MaySplit(const Piece& piece) const {
  const WorkPool& pool = jobs_.at(piece.job).pool;
  return piece.victims.empty() && !pool.has_fixed_tiles() &&
         Halve(piece.work.tile, pool.grain());
}

// Cuts a piece in 4 parts, or up to 64 in a large farm, keeps one of them and
// returns the others.
std::vector<Scheduler::PieceId> Scheduler::Split(PieceId id) {
  Piece& piece = pieces_.at(id);
  if (!MaySplit(piece)) return {};
  std::vector<Rect> parts = {piece.work.tile};
  const uint32_t grain = jobs_.at(piece.job).pool.grain();
  const int halvings =
      std::clamp(static_cast<int>(std::bit_width(threads_)) - 3, 2, 6);
  for (int round = 0; round < halvings; ++round) {
    for (size_t i = 0, count = parts.size(); i < count; ++i) {
      if (const auto halves = Halve(parts[i], grain)) {
        parts[i] = halves->first;
        parts.push_back(halves->second);
      }
    }
  }
  piece.foretold_seconds /= parts.size();
  std::vector<PieceId> others;
  for (size_t i = 1; i < parts.size(); ++i) {
    piece.work.tile = parts[i];
    others.push_back(AddPiece(piece));
  }
  piece.work.tile = parts[0];
  return others;
}

void Scheduler::FindPoisons(double now) {
  for (const auto& [job_id, job] : jobs_) {
    for (const PieceId id : job.returned) {
      const Piece& piece = pieces_.at(id);
      if (piece.not_before <= now && IsDeadly(piece.victims, mortality_)) {
        poisons_.push_back(
            {job_id, piece.work, static_cast<int>(piece.victims.size())});
        break;
      }
    }
  }
}

}  // namespace tileray
