// The real worker, with the faults that the variable FAULT names:
//
//   hold      After three tiles, prints "holding" and paints no more until it
//             gets SIGUSR1. Prints "let go" when a held tile is cancelled.
//   slow      Takes a hundred times as long over each tile.
//   crash     Has a segmentation fault on the tile with pixel (70, 40).
//   vanish    Is killed without a word on that tile.
//   short     Drops the last byte of each result.
//   corrupt   Flips a bit in the first chunk that it gets.
//   stranger  Claims to be another release, with another tracer.
//
// These strike when it is about to serve a chunk to a peer, and print
// "serving":
//
//   damages   Flips a bit in it.
//   mute      Sends nothing, as if it were cut off from its peers.
//   dies      Is killed.
//   freezes   Is stopped.

#include <google/protobuf/message_lite.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <utility>

#include "absl/strings/match.h"
#include "common/wire/packed_tile.h"
#include "proto/render.pb.h"
#include "worker/program.h"

namespace tileray {
namespace {

using Clock = std::chrono::steady_clock;

std::string faults;
std::atomic<bool> released = false;

bool Has(const char* fault) { return absl::StrContains(faults, fault); }

void Say(const char* line) {
  std::puts(line);
  std::fflush(stdout);
}

// The task's control is all that there is to wait on, so this polls.
template <typename Condition>
void Dawdle(const TaskControl& control, Condition done) {
  while (!control.Cancelled() && !done()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

class FaultyPainter final : public Painter {
 public:
  explicit FaultyPainter(std::unique_ptr<Painter> real)
      : real_(std::move(real)) {}

  void PaintTile(const Rect& tile, std::span<std::byte> pixels,
                 const TaskControl& control) override {
    static std::atomic<int> tiles = 0;
    if (Has("hold") && ++tiles > 3 && !released) {
      Say("holding");
      Dawdle(control, [] { return released.load(); });
      if (control.Cancelled()) Say("let go");
    }
    if (70 - tile.left < tile.width && 40 - tile.top < tile.height) {
      if (Has("crash")) std::raise(SIGSEGV);
      if (Has("vanish")) std::raise(SIGKILL);
    }
    const Clock::time_point start = Clock::now();
    real_->PaintTile(tile, pixels, control);
    if (Has("slow")) {
      Say("dawdling");
      const auto end = start + 100 * (Clock::now() - start);
      Dawdle(control, [&] { return Clock::now() >= end; });
    }
  }
  std::string RunSharedUnit(uint32_t pass, uint32_t unit, Slice slice,
                            const TaskControl& control) override {
    static std::atomic<int> units = 0;
    if (Has("hold") && ++units > 3 && !released) {
      Say("holding a unit");
      Dawdle(control, [] { return released.load(); });
    }
    return real_->RunSharedUnit(pass, unit, slice, control);
  }
  uint64_t rays() const override { return real_->rays(); }

 private:
  std::unique_ptr<Painter> real_;
};

class FaultyTracer final : public Tracer {
 public:
  explicit FaultyTracer(std::unique_ptr<Tracer> real)
      : real_(std::move(real)) {}

  std::unique_ptr<Painter> NewPainter() const override {
    return std::make_unique<FaultyPainter>(real_->NewPainter());
  }
  bool AcceptSharedPass(std::span<const std::string> results) override {
    return real_->AcceptSharedPass(results);
  }

 private:
  std::unique_ptr<Tracer> real_;
};

class FaultyModule final : public TracerModule {
 public:
  explicit FaultyModule(const TracerModule& real) : real_(real) {}

  const char* cpu_level() const override { return real_.cpu_level(); }
  std::unique_ptr<Tracer> NewTracer(const Scene& scene,
                                    const RenderSettings& settings,
                                    int threads) const override {
    return std::make_unique<FaultyTracer>(
        real_.NewTracer(scene, settings, threads));
  }
  std::unique_ptr<Probe> NewProbe(const Scene& scene) const override {
    return real_.NewProbe(scene);
  }

 private:
  const TracerModule& real_;
};

class FaultyStream final : public Stream {
 public:
  explicit FaultyStream(std::shared_ptr<Stream> real)
      : real_(std::move(real)) {}

  void Send(Bytes message) override {
    proto::Reports reports;
    if (!reports.ParseFromString(*message)) std::abort();
    for (proto::Report& report : *reports.mutable_reports()) {
      if (Has("short") && report.has_result()) {
        proto::Result& result = *report.mutable_result();
        if (result.row_bytes() != 0) {
          result.set_data(
              UnpackTile(result.data(), result.row_bytes()).value_or(" "));
          result.clear_row_bytes();
        }
        result.mutable_data()->pop_back();
      }
      if (Has("stranger") && report.has_hello()) {
        report.mutable_hello()->set_version("99.0\x1b[2J");
        report.mutable_hello()->set_tracer_identity("0123456789abcdef");
      }
    }
    real_->Send(Serialize(reports));
  }
  void Close(const absl::Status& status) override { real_->Close(status); }

 private:
  std::shared_ptr<Stream> real_;
};

class FaultySession final : public StreamHandler, private Incoming {
 public:
  explicit FaultySession(std::shared_ptr<StreamHandler> real)
      : real_(std::move(real)) {}

  void OnOpened(std::shared_ptr<Stream> stream) override {
    real_->OnOpened(std::make_shared<FaultyStream>(std::move(stream)));
  }
  void OnMessage(Incoming& message) override {
    if (!message.ParseInto(commands_)) std::abort();
    for (proto::Command& command : *commands_.mutable_commands()) {
      if (Has("corrupt") && command.transfer().chunks_size() != 0 &&
          !released.exchange(true)) {
        command.mutable_transfer()->mutable_chunks(0)->back() ^= 1;
      }
    }
    real_->OnMessage(*this);
  }
  void OnClosed(const absl::Status& status) override {
    real_->OnClosed(status);
  }

 private:
  bool ParseInto(google::protobuf::MessageLite& message) override {
    return message.ParseFromString(commands_.SerializeAsString());
  }

  std::shared_ptr<StreamHandler> real_;
  proto::Commands commands_;
};

class FaultyRelay final : public StreamHandler, public Stream {
 public:
  explicit FaultyRelay(std::shared_ptr<StreamHandler> real)
      : real_(std::move(real)) {}

  void OnOpened(std::shared_ptr<Stream> stream) override {
    stream_ = std::move(stream);
    real_->OnOpened({stream_, this});  // This outlives the real one.
  }
  void OnMessage(Incoming& message) override { real_->OnMessage(message); }
  void OnClosed(const absl::Status& status) override {
    real_->OnClosed(status);
  }

  void Send(Bytes message) override {
    Say("serving");
    if (Has("mute")) return;
    if (Has("dies")) std::raise(SIGKILL);
    if (Has("freezes")) std::raise(SIGSTOP);
    std::string bytes = *message;
    if (Has("damages")) bytes[bytes.size() - 9] ^= 1;
    stream_->Send(std::make_shared<std::string>(std::move(bytes)));
  }
  void Close(const absl::Status& status) override { stream_->Close(status); }

 private:
  std::shared_ptr<StreamHandler> real_;
  std::shared_ptr<Stream> stream_;
};

}  // namespace
}  // namespace tileray

int main(int argc, char** argv) {
  if (const char* name = std::getenv("FAULT")) tileray::faults = name;
  std::signal(SIGUSR1, [](int) { tileray::released = true; });
  return tileray::RunWorker(
      argc, argv,
      {.tracer = [](const auto& real) -> const tileray::TracerModule& {
         static const tileray::FaultyModule module(real);
         return module;
       },
       .session =
           [](auto real) {
             return std::make_shared<tileray::FaultySession>(std::move(real));
           },
       .relay =
           [](auto real) {
             return std::make_shared<tileray::FaultyRelay>(std::move(real));
           }});
}
