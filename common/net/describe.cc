#include "common/net/describe.h"

#include <memory>
#include <utility>

#include "common/wire/messages.h"

namespace tileray {
namespace {

constexpr double kTimeoutSeconds = 4;
// Over ssh, the question is what starts the worker.
constexpr double kTimeoutWhileStartingSeconds = 10;

class Question final : public StreamHandler {
 public:
  Question(const Dialer& dialer, Bytes request)
      : dialer_(dialer), request_(std::move(request)) {}

  auto Answer() { return answer_.get_future(); }

  void OnOpened(std::shared_ptr<Stream> stream) override {
    stream->Send(request_);
  }
  void OnMessage(Incoming& message) override {
    answered_ = message.ParseInto(description_);
  }
  void OnClosed(const absl::Status& status) override {
    if (answered_) {
      answer_.set_value(std::move(description_));
    } else {
      answer_.set_value(
          absl::UnavailableError(Printable(dialer_.Explain(status))));
    }
  }

 private:
  const Dialer& dialer_;
  const Bytes request_;
  proto::Description description_;
  bool answered_ = false;
  std::promise<absl::StatusOr<proto::Description>> answer_;
};

}  // namespace

std::future<absl::StatusOr<proto::Description>> DescribeWorker(
    Dialer& dialer, Endpoint worker,
    const std::optional<proto::CancelRequest>& cancel) {
  const auto question = std::make_shared<Question>(
      dialer,
      cancel ? Serialize(*cancel) : Serialize(proto::DescribeRequest()));
  auto answer = question->Answer();
  const double seconds = std::holds_alternative<HostPort>(worker)
                             ? kTimeoutSeconds
                             : kTimeoutWhileStartingSeconds;
  dialer.Ask(std::move(worker),
             cancel ? "/tileray.proto.Worker/Cancel"
                    : "/tileray.proto.Worker/Describe",
             seconds, question);
  return answer;
}

}  // namespace tileray
