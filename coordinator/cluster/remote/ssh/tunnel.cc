#include "coordinator/cluster/remote/ssh/tunnel.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "common/system/machine.h"
#include "common/wire/messages.h"
#include "coordinator/cluster/remote/ssh/bundle.h"
#include "coordinator/cluster/remote/ssh/login_turn.h"

namespace tileray {
namespace {

constexpr std::string_view kFarSide =
#include "coordinator/cluster/far_side.inc"
    ;

std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<std::string> SshCommand(const SshHost& host) {
  std::vector<std::string> command = {"ssh"};
  if (const std::string own = Environment("TILERAY_SSH"); !own.empty()) {
    command = {"sh", "-c", own + " \"$@\"", "TILERAY_SSH"};
  }
  // No terminal, X11 or agent there.
  command.insert(command.end(), {"-T", "-x", "-a"});
  for (const char* option :
       {"BatchMode=yes",
        // What the user's config holds for logging in by hand.
        "ClearAllForwardings=yes", "PermitLocalCommand=no",
        "RemoteCommand=none",
        // So that ssh ends by itself, even if we are killed.
        "ConnectTimeout=20", "ServerAliveInterval=5",
        "ServerAliveCountMax=4"}) {
    command.insert(command.end(), {"-o", option});
  }
  if (!host.user.empty()) command.insert(command.end(), {"-l", host.user});
  if (host.port != 0) {
    command.insert(command.end(), {"-p", absl::StrCat(host.port)});
  }
  command.insert(command.end(), {"--", host.host, "sh"});
  return command;
}

// Our half of what far_side.sh describes.
class Dialogue {
 public:
  Dialogue(int socket, const std::atomic<bool>& abandoned)
      : socket_(socket), abandoned_(abandoned) {}

  // A failure shows in the next question, after ssh has had its say.
  void Say(std::string_view text) {
    while (!text.empty() && Await(POLLOUT)) {
      const ssize_t sent =
          send(socket_, text.data(), text.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (sent < 0 && errno != EAGAIN) return;
      text.remove_prefix(std::max<ssize_t>(sent, 0));
    }
  }

  // Skips what login scripts print. Reads byte by byte, since gRPC follows.
  absl::StatusOr<std::string> NextQuestion() {
    constexpr size_t kMostChatter = 1 << 20;
    constexpr std::string_view kMark = "tileray-ssh ";
    std::string line;
    for (size_t count = 0; count < kMostChatter && Await(POLLIN); ++count) {
      char c = 0;
      if (recv(socket_, &c, 1, 0) != 1) {
        return absl::UnavailableError(
            absl::StrCat("ssh ended before the worker began", last_chatter_));
      }
      if (c != '\n') {
        line += c;
      } else if (line.starts_with(kMark)) {
        return Printable(line.substr(kMark.size()));
      } else if (!line.empty()) {
        last_chatter_ = ": " + Printable(std::exchange(line, {}));
      }
    }
    return absl::DeadlineExceededError("its shell does not answer");
  }

 private:
  bool Await(int16_t event) {
    constexpr double kPatienceSeconds = 120;
    const double deadline = SteadySeconds() + kPatienceSeconds;
    while (!abandoned_ && !timed_out_) {
      pollfd watched = {socket_, event};
      if (poll(&watched, 1, /*timeout=*/50) > 0) return true;
      timed_out_ = SteadySeconds() > deadline;
    }
    return false;
  }

  const int socket_;
  const std::atomic<bool>& abandoned_;
  bool timed_out_ = false;
  std::string last_chatter_;
};

absl::StatusOr<const Bundle*> BundleFor(absl::string_view question) {
  if (!absl::ConsumePrefix(&question, "machine Linux ") ||
      absl::StrContains(question, '/')) {
    return absl::FailedPreconditionError(
        absl::StrCat("a worker needs Linux, and it runs ",
                     absl::StripPrefix(question, "machine ")));
  }
  return Bundle::For(std::string(question));
}

}  // namespace

Tunnel::Tunnel(const SshHost& host)
    : socket_(std::async(std::launch::async, &Tunnel::Open, this, host)) {}

Tunnel::~Tunnel() { abandoned_ = true; }

bool Tunnel::IsReady() const {
  return socket_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

absl::StatusOr<Descriptor> Tunnel::TakeSocket() { return socket_.get(); }

std::string Tunnel::Explain(const std::string& failure) const {
  const std::string words = ssh_->LastWords();
  return words.empty() ? failure : absl::StrCat(words, " (", failure, ")");
}

std::string Tunnel::ExplainEnd(const absl::Status& end) const {
  const std::string words = ssh_->LastWords();
  return absl::IsUnavailable(end) && !words.empty()
             ? words
             : Explain(std::string(end.message()));
}

absl::StatusOr<Descriptor> Tunnel::Open(const SshHost& host) {
  std::optional<LoginTurn> turn(abandoned_);
  if (abandoned_) return absl::CancelledError();
  absl::StatusOr<std::unique_ptr<Child>> ssh = Child::Start(SshCommand(host));
  if (!ssh.ok()) return ssh.status();
  ssh_ = *std::move(ssh);
  Dialogue dialogue(ssh_->socket().get(), abandoned_);
  dialogue.Say(kFarSide);
  absl::StatusOr<std::string> question = dialogue.NextQuestion();
  turn.reset();
  if (!question.ok()) {
    const std::string why = ExplainEnd(question.status());
    if (absl::StrContains(why, "Host key verification failed") ||
        absl::StrContains(why, "Permission denied (") ||
        absl::StrContains(why, "authentication failures")) {
      return absl::PermissionDeniedError(absl::StrCat(
          why, " (`ssh ", host.ToString(), "` must work with no question)"));
    }
    return absl::UnavailableError(why);
  }

  const absl::StatusOr<const Bundle*> bundle = BundleFor(*question);
  if (!bundle.ok()) return bundle.status();
  dialogue.Say(absl::StrCat(
      (*bundle)->name(), "\n", (*bundle)->index(), "\n",
      absl::StrReplaceAll(Environment("TILERAY_WORKER_FLAGS"), {{"\n", " "}}),
      "\n"));
  while ((question = dialogue.NextQuestion()).ok()) {
    if (*question == "ready") return std::move(ssh_->socket());
    const std::string& bytes =
        *question == "send gzip" ? (*bundle)->gzipped() : (*bundle)->plain();
    dialogue.Say(absl::StrCat(bytes.size(), "\n"));
    dialogue.Say(bytes);
  }
  return absl::UnavailableError(ExplainEnd(question.status()));
}

}  // namespace tileray
