#include "common/wire/messages.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/identity/identity.h"
#include "common/terminal/terminal.h"

namespace tileray {
namespace {

// Raise it when the messages or the chunks change their meaning.
constexpr uint32_t kProtocol = 3;

}  // namespace

proto::Hello OwnHello() {
  proto::Hello hello;
  hello.set_protocol(kProtocol);
  hello.set_version(TilerayVersion());
  hello.set_tracer_identity(TracerIdentity());
  return hello;
}

absl::Status CheckCompatible(const proto::Hello& coordinator,
                             const proto::Hello& worker) {
  const bool same_pixels =
      coordinator.tracer_identity() == worker.tracer_identity();
  if (same_pixels && coordinator.protocol() == worker.protocol()) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "the worker is tileray ", DescribeVersion(worker),
      " and the coordinator is ", DescribeVersion(coordinator), ", which ",
      same_pixels ? "speak different protocols" : "could give other pixels"));
}

std::string DescribeVersion(const proto::Hello& hello) {
  return absl::StrCat(Printable(hello.version()), " (tracer ",
                      Printable(hello.tracer_identity()), ")");
}

proto::Attempt AttemptOf(uint64_t id, const Task& task) {
  proto::Attempt attempt;
  attempt.set_id(id);
  attempt.set_pass(task.pass);
  attempt.set_unit(task.unit);
  attempt.set_left(task.tile.left);
  attempt.set_top(task.tile.top);
  attempt.set_width(task.tile.width);
  attempt.set_height(task.tile.height);
  attempt.set_before_slice(task.slice.begin);
  attempt.set_after_slice(Slice::kWhole - task.slice.end);
  return attempt;
}

Task TaskOf(const proto::Attempt& attempt) {
  return {attempt.pass(),
          attempt.unit(),
          {attempt.left(), attempt.top(), attempt.width(), attempt.height()},
          {attempt.before_slice(), Slice::kWhole - attempt.after_slice()}};
}

proto::Requester Bounded(proto::Requester requester) {
  constexpr size_t kLongestName = 255;
  requester.DiscardUnknownFields();
  for (std::string* name :
       {requester.mutable_user(), requester.mutable_machine(),
        requester.mutable_scene()}) {
    name->resize(std::min(name->size(), kLongestName));
  }
  if (!proto::Requester::Priority_IsValid(requester.priority())) {
    requester.clear_priority();
  }
  return requester;
}

std::string UserAtMachine(const proto::Requester& requester) {
  return ShownName(absl::StrCat(requester.user(), "@", requester.machine()));
}

std::string ShownName(const std::string& name) {
  return WithoutControls(name, /*kept=*/"");
}

std::string Printable(const std::string& text) {
  constexpr size_t kLongest = 300;
  std::string shown = text.substr(0, kLongest);
  std::ranges::replace_if(
      shown, [](char c) { return !absl::ascii_isprint(c); }, '?');
  return shown;
}

}  // namespace tileray
