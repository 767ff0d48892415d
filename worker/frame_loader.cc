#include "worker/frame_loader.h"

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/wire/pass_tables.h"
#include "common/wire/validation.h"
#include "worker/log.h"

namespace tileray {

FrameLoader::FrameLoader(Terms terms, WorkerResources& resources,
                         std::shared_ptr<Owner> owner)
    : terms_(std::move(terms)),
      resources_(resources),
      owner_(std::move(owner)),
      memory_(resources.memory),
      payloads_(PayloadOfPass(terms_.pass_units.size())),
      next_pass_payload_(PayloadOfPass(0)) {}

absl::Status FrameLoader::TakeManifest(proto::Manifest manifest) {
  const std::lock_guard lock(mutex_);
  if (manifest.payload() >= payloads_.size() || payloads_[manifest.payload()]) {
    return absl::InvalidArgumentError("a manifest is one too many");
  }
  payloads_[manifest.payload()] = std::make_unique<Payload>();
  Post([this, manifest = std::move(manifest)] { return Begin(manifest); });
  return absl::OkStatus();
}

absl::Status FrameLoader::TakeTransfer(proto::Transfer transfer,
                                       RelayClient& peers) {
  std::unique_lock lock(mutex_);
  const Payload* payload = transfer.payload() < payloads_.size()
                               ? payloads_[transfer.payload()].get()
                               : nullptr;
  if (payload == nullptr || !payload->missing ||
      std::ranges::any_of(transfer.indices(), [&](uint32_t index) {
        return index >= payload->assembler->names().size();
      })) {
    return absl::InvalidArgumentError("a chunk came that was not asked for");
  }
  lock.unlock();

  std::vector<std::string> enclosed(
      std::make_move_iterator(transfer.mutable_chunks()->begin()),
      std::make_move_iterator(transfer.mutable_chunks()->end()));
  const Source source = transfer.has_peer() ? Source::kPeer
                        : enclosed.empty()  ? Source::kCache
                                            : Source::kCoordinator;
  // A peer that never answers must not keep a closed frame in memory.
  const auto receive = [weak = weak_from_this(), transfer,
                        source](std::vector<std::string> chunks) {
    const std::shared_ptr<FrameLoader> self = weak.lock();
    if (!self) return;
    self->Post([self, transfer, source, chunks = std::move(chunks)]() mutable {
      return self->Receive(transfer, source, std::move(chunks));
    });
  };
  if (source == Source::kPeer) {
    std::vector<std::string> names;
    for (const uint32_t index : transfer.indices()) {
      names.push_back(payload->assembler->names()[index]);
    }
    peers.Fetch(transfer.peer(), names, receive);
  } else {
    receive(std::move(enclosed));
  }
  return absl::OkStatus();
}

void FrameLoader::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
}

absl::Status FrameLoader::Begin(const proto::Manifest& manifest) {
  absl::StatusOr<SceneAssembler> assembler =
      SceneAssembler::FromManifest(manifest.tables());
  if (!assembler.ok()) return assembler.status();
  if (absl::Status fits = memory_.Grow(assembler->MemoryNeeded()); !fits.ok()) {
    return fits;
  }
  const absl::StatusOr<std::vector<uint32_t>> missing = assembler->Begin(
      resources_.cache, closed_, terms_.ticket, resources_.pool.threads());
  if (!missing.ok()) return missing.status();

  proto::Report report;
  report.mutable_need()->set_payload(manifest.payload());
  report.mutable_need()->mutable_indices()->Add(missing->begin(),
                                                missing->end());
  {
    const std::lock_guard lock(mutex_);
    *payloads_[manifest.payload()] = {*std::move(assembler), missing->size()};
    Send(std::move(report));
  }
  return missing->empty() ? Finish(manifest.payload()) : absl::OkStatus();
}

