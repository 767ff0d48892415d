#include "tests/cluster/benchmark/stand_ins.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <set>
#include <utility>

#include "common/system/machine.h"
#include "common/wire/messages.h"
#include "common/wire/packed_tile.h"
#include "worker/relay.h"

namespace tileray {

class StandIns::StandIn final : public StreamHandler,
                                public std::enable_shared_from_this<StandIn> {
 public:
  StandIn(StandIns& all, size_t number)
      : all_(all),
        peers_(&*all.dialer_),
        number_(number),
        speed_(all.options_.speeds[number % all.options_.speeds.size()]) {}

  void OnOpened(std::shared_ptr<Stream> stream) override {
    stream_ = std::move(stream);
    proto::Report report;
    proto::Hello& hello = *report.mutable_hello() = OwnHello();
    hello.set_threads(1);
    hello.set_cpu_level("stand-in");
    hello.set_instance(number_);
    hello.set_ticket(all_.ticket_);
    Send(std::move(report));
  }

  void OnMessage(Incoming& message) override {
    proto::Commands commands;
    if (!message.ParseInto(commands)) return;
    for (const proto::Command& command : commands.commands()) {
      if (command.has_transfer()) {
        Fetch(command.transfer());
        continue;
      }
      const std::lock_guard lock(all_.mutex_);
      Obey(command);
    }
    const std::lock_guard lock(all_.mutex_);
    StartNext();
  }

  void OnClosed(const absl::Status& /*status*/) override { peers_.CloseAll(); }

 private:
  void Obey(const proto::Command& command) {
    proto::Report report;
    report.set_frame(command.frame());
    if (command.has_ping()) {
      report.set_pong(command.ping());
      Send(std::move(report));
    } else if (command.has_manifest()) {
      const uint32_t payload = command.manifest().payload();
      std::vector<std::string>& names = names_[payload];
      std::set<uint32_t>& missing = missing_[payload];
      report.mutable_need()->set_payload(payload);
      for (const auto& table : command.manifest().tables().tables()) {
        for (const std::string& name : table.chunk_names()) {
          if (std::ranges::count(names, name) == 0) {
            missing.insert(names.size());
            report.mutable_need()->add_indices(names.size());
          }
          names.push_back(name);
        }
      }
      Send(std::move(report));
    } else if (command.has_pack_tiles()) {
      packs_tiles_ = true;
    } else if (command.has_attempt()) {
      waiting_.push_back(command.attempt());
    } else if (command.has_cancel_attempt()) {
      std::erase_if(waiting_, [&](const proto::Attempt& attempt) {
        return attempt.id() == command.cancel_attempt();
      });
      if (running_ == command.cancel_attempt()) running_.reset();
    }
  }

  void Fetch(const proto::Transfer& transfer) {
    std::vector<std::string> names;
    for (const uint32_t index : transfer.indices()) {
      names.push_back(names_[transfer.payload()][index]);
    }
    for (int i = 0; i < transfer.chunks_size(); ++i) {
      all_.cache_.Add(names[i], transfer.chunks(i), all_.ticket_);
    }
    if (!transfer.has_peer()) return Arrive(transfer, true);
    peers_.Fetch(transfer.peer(), names,
                 [self = shared_from_this(), transfer](const auto& chunks) {
                   self->Arrive(transfer, !chunks.empty());
                 });
  }

  void Arrive(const proto::Transfer& transfer, bool ok) {
    proto::Report report;
    report.mutable_transferred()->set_id(transfer.id());
    report.mutable_transferred()->set_ok(ok);
    Send(std::move(report));
    const std::lock_guard lock(all_.mutex_);
    for (const uint32_t index : transfer.indices()) {
      if (ok) missing_[transfer.payload()].erase(index);
    }
    StartNext();
  }

  // As in a real worker, payloads are taken in when a task waits for them.
  void StartNext() {
    if (loading_ || running_ || waiting_.empty()) return;
    const uint64_t attempt = waiting_.front().id();
    const Task task = TaskOf(waiting_.front());
    if (loaded_ <= task.pass) {
      if (!missing_.contains(loaded_) || !missing_[loaded_].empty()) return;
      loading_ = true;
      After(all_.options_.loading_seconds(loaded_++) / speed_,
            [this] { loading_ = false; });
      return;
    }
    waiting_.pop_front();
    running_ = attempt;
    if (idle_since_) {
      all_.idle_spans_.emplace_back(*std::exchange(idle_since_, {}),
                                    SteadySeconds());
    }
    const double seconds = all_.options_.task_seconds(task) / speed_;
    After(seconds, [this, attempt, task, seconds] {
      if (running_ == attempt) Finish(attempt, task, seconds);
    });
  }

  void Finish(uint64_t attempt, const Task& task, double seconds) {
    running_.reset();
    proto::Report report;
    proto::Result& result = *report.mutable_result();
    result.set_attempt(attempt);
    result.set_seconds(seconds);
    result.set_data(all_.options_.result(task));
    if (packs_tiles_ && task.IsTile()) {
      result.set_row_bytes(3 * task.tile.width);
      result.set_data(
          PackTile(std::move(*result.mutable_data()), result.row_bytes()));
    }
    Send(std::move(report));
    idle_since_ = SteadySeconds();
  }

  void After(double seconds, std::function<void()> action) {
    all_.timers_.emplace(
        SteadySeconds() + seconds,
        [self = shared_from_this(), action = std::move(action)] {
          action();
          self->StartNext();
        });
    all_.changed_.notify_one();
  }

  void Send(proto::Report report) {
    proto::Reports reports;
    *reports.add_reports() = std::move(report);
    stream_->Send(Serialize(reports));
  }

  StandIns& all_;
  RelayClient peers_;
  const size_t number_;
  const double speed_;
  std::shared_ptr<Stream> stream_;
  std::map<uint32_t, std::vector<std::string>> names_;  // By payload.
  std::map<uint32_t, std::set<uint32_t>> missing_;
  uint32_t loaded_ = 0;  // Payloads.
  bool loading_ = false;
  bool packs_tiles_ = false;
  std::optional<double> idle_since_;
  std::deque<proto::Attempt> waiting_;
  std::optional<uint64_t> running_;
};

StandIns::StandIns(Options options) : options_(std::move(options)) {
  listener_ = Listener::Start(
                  {.addresses = std::vector<HostPort>(options_.speeds.size(),
                                                      {"127.0.0.1", 0}),
                   .accept =
                       [this](const std::string&) {
                         return std::make_shared<StandIn>(*this, accepted_++);
                       },
                   .accept_peer =
                       [this](const std::string&) {
                         return std::make_shared<RelayServer>(cache_);
                       }})
                  .value();
  timer_thread_.emplace([this] { RunTimers(); });
}

StandIns::~StandIns() {
  dialer_.reset();
  listener_.reset();
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  changed_.notify_one();
}

std::string StandIns::addresses() const {
  std::string list;
  for (const HostPort& address : listener_->addresses()) {
    list += address.ToString() + ",";
  }
  return list;
}

double StandIns::LongestIdle(double from, double to) {
  const std::lock_guard lock(mutex_);
  double longest = 0;
  for (const auto& [start, end] : idle_spans_) {
    longest = std::max(longest, std::min(end, to) - std::max(start, from));
  }
  return longest;
}

void StandIns::RunTimers() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const double wait =
        timers_.empty() ? 1 : timers_.begin()->first - SteadySeconds();
    if (wait > 0) {
      changed_.wait_for(lock, std::chrono::duration<double>(wait));
    } else {
      timers_.extract(timers_.begin()).mapped()();
    }
  }
}

}  // namespace tileray
