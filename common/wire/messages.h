// Between the protocol's messages and the types that both programs use.

#ifndef COMMON_WIRE_MESSAGES_H_
#define COMMON_WIRE_MESSAGES_H_

#include <string>

#include "absl/status/status.h"
#include "common/pool/task.h"
#include "proto/render.pb.h"

namespace tileray {

// This program's, without a worker's fields.
proto::Hello OwnHello();
// An error that names both versions, if the two cannot work together.
absl::Status CheckCompatible(const proto::Hello& coordinator,
                             const proto::Hello& worker);
// "1.2.0 (tracer 0123456789abcdef)".
std::string DescribeVersion(const proto::Hello& hello);

proto::Attempt AttemptOf(uint64_t id, const Task& task);
Task TaskOf(const proto::Attempt& attempt);

// With names of bounded length, and a priority that is known.
proto::Requester Bounded(proto::Requester requester);
// These are safe for a terminal: "ann@lab2", and a name in any script.
std::string UserAtMachine(const proto::Requester& requester);
std::string ShownName(const std::string& name);

// A stranger's text, made short and safe for a terminal.
std::string Printable(const std::string& text);

}  // namespace tileray

#endif  // COMMON_WIRE_MESSAGES_H_
