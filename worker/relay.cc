#include "worker/relay.h"

#include <utility>

#include "common/wire/chunks.h"

namespace tileray {
namespace {

// Beyond this many, a job's idle streams are closed.
constexpr size_t kLinksToKeep = 16;
// No coordinator plans a transfer near this size.
constexpr size_t kLargestReply = 4 * kChunkBytes;

}  // namespace

void RelayServer::OnOpened(std::shared_ptr<Stream> stream) {
  stream_ = std::move(stream);
}

void RelayServer::OnMessage(Incoming& message) {
  proto::RelayRequests requests;
  if (!message.ParseInto(requests)) {
    return stream_->Close(absl::InvalidArgumentError("a message is malformed"));
  }
  for (const proto::RelayRequests::Request& request : requests.requests()) {
    if (!cache_.IsValid(request.ticket())) {
      return stream_->Close(absl::PermissionDeniedError("it has no such job"));
    }
    proto::RelayReplies replies;
    proto::RelayReplies::Reply& reply = *replies.add_replies();
    reply.set_id(request.id());
    size_t bytes = 0;
    for (const std::string& name : request.chunk_names()) {
      const ChunkCache::Packed chunk =
          cache_.FindForPeer(name, request.ticket());
      if (chunk) bytes += chunk->size();
      if (!chunk || bytes > kLargestReply) {
        reply.clear_chunks();
        break;
      }
      reply.add_chunks(*chunk);
    }
    stream_->Send(Serialize(replies));
  }
}

class RelayClient::Link final : public StreamHandler {
 public:
  // Once dialled, a link is either open or has ended.
  void Fetch(Ticket ticket, const std::vector<std::string>& names,
             OnChunks on_chunks) {
    std::unique_lock lock(mutex_);
    if (!stream_) {
      lock.unlock();
      return on_chunks({});
    }
    proto::RelayRequests requests;
    proto::RelayRequests::Request& request = *requests.add_requests();
    request.set_id(++last_id_);
    request.set_ticket(ticket);
    for (const std::string& name : names) request.add_chunk_names(name);
    awaited_[last_id_] = std::move(on_chunks);
    stream_->Send(Serialize(requests));
  }

  bool HasEnded() {
    const std::lock_guard lock(mutex_);
    return !stream_;
  }
  bool IsIdle() {
    const std::lock_guard lock(mutex_);
    return awaited_.empty();
  }
  void Close() {
    const std::lock_guard lock(mutex_);
    if (stream_) std::exchange(stream_, nullptr)->Close(absl::OkStatus());
  }

  void OnOpened(std::shared_ptr<Stream> stream) override {
    const std::lock_guard lock(mutex_);
    stream_ = std::move(stream);
  }

  void OnMessage(Incoming& message) override {
    proto::RelayReplies replies;
    if (!message.ParseInto(replies)) return Close();
    for (proto::RelayReplies::Reply& reply : *replies.mutable_replies()) {
      std::unique_lock lock(mutex_);
      const auto request = awaited_.extract(reply.id());
      lock.unlock();
      if (request.empty()) return Close();
      std::vector<std::string> chunks;
      for (std::string& chunk : *reply.mutable_chunks()) {
        chunks.push_back(std::move(chunk));
      }
      request.mapped()(std::move(chunks));
    }
  }

  void OnClosed(const absl::Status& /*status*/) override {
    std::unique_lock lock(mutex_);
    stream_.reset();
    const auto unanswered = std::exchange(awaited_, {});
    lock.unlock();
    for (const auto& [id, on_chunks] : unanswered) on_chunks({});
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<Stream> stream_;
  uint64_t last_id_ = 0;
  std::map<uint64_t, OnChunks> awaited_;
};

void RelayClient::Fetch(const proto::Transfer::Peer& peer,
                        const std::vector<std::string>& names,
                        OnChunks on_chunks) {
  LinkTo(peer.address())->Fetch(peer.ticket(), names, std::move(on_chunks));
}

void RelayClient::CloseAll() {
  const std::lock_guard lock(mutex_);
  for (const auto& [address, link] : std::exchange(links_, {})) link->Close();
}

std::shared_ptr<RelayClient::Link> RelayClient::LinkTo(
    const std::string& address) {
  const std::lock_guard lock(mutex_);
  const auto known = links_.find(address);
  if (known != links_.end() && !known->second->HasEnded()) return known->second;
  if (links_.size() >= kLinksToKeep) {
    std::erase_if(links_, [](const auto& entry) {
      if (entry.second->IsIdle()) entry.second->Close();
      return entry.second->HasEnded();
    });
  }
  auto link = std::make_shared<Link>();
  const absl::StatusOr<HostPort> parsed = ParseHostPort(address);
  if (dialer_ != nullptr && parsed.ok() && parsed->IsNumeric()) {
    dialer_->DialPeer(*parsed, link);
  }
  return links_[address] = std::move(link);
}

}  // namespace tileray
