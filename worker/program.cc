#include "worker/program.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/module/loader.h"
#include "common/net/describe.h"
#include "common/net/listener.h"
#include "common/system/machine.h"
#include "common/system/thread.h"
#include "common/terminal/terminal.h"
#include "common/wire/messages.h"
#include "worker/attach.h"
#include "worker/crash_notice.h"
#include "worker/flags.h"
#include "worker/log.h"
#include "worker/service.h"

namespace tileray {
namespace {

int Fail(const absl::Status& status) {
  std::fprintf(stderr, "tileray-worker: %s\n",
               WithoutControls(std::string(status.message())).c_str());
  return absl::IsInvalidArgument(status) ? 2 : 1;
}

absl::Status CheckHealth(HostPort address, const std::optional<Key>& key) {
  if (address.host == "::" || address.host == "0.0.0.0") {
    address.host = "127.0.0.1";
  }
  const absl::StatusOr<std::vector<HostPort>> numeric = Resolve(address);
  absl::Status status = numeric.status();
  if (status.ok()) {
    Dialer dialer(key);
    status = DescribeWorker(dialer, numeric->front()).get().status();
  }
  if (status.ok()) return status;
  return absl::UnavailableError(
      absl::StrCat(address.ToString(), ": ", status.message()));
}

Service::Options ServiceOptions(const WorkerFlags& flags) {
  constexpr uint64_t kMegabyte = 1'000'000;
  constexpr uint64_t kLargestDefaultCache = 4000 * kMegabyte;
  const int threads = flags.threads == 0 ? DefaultThreadCount() : flags.threads;
  const uint64_t memory = flags.memory_mb == 0 ? MemoryLimitBeside(threads)
                                               : flags.memory_mb * kMegabyte;
  const uint64_t cache = std::min(
      memory, flags.cache_mb ? *flags.cache_mb * kMegabyte
                             : std::min(memory / 8, kLargestDefaultCache));
  return {
      .threads = threads, .memory_bytes = memory - cache, .cache_bytes = cache};
}

// Returns why the worker should stop.
std::string AwaitEnd(const WorkerFlags& flags, const sigset_t& stop_signals,
                     Service& service) {
  constexpr timespec kTick = {.tv_nsec = 500'000'000};
  while (sigtimedwait(&stop_signals, nullptr, &kTick) < 0) {
    if (service.SecondsAlone() >= flags.idle_seconds) {
      return "no coordinator has come";
    }
  }
  return "unfinished tiles go back to their coordinators";
}

// `entrance` says where to listen. Returns only if it cannot start.
absl::Status Serve(const WorkerFlags& flags, Listener::Options entrance,
                   const WorkerWrappers& wrappers) {
  // Blocked before any thread starts, so that only sigwait() takes them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGTERM);
  sigaddset(&stop_signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);

  const absl::StatusOr<const TracerModule*>& loaded = LoadTracerModule();
  if (!loaded.ok()) return loaded.status();
  const TracerModule& tracer =
      wrappers.tracer ? wrappers.tracer(**loaded) : **loaded;
  Service::Options options = ServiceOptions(flags);
  options.has_peers = !entrance.addresses.empty();
  options.key = entrance.key;
  Service service(tracer, options);

  const bool is_keyless = !entrance.key && flags.attach.empty();
  entrance.max_unread_bytes = (size_t{4} + options.threads) << 26;
  entrance.accept = [&](const std::string& caller) {
    std::shared_ptr<StreamHandler> session = service.Accept(caller);
    return session && wrappers.session ? wrappers.session(session) : session;
  };
  entrance.accept_peer = [&](const std::string&) {
    return wrappers.relay ? wrappers.relay(service.AcceptPeer())
                          : service.AcceptPeer();
  };
  entrance.describe = [&](proto::Description& d) { service.Describe(d); };
  entrance.cancel = [&](const proto::CancelRequest& request,
                        proto::Description& d) {
    service.Describe(d, &request);
  };
  entrance.complain = [](const std::string& line) { Log(line); };
  absl::StatusOr<std::unique_ptr<Listener>> listener =
      Listener::Start(std::move(entrance));
  if (!listener.ok()) return listener.status();
  InstallCrashNotice([&](const TracerPool::Activity& activity) {
    service.SayCrashing(activity);
    Log("the tracer has crashed");
  });

  Log(absl::StrCat(
      "tileray-worker ", DescribeVersion(OwnHello()), ": ", options.threads,
      options.threads == 1 ? " thread, " : " threads, ", tracer.cpu_level(),
      ", ", Megabytes(options.memory_bytes), " for scenes"));
  if (is_keyless) {
    Log(absl::StrCat(
        "no key, so for this user of this machine only; to serve others, ",
        kHowToMakeAKey));
  }
  for (const HostPort& address : (*listener)->addresses()) {
    std::printf("listening on %s\n", address.ToString().c_str());
  }
  std::fflush(stdout);

  Log("stopping; " + AwaitEnd(flags, stop_signals, service));
  if (!flags.attach.empty()) RemoveSocketAndLog(flags.attach);
  service.SayGoodbye();
  listener->reset();
  // A thread may be building trees, which cannot be cancelled.
  std::_Exit(0);
}

absl::Status AttachToSharedWorker(const WorkerFlags& flags,
                                  const WorkerWrappers& wrappers) {
  // Found here, a fault reaches the user and not only a log.
  if (!LoadTracerModule().ok()) return LoadTracerModule().status();
  return Attach(flags.attach, [&](Descriptor socket) {
    Fail(Serve(flags, {.private_socket = std::move(socket)}, wrappers));
  });
}

}  // namespace

int RunWorker(int argc, char** argv, const WorkerWrappers& wrappers) {
  ReserveStandardStreams();
  LimitThreadOverheads();
  const absl::StatusOr<WorkerFlags> flags = ParseWorkerFlags(argc, argv);
  if (!flags.ok()) return Fail(flags.status());
  if (!flags->text_to_print.empty()) {
    std::fputs(flags->text_to_print.c_str(), stdout);
    return 0;
  }
  if (!flags->attach.empty())
    return Fail(AttachToSharedWorker(*flags, wrappers));
  const absl::StatusOr<std::optional<Key>> key = LoadKey(flags->key_file);
  if (!key.ok()) return Fail(key.status());

  std::string listen = flags->listen;
  if (listen.empty() ||
      (listen.starts_with(':') && !listen.starts_with("::"))) {
    listen.insert(0, *key ? "[::]" : "127.0.0.1");
  }
  const absl::StatusOr<HostPort> address = ParseHostPort(listen);
  if (!address.ok()) return Fail(address.status());

  const absl::Status status =
      flags->check
          ? CheckHealth(*address, *key)
          : Serve(*flags, {.addresses = {*address}, .key = *key}, wrappers);
  return status.ok() ? 0 : Fail(status);
}

}  // namespace tileray
