// Fills a Scene from drafts, storing equal things once.

#ifndef COORDINATOR_STATEMENTS_SCENE_BUILDER_H_
#define COORDINATOR_STATEMENTS_SCENE_BUILDER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "common/math/transform.h"
#include "common/scene/record.h"
#include "common/scene/scene.h"

namespace tileray {

class LateCopies;

class SceneBuilder {
 public:
  // Both must outlive the builder. With `late`, the Scene is not whole until
  // that has finished.
  explicit SceneBuilder(Scene& scene, LateCopies* late = nullptr);
  ~SceneBuilder();

  Scene& scene() { return scene_; }

  template <typename T>
  Id<T> Add(const T& record) {
    return scene_.Add(record);
  }
  template <typename T>
  Range<T> AddAll(std::span<const T> records) {
    return scene_.AddAll(records);
  }

  // For many plain numbers, which `owner` keeps and nothing reads from the
  // Scene during the parse. Returns the first one's index.
  template <typename T>
  uint32_t AddBulk(std::span<const T> numbers,
                   const std::shared_ptr<const void>& owner) {
    const size_t first = scene_.All<T>().size();
    AddBulkBytes(kTableOf<T>, std::as_bytes(numbers), owner);
    return first;
  }

  // Like Add, but gives back an earlier interned record of the same bytes. In
  // a table with more than so many, those never shared yet may be forgotten.
  static constexpr size_t kRunsRemembered = 7000;
  template <typename T>
  Id<T> Intern(const T& record) {
    return {InternAll(std::span(&record, 1)).first};
  }
  template <typename T>
  Range<T> InternAll(std::span<const T> records) {
    if (records.empty()) return {};
    return {InternBytes(kTableOf<T>, std::as_bytes(records), sizeof(T)),
            static_cast<uint32_t>(records.size())};
  }
  // None for the identity.
  Id<Transform> InternTransform(const Transform& transform) {
    return transform.IsIdentity() ? Id<Transform>() : Intern(transform);
  }

  // What `emit()` returned the first time that this builder met `draft`: an
  // Id, a Range, or any other plain value of up to 16 bytes. Calls may nest.
  // A draft that nobody else holds any more is soon let go.
  template <typename Draft, typename Emit>
  auto Once(const std::shared_ptr<Draft>& draft, Emit emit) {
    using Result = decltype(emit());
    static_assert(sizeof(Result) <= sizeof(Memo));
    Result result;
    if (const Memo* memo = Recall(draft.get())) {
      __builtin_memcpy(static_cast<void*>(&result), memo, sizeof(Result));
      return result;
    }
    result = emit();
    Memo memo = {};
    __builtin_memcpy(&memo, &result, sizeof(Result));
    Remember(draft, memo);
    return result;
  }

  // Says that a draft cannot be drawn. The first refusal fails the parse, at
  // the statement that used the draft; `message` should name the draft's place.
  void Refuse(std::string message);
  const std::optional<std::string>& refusal() const { return refusal_; }

  // A number that no other interior of this Scene has.
  uint32_t NewInteriorIdentity() { return interior_count_++; }

 private:
  using Memo = std::array<std::byte, 16>;
  struct Indexes;

  void AddBulkBytes(TableId table, std::span<const std::byte> bytes,
                    const std::shared_ptr<const void>& owner);
  uint32_t InternBytes(TableId table, std::span<const std::byte> bytes,
                       size_t record_size);
  const Memo* Recall(const void* draft) const;
  void Remember(std::shared_ptr<const void> draft, const Memo& memo);

  Scene& scene_;
  LateCopies* late_;
  std::unique_ptr<Indexes> indexes_;
  std::optional<std::string> refusal_;
  uint32_t interior_count_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_SCENE_BUILDER_H_
