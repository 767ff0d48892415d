#include "coordinator/cluster/remote/ssh/ssh_contact.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

// Logins are dear, and hosts ban those who keep failing at them.
constexpr double kShortestPauseSeconds = 1;
constexpr double kLongestPauseSeconds = 20;
constexpr double kPauseAfterDenialSeconds = 600;

}  // namespace

std::optional<std::string> SshContact::Tend(double now) {
  if (link_) {
    if (const auto outcome = link_->outcome())
      return TakeOutcome(*outcome, now);
    link_->Tick(now);
  } else if (!tunnel_) {
    if (now >= dial_at_ && !(twin_ && context_.registry.IsPresent(*twin_))) {
      tunnel_ = std::make_unique<Tunnel>(host_);
    }
  } else if (tunnel_->IsReady()) {
    absl::StatusOr<Descriptor> socket = tunnel_->TakeSocket();
    if (!socket.ok()) return Fail(socket.status(), now);
    link_ = std::make_shared<RemoteLink>(context_, host_.ToString());
    context_.dialer.Dial(*std::move(socket), link_);
  }
  return std::nullopt;
}

std::optional<std::string> SshContact::TakeOutcome(
    const RemoteLink::Outcome& outcome, double now) {
  link_.reset();
  twin_ = outcome.twin;
  if (outcome.joined || outcome.twin) {
    tunnel_.reset();
    pause_seconds_ = 0;
    return std::nullopt;
  }
  return Fail(
      absl::UnavailableError(outcome.refused ? outcome.why
                                             : tunnel_->Explain(outcome.why)),
      now);
}

std::string SshContact::Fail(const absl::Status& why, double now) {
  tunnel_.reset();
  pause_seconds_ = absl::IsPermissionDenied(why)
                       ? kPauseAfterDenialSeconds
                       : std::clamp(2 * pause_seconds_, kShortestPauseSeconds,
                                    kLongestPauseSeconds);
  dial_at_ = now + pause_seconds_;
  return absl::StrCat("cannot use worker ", host_.ToString(), ": ",
                      why.message());
}

}  // namespace tileray
