// Objects as the parser holds them.
//
// Copying or modifying one takes constant time: what a modifier does to the
// members of a group is noted on the group, and worked out when it is emitted.

#ifndef COORDINATOR_STATEMENTS_OBJECT_DRAFT_H_
#define COORDINATOR_STATEMENTS_OBJECT_DRAFT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "common/math/bounds.h"
#include "common/math/transform.h"
#include "common/scene/world.h"
#include "coordinator/statements/copy_on_write.h"
#include "coordinator/statements/light/indirect_draft.h"
#include "coordinator/statements/shape_draft.h"
#include "coordinator/statements/step.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {

// In one scene. The copies of a shareable group count as one each.
inline constexpr uint64_t kMaxObjects = 30'000'000;
// In one object, counting those of every copy.
inline constexpr uint64_t kMaxParts = 4'000'000'000;
// Groups within groups, through declared names too.
inline constexpr uint32_t kMaxObjectDepth = 2000;

// How much there is to emit.
struct ObjectCounts {
  // Counts `part` as one level down.
  void Include(const ObjectCounts& part) {
    count += part.count;
    leaves += part.leaves;
    unshared += part.unshared;
    depth = Max(depth, part.depth + 1);
  }

  uint64_t count = 1;
  uint64_t unshared = 1;  // With each shareable group as one.
  uint32_t depth = 1;
  uint64_t leaves = 1;
};

// One transform modifier, or several.
struct Move {
  Transform transform;
  // Unless it is all plain translations, rotations and even scales.
  bool is_general = false;
};

// Inverting a union twice gives a merge, so evenly is not the same as never.
enum class Inversion : uint8_t { kNever, kOddly, kEvenly };
Inversion Combine(Inversion a, Inversion b);

// How far an object's surface goes, as its shapes alone tell.
enum class Boundedness : uint8_t { kFinite, kUnknown, kEndless };

struct GroupDraft;
struct LightDraft;
struct LimitsDraft;

// How a placement came about, which few need to remember.
struct PlacementHistory {
  // The moves before the first general one, if they turned the object.
  std::shared_ptr<const Transform> before_general;
  // All the moves, for the last digits of `trace`. If there are none, the
  // placement counts as one matrix.
  std::vector<Step> steps;
};

struct Placement {
  bool HasSteps() const { return history && !history->steps.empty(); }

  Move move;
  Bounds box;  // Kept only for what is boxed again at every transform.
  CopyOnWrite<PlacementHistory> history;
};

struct ObjectDraft {
  enum class Kind : uint8_t {
    kShape,
    kLight,
    kUnion,
    kLightGroup,
    kMerge,
    kIntersection,
    kDifference,
  };

  static ObjectDraft OfShape(ParsedShape parsed);
  static ObjectDraft OfLight(LightDraft light);
  static ObjectDraft OfGroup(Kind kind, std::vector<ObjectDraft> members);

  bool IsGroup() const { return kind != Kind::kShape && kind != Kind::kLight; }
  // Each only for its kind.
  const ShapeDraft& shape() const { return Body<ShapeDraft>(); }
  const LightDraft& light() const { return Body<LightDraft>(); }
  const GroupDraft& group() const { return Body<GroupDraft>(); }
  template <typename T>
  const T& Body() const {
    return *static_cast<const T*>(body.get());
  }

  // Moves the object with all that is attached to it so far.
  void Apply(const Move& move);
  // Also keeps the step that `move` is, as `keyword` and `vector` wrote it.
  void ApplyStep(const Move& move, Keyword keyword, const Vec3d& vector);
  ObjectCounts GetCounts() const;
  // Whether it can be a member of a Prototype.
  bool IsShareable() const;
  // Whether it, or any part of it, has a texture.
  bool IsTextured() const;
  // Whether it has bounds that may stop a ray that would hit it.
  bool HasTellingBounds() const;

  std::shared_ptr<const void> body;
  CopyOnWrite<Placement> placement;
  CopyOnWrite<MaterialDraft> material;
  CopyOnWrite<LimitsDraft> limits;
  IndirectDraft indirect;
  uint16_t flags = 0;  // Of Object: those that hide it, and kUvMapped.
  Kind kind = Kind::kUnion;
  Inversion inversion = Inversion::kNever;
  std::optional<bool> hollow;
  std::optional<bool> double_illuminate;
  bool cutaway_textures = false;
  bool split_union = true;
  bool global_lights = false;     // Of a light group.
  bool has_model_colors = false;  // See ImportedModel.
};

struct GroupDraft {
  std::vector<ObjectDraft> members;
  Bounds box;
  ObjectCounts counts;
  Boundedness boundedness = Boundedness::kFinite;
  BoxOverflow overflow = BoxOverflow::kNothing;
  bool is_textured = false;
  // Its members have nothing but shape and texture, so it can be a Prototype.
  bool is_shareable = true;
  // Whether it has sheets or clipped parts, of which `inverse` does not make
  // the opposite.
  bool is_irregular = false;
};

struct LightDraft {
  Light record;
  std::optional<ObjectDraft> looks_like;
  std::optional<ObjectDraft> projected_through;
  ObjectCounts counts;
};

// The objects of one clipped_by or bounded_by.
struct Limiters {
  std::shared_ptr<const GroupDraft> objects;
  Move since;                 // What has happened to their owner since.
  bool is_redundant = false;  // A bound that holds all of its owner.
  bool overflows = false;     // Clips that keep points beyond their boxes.
};

struct LimitsDraft {
  std::vector<Limiters> clipped_by;
  std::vector<Limiters> bounded_by;
};

Light Transformed(Light light, const Affine& map);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_OBJECT_DRAFT_H_
