#ifndef COORDINATOR_SCHEDULER_SCHEDULER_H_
#define COORDINATOR_SCHEDULER_SCHEDULER_H_

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "common/crew/work.h"
#include "coordinator/scheduler/pace.h"
#include "coordinator/scheduler/suspicion.h"
#include "coordinator/scheduler/work_pool.h"

namespace tileray {

using JobId = uint64_t;
using LoanId = uint64_t;

struct Order {
  enum class Kind { kLend, kRecall };

  Kind kind = Kind::kLend;
  WorkerId worker = 0;
  LoanId loan = 0;
  JobId job = 0;
  Work work;
};

// Work that kills the workers that it is lent to.
struct Poison {
  JobId job = 0;
  Work work;
  int victims = 0;
};

// Decides which worker does what. It does no I/O, has no clock (`now` is in
// seconds) and is not thread-safe. Tell it what happened, then call Plan().
//
// Work that has left its pool is a *piece* until it is done. Pieces never
// overlap, but loans do: an idle thread is lent part of what a slow one holds,
// and the first result for a piece wins.
class Scheduler {
 public:
  // Jobs with lower numbers are older.
  void AddJob(JobId job, WorkPool pool);
  // Its loans end with no recall.
  void RemoveJob(JobId job);
  bool Finished(JobId job) const;
  // Whether some worker is there and has not declined it.
  bool HasTaker(JobId job) const;

  void Join(WorkerId worker, const Pace& pace);
  void SetRoundTrip(WorkerId worker, double seconds);
  // If it `may_have_died`, what it held is suspected of killing it.
  void Leave(WorkerId worker, bool may_have_died, double now);
  // The worker that left did not die after all.
  void Acquit(WorkerId worker);
  // The worker says that this loan is making it crash.
  void Blame(WorkerId worker, LoanId loan);

  // Ends its loans of the job, which is offered again only after a while.
  void Decline(WorkerId worker, JobId job, double now);
  void Accept(WorkerId worker, JobId job);

  // Nothing if the worker does not hold that loan, or no longer.
  std::optional<Order> FindLoan(WorkerId worker, LoanId loan) const;
  // Ends a loan that is held. Returns the parts of it that nobody finished
  // before; over all calls, each pixel and unit is returned exactly once.
  std::vector<Work> Complete(LoanId loan, double seconds, double now);
  size_t LoanCount(WorkerId worker) const;

  // What to tell the workers, in order. Also call it as time passes.
  std::vector<Order> Plan(double now);
  // Jobs that must be removed, as Blame() and Plan() have found.
  std::vector<Poison> TakePoisons();
  // Its work with the most victims, if that has enough to have been lent alone.
  std::optional<Poison> ChiefSuspect(JobId job) const;

 private:
  using PieceId = uint64_t;

  struct Piece {
    JobId job = 0;
    Work work;
    double foretold_seconds = 0;  // By a forecast.
    std::vector<LoanId> loans;    // That cover it, oldest first.
    std::vector<Victim> victims;
    double not_before = 0;  // Of a piece that was handed back.
  };
  struct Loan {
    WorkerId worker = 0;
    JobId job = 0;
    Work work;
    std::vector<PieceId> pieces;  // Of it, that are not done. A scout has none.
    double rival_seconds = 0;  // What others took for the pieces that they won.
    double expected_seconds = 0;
    double lent = 0;
    // When a thread became free for it; nothing while it waits in the queue.
    std::optional<double> started;
    bool alone = false;  // The worker gets nothing else meanwhile.
  };
  struct Worker {
    Pace pace;
    std::deque<LoanId> loans;  // In the order in which it starts them.
    double waiting_seconds = 0;
    std::optional<JobId> job;  // The one that it was last lent.
    bool lags = false;  // It lost its last race by far, so it is no help.
  };
  struct Job {
    WorkPool pool;
    size_t pieces = 0;
    std::vector<PieceId> returned;        // Pieces with no loan.
    std::map<WorkerId, double> declined;  // With the time to ask again.
    std::vector<Work> blamed;
    size_t threads = 0;  // Of the workers whose job it is.
    double tile_seconds = 0;
    uint64_t tile_pixels = 0;
  };

  // scheduler.cc: keeping the books.
  void PassTime(double now);
  PieceId AddPiece(Piece piece);
  void Lend(WorkerId worker, PieceId piece, double now);
  LoanId StartLoan(Loan loan, double now);
  void EndLoan(LoanId id, double now);
  void Recall(LoanId id, double now);
  void SetJob(Worker& worker, std::optional<JobId> job);

  // planning.cc: choosing what to lend.
  bool WantsMore(const Worker& worker) const;
  bool MayTake(WorkerId worker, const Job& job, double now) const;
  bool LendReturned(WorkerId worker, double now);
  bool LendFresh(WorkerId worker, double now);
  void HelpStragglers(std::vector<WorkerId> idle, double now);
  bool MayHelp(WorkerId helper, const Piece& piece, double now) const;
  bool MaySplit(const Piece& piece) const;
  std::vector<PieceId> Split(PieceId id);
  void FindPoisons(double now);

  std::map<JobId, Job> jobs_;
  std::unordered_map<WorkerId, Worker> workers_;
  std::set<WorkerId> hungry_;  // Includes every worker that wants more.
  std::unordered_map<PieceId, Piece> pieces_;
  std::unordered_map<LoanId, Loan> loans_;
  size_t threads_ = 0;
  uint64_t next_id_ = 1;
  std::vector<Order> orders_;
  std::vector<Poison> poisons_;
  double next_help_ = 0;
  double latest_ = 0;  // The time of the last plan or death.
  Mortality mortality_;
};

}  // namespace tileray

#endif  // COORDINATOR_SCHEDULER_SCHEDULER_H_
