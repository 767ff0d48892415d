#ifndef COMMON_NET_DESCRIBE_H_
#define COMMON_NET_DESCRIBE_H_

#include <future>
#include <optional>

#include "absl/status/statusor.h"
#include "common/net/dialer.h"
#include "proto/render.pb.h"

namespace tileray {

// Asks a worker how it is, and perhaps to cancel a render. Takes a few seconds
// at most. An error's message is Dialer::Explain()'s.
std::future<absl::StatusOr<proto::Description>> DescribeWorker(
    Dialer& dialer, Endpoint worker,
    const std::optional<proto::CancelRequest>& cancel = std::nullopt);

}  // namespace tileray

#endif  // COMMON_NET_DESCRIBE_H_
