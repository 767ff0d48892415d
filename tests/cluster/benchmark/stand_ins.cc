#include "tests/cluster/benchmark/stand_ins.h"

#include <chrono>
#include <deque>
#include <utility>

#include "common/system/machine.h"
#include "common/wire/messages.h"

namespace tileray {

class StandIns::StandIn final : public StreamHandler,
                                public std::enable_shared_from_this<StandIn> {
 public:
  StandIn(StandIns& all, size_t number)
      : all_(all),
        number_(number),
        speed_(all.options_.speeds[number % all.options_.speeds.size()]) {}

  void OnOpened(std::shared_ptr<Stream> stream) override {
    stream_ = std::move(stream);
    proto::Report report;
    proto::Hello& hello = *report.mutable_hello() = OwnHello();
    hello.set_threads(1);
    hello.set_cpu_level("stand-in");
    hello.set_instance(number_);
    Send(std::move(report));
  }

  void OnMessage(Incoming& message) override {
    proto::Commands commands;
    if (!message.ParseInto(commands)) return;
    const std::lock_guard lock(all_.mutex_);
    for (const proto::Command& command : commands.commands()) Obey(command);
    StartNext();
  }

  void OnClosed(const absl::Status& /*status*/) override {}

 private:
  void Obey(const proto::Command& command) {
    proto::Report report;
    report.set_frame(command.frame());
    if (command.has_ping()) {
      report.set_pong(command.ping());
      Send(std::move(report));
    } else if (command.has_manifest()) {
      for (const proto::TableManifest& table : command.manifest().tables()) {
        for (int i = 0; i < table.chunk_names_size(); ++i) {
          report.mutable_need()->add_indices(missing_chunks_++);
        }
      }
      Send(std::move(report));
    } else if (command.has_chunk() && --missing_chunks_ == 0) {
      report.mutable_prepared();
      After(all_.options_.loading_seconds / speed_, [this, report] {
        loaded_ = true;
        Send(report);
      });
    } else if (command.has_attempt()) {
      waiting_.push_back(command.attempt());
    } else if (command.has_cancel_attempt()) {
      std::erase_if(waiting_, [&](const proto::Attempt& attempt) {
        return attempt.id() == command.cancel_attempt();
      });
      if (running_ == command.cancel_attempt()) running_.reset();
    }
  }

  void StartNext() {
    if (!loaded_ || running_ || waiting_.empty()) return;
    const uint64_t attempt = waiting_.front().id();
    const Rect tile = TaskOf(waiting_.front()).tile;
    waiting_.pop_front();
    running_ = attempt;
    const double seconds = all_.options_.tile_seconds(tile) / speed_;
    After(seconds, [this, attempt, tile, seconds] {
      if (running_ != attempt) return;
      running_.reset();
      proto::Report report;
      report.mutable_result()->set_attempt(attempt);
      report.mutable_result()->set_seconds(seconds);
      report.mutable_result()->set_data(all_.options_.pixels(tile));
      Send(std::move(report));
    });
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
  const size_t number_;
  const double speed_;
  std::shared_ptr<Stream> stream_;
  uint32_t missing_chunks_ = 0;
  bool loaded_ = false;
  std::deque<proto::Attempt> waiting_;
  std::optional<uint64_t> running_;
};

StandIns::StandIns(Options options) : options_(std::move(options)) {
  listener_ = Listener::Start({.addresses = std::vector<HostPort>(
                                   options_.speeds.size(), {"127.0.0.1", 0}),
                               .accept =
                                   [this](const std::string&) {
                                     return std::make_shared<StandIn>(
                                         *this, accepted_++);
                                   }})
                  .value();
  timer_thread_.emplace([this] { RunTimers(); });
}

StandIns::~StandIns() {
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
