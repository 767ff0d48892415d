// Both ends of the streams on which workers give each other chunks.

#ifndef WORKER_RELAY_H_
#define WORKER_RELAY_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "common/net/dialer.h"
#include "common/net/stream.h"
#include "common/wire/chunk_cache.h"
#include "proto/render.pb.h"

namespace tileray {

// Answers one peer from the cache. A ticket that is not valid ends the stream.
class RelayServer final : public StreamHandler {
 public:
  explicit RelayServer(const ChunkCache& cache) : cache_(cache) {}

  void OnOpened(std::shared_ptr<Stream> stream) override;
  void OnMessage(Incoming& message) override;
  void OnClosed(const absl::Status& /*status*/) override {}

 private:
  const ChunkCache& cache_;
  std::shared_ptr<Stream> stream_;
};

// One job's streams to the peers that its coordinator names. It keeps no time:
// the coordinator notices a peer that does not answer. Thread-safe.
class RelayClient {
 public:
  // Gets the chunks, which are not yet checked, or none. It must be brief.
  using OnChunks = std::function<void(std::vector<std::string>)>;

  // With no dialer, every fetch fails.
  explicit RelayClient(Dialer* dialer) : dialer_(dialer) {}

  // `on_chunks` is called once, on any thread, and maybe before this returns.
  void Fetch(const proto::Transfer::Peer& peer,
             const std::vector<std::string>& names, OnChunks on_chunks);
  void CloseAll();

 private:
  class Link;

  std::shared_ptr<Link> LinkTo(const std::string& address);

  Dialer* const dialer_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Link>> links_;
};

}  // namespace tileray

#endif  // WORKER_RELAY_H_