absl::Status FrameLoader::Receive(const proto::Transfer& transfer,
                                  Source source,
                                  std::vector<std::string> chunks) {
  Payload& payload = *payloads_[transfer.payload()];
  if (source == Source::kCache) {
    for (const uint32_t index : transfer.indices()) {
      const ChunkCache::Packed cached = resources_.cache.Find(
          payload.assembler->names()[index], terms_.ticket);
      if (cached) chunks.push_back(*cached);
    }
  }
  absl::Status status = std::ssize(chunks) == transfer.indices_size()
                            ? absl::OkStatus()
                            : absl::DataLossError("a transfer lacks chunks");
  size_t added = 0;
  for (int i = 0; i < transfer.indices_size() && status.ok(); ++i) {
    const size_t bytes = chunks[i].size();
    if (source != Source::kCache) fetched_bytes_ += bytes;
    if (source == Source::kPeer) relayed_bytes_ += bytes;
    const absl::StatusOr<bool> was_missing =
        payload.assembler->Add(transfer.indices(i), std::move(chunks[i]));
    status = was_missing.status();
    if (was_missing.value_or(false)) ++added;
  }
  // For any other source's failure, the coordinator finds another.
  if (!status.ok() && source == Source::kCoordinator) return status;

  proto::Report report;
  report.mutable_transferred()->set_id(transfer.id());
  report.mutable_transferred()->set_ok(status.ok());
  std::unique_lock lock(mutex_);
  Send(std::move(report));
  *payload.missing -= added;
  const bool completes = added != 0 && payload.missing == 0;
  lock.unlock();
  return completes ? Finish(transfer.payload()) : absl::OkStatus();
}

absl::Status FrameLoader::Finish(uint32_t payload) {
  absl::StatusOr<std::shared_ptr<const Scene>> tables =
      payloads_[payload]->assembler->Finish(closed_);
  if (!tables.ok()) return tables.status();
  if (payload == kScenePayload) return FinishScene(*std::move(tables));

  std::optional<std::vector<std::string>> results =
      PassFromTables(**tables, terms_.pass_units[payload - PayloadOfPass(0)]);
  tables->reset();
  if (!results) return absl::InvalidArgumentError("a pass lacks some units");
  const std::lock_guard lock(mutex_);
  early_passes_[payload] =
      std::make_shared<std::vector<std::string>>(*std::move(results));
  for (; !closed_ && early_passes_.contains(next_pass_payload_);
       ++next_pass_payload_) {
    resources_.pool.AddPass(owner_.get(), id(),
                            early_passes_.extract(next_pass_payload_).mapped());
  }
  return absl::OkStatus();
}

absl::Status FrameLoader::FinishScene(std::shared_ptr<const Scene> scene) {
  if (absl::Status sound = ValidateScene(*scene, closed_); !sound.ok()) {
    return sound;
  }
  if (!std::ranges::equal(resources_.plan_passes(*scene, settings()),
                          pass_units(), {}, &SharedPass::units)) {
    return absl::InvalidArgumentError("the scene has other shared passes");
  }
  has_scene_ = true;
  owner_->OnLoaded(
      *this,
      absl::StrCat("a scene of ",
                   Megabytes(payloads_[kScenePayload]->assembler->SceneBytes()),
                   ", ", Megabytes(fetched_bytes_), " fetched, ",
                   Megabytes(relayed_bytes_), " of it from peers"));
  const std::lock_guard lock(mutex_);
  if (!closed_) resources_.pool.SetScene(owner_.get(), id(), std::move(scene));
  return absl::OkStatus();
}

void FrameLoader::Post(std::function<absl::Status()> step) {
  resources_.loaders.Post([self = shared_from_this(), step = std::move(step)] {
    if (self->closed_) return;
    absl::Status status;
    try {
      status = step();
    } catch (const std::bad_alloc&) {
      status = absl::ResourceExhaustedError("it ran out of memory");
    }
    if (!status.ok()) self->owner_->OnFailed(*self, status);
  });
}

void FrameLoader::Send(proto::Report report) {
  report.set_frame(id());
  if (!closed_) owner_->Send(std::move(report));
}

}  // namespace tileray
