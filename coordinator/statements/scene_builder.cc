#include "coordinator/statements/scene_builder.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "coordinator/statements/late_copies.h"

#define XXH_INLINE_ALL
#include "xxhash.h"

namespace tileray {
namespace {

// A run of records. It carries its hash so that a growing set need not go back
// to the table.
struct Run {
  uint32_t first;
  uint32_t count;
  uint32_t hash;
  mutable bool was_shared = false;
};

struct Wanted {
  std::span<const std::byte> bytes;
  uint32_t hash;
};

struct RunHash {
  using is_transparent = void;
  size_t operator()(const auto& key) const {
    constexpr uint64_t kSpread = 0x100000001;
    return key.hash * kSpread;
  }
};

struct RunEquals {
  using is_transparent = void;
  bool operator()(const Run& a, const Run& b) const {
    return a.first == b.first && a.count == b.count;
  }
  bool operator()(const Run& run, const Wanted& wanted) const {
    return run.hash == wanted.hash &&
           run.count * record_size == wanted.bytes.size() &&
           std::memcmp(table->bytes().data() + run.first * record_size,
                       wanted.bytes.data(), wanted.bytes.size()) == 0;
  }

  const Table* table;
  size_t record_size;
};

using RunSet = absl::flat_hash_set<Run, RunHash, RunEquals>;

constexpr size_t kFewestDraftsToSweep = 256;

// The runs of one table that may be shared.
class RunIndex {
 public:
  RunIndex(Table& table, size_t record_size)
      : table_(table),
        record_size_(record_size),
        runs_(0, RunHash(), RunEquals{&table, record_size}) {}

  uint32_t Intern(std::span<const std::byte> bytes) {
    if (runs_.key_eq()(latest_, Wanted{bytes, latest_.hash})) {
      return latest_.first;
    }
    if (runs_.size() >= forget_at_) ForgetUnshared();
    const Wanted wanted = {
        bytes, static_cast<uint32_t>(XXH3_64bits(bytes.data(), bytes.size()))};
    const size_t size_before = table_.bytes().size();
    const Run& run = *runs_.lazy_emplace(wanted, [&](const auto& construct) {
      std::ranges::copy(bytes, table_.Extend(bytes.size()).begin());
      construct(Run{static_cast<uint32_t>(size_before / record_size_),
                    static_cast<uint32_t>(bytes.size() / record_size_),
                    wanted.hash});
    });
    run.was_shared = table_.bytes().size() == size_before;
    latest_ = run;
    return run.first;
  }

 private:
  // An index of a million colours, none of them used twice, would miss the
  // processor's caches at every step.
  void ForgetUnshared() {
    std::vector<Run> shared;
    for (const Run& run : runs_) {
      if (run.was_shared) shared.push_back(run);
    }
    forget_at_ = std::max(SceneBuilder::kRunsRemembered, 2 * shared.size());
    runs_.clear();
    runs_.reserve(forget_at_);
    runs_.insert(shared.begin(), shared.end());
  }

  Table& table_;
  size_t record_size_;
  RunSet runs_;
  Run latest_ = {};
  size_t forget_at_ = SceneBuilder::kRunsRemembered;
};

}  // namespace

struct SceneBuilder::Indexes {
  struct Emitted {
    std::shared_ptr<const void> draft;  // Keeps its address from being reused.
    Memo memo;
  };

  std::array<std::optional<RunIndex>, kTableCount> interned;
  absl::flat_hash_map<const void*, Emitted> emitted;
  size_t sweep_at = kFewestDraftsToSweep;
};

SceneBuilder::SceneBuilder(Scene& scene, LateCopies* late)
    : scene_(scene), late_(late), indexes_(std::make_unique<Indexes>()) {}

SceneBuilder::~SceneBuilder() = default;

void SceneBuilder::Refuse(std::string message) {
  if (!refusal_) refusal_ = std::move(message);
}

void SceneBuilder::AddBulkBytes(TableId table_id,
                                std::span<const std::byte> bytes,
                                const std::shared_ptr<const void>& owner) {
  Table& table = scene_.table(table_id);
  if (late_ != nullptr) return late_->Add(table, bytes, owner);
  std::ranges::copy(bytes, table.Extend(bytes.size()).begin());
}

uint32_t SceneBuilder::InternBytes(TableId table_id,
                                   std::span<const std::byte> bytes,
                                   size_t record_size) {
  std::optional<RunIndex>& index = indexes_->interned[table_id];
  if (!index) index.emplace(scene_.table(table_id), record_size);
  return index->Intern(bytes);
}

const SceneBuilder::Memo* SceneBuilder::Recall(const void* draft) const {
  const auto found = indexes_->emitted.find(draft);
  return found == indexes_->emitted.end() ? nullptr : &found->second.memo;
}

void SceneBuilder::Remember(std::shared_ptr<const void> draft,
                            const Memo& memo) {
  auto& emitted = indexes_->emitted;
  if (emitted.size() >= indexes_->sweep_at) {
    absl::erase_if(emitted, [](const auto& entry) {
      return entry.second.draft.use_count() == 1;
    });
    indexes_->sweep_at = std::max(kFewestDraftsToSweep, 2 * emitted.size());
  }
  const void* const key = draft.get();
  emitted.insert({key, {std::move(draft), memo}});
}

}  // namespace tileray
