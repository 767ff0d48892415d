// What a shape's statement makes, and how its keyword is registered.

#ifndef COORDINATOR_STATEMENTS_SHAPE_DRAFT_H_
#define COORDINATOR_STATEMENTS_SHAPE_DRAFT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/math/bounds.h"
#include "common/math/transform.h"
#include "common/scene/record.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/scene_builder.h"

namespace tileray {

struct TextureDraft;

// A record of a shape's table.
struct ShapeRef {
  ShapeRef() = default;
  template <typename T>
  // NOLINTNEXTLINE(google-explicit-constructor)
  ShapeRef(Id<T> id) : table(kTableOf<T>), index(id.index) {}

  // False for a shape that has nothing to draw.
  explicit operator bool() const { return index != kNoIndex; }

  TableId table = 0;
  uint32_t index = kNoIndex;
};

// What POV-Ray's bounding box of an object leaves out.
enum class BoxOverflow : uint8_t {
  kNothing,
  kPoints,  // Of its inside or surface; but a ray that hits it meets the box.
  kHits,    // Some rays that hit it miss the box.
};

// A shape in its own frame, before any modifier. Immutable, and shared by all
// the copies of an object.
class ShapeDraft {
 public:
  virtual ~ShapeDraft() = default;

  // Called once for each Scene, however often the shape is placed.
  virtual ShapeRef Emit(SceneBuilder& builder) const = 0;

  // A record of its own for one placement, in world space, where that is
  // traced faster or the transform changes the shape. Empty to use Emit's
  // record and the transform. Not asked of a uv-mapped object.
  virtual std::optional<ShapeRef> EmitInWorld(
      SceneBuilder& /*builder*/, const Transform& /*placement*/) const {
    return std::nullopt;
  }

  // Whether EmitInWorld is asked of it after all, under this placement.
  virtual bool IsMappedInWorld(const Transform& /*placement*/) const {
    return false;
  }

  // A shape that stands for this one inverted, where that is not just the
  // opposite: a plane holds its own surface either way.
  virtual std::shared_ptr<const ShapeDraft> Complement() const {
    return nullptr;
  }

  // Whether `inverse` turns its normal round.
  virtual bool TurnsWhenInverted() const { return IsSolid(); }

  // The texture, in the shape's frame, that its own parts cover all of it in.
  // If there is one, Emit and EmitInWorld leave it to the object.
  virtual const TextureDraft* SoleTexture(SceneBuilder& /*builder*/) const {
    return nullptr;
  }

  // The box that min_extent and max_extent tell, after the accumulated
  // transform; usually the shape's own box, mapped. It may be endless.
  virtual Bounds Extent(const Affine& to_world) const = 0;
  // If so, Extent is asked only for the initial placement, and that box is
  // boxed again at every transform.
  virtual bool GrowsAtEveryTransform() const { return false; }
  // If so, as for a sphere, Extent is asked only under plain translations,
  // rotations and even scales; any other step boxes that box from then on.
  virtual bool FollowsSimilarities() const { return false; }
  // Whether POV-Ray works an endless box out again within that of its clips.
  virtual bool IsNarrowedByClips() const { return false; }
  // What a member of an intersection leaves of `box`. Shapes are asked in
  // turn, those that grow at every transform last.
  virtual Bounds Narrow(const Bounds& box, const Bounds& extent,
                        const Transform& /*placement*/, bool inverted) const {
    return inverted ? box : box.Overlap(extent);
  }
  virtual BoxOverflow GetBoxOverflow() const { return BoxOverflow::kNothing; }
  // Whether POV-Ray looks at the box only through its tree of boxes, which a
  // very small scene has none of.
  virtual bool IsBoxedOnlyByTree() const { return false; }
  // True only if the shape is convex and holds `point`, in its own frame.
  virtual bool ConvexAndHolds(const Vec3d& /*point*/) const { return false; }

  // Whether a `potential` pattern can be made of it.
  virtual bool HasPotential() const { return false; }
  // False for a sheet, which `inside` refuses.
  virtual bool IsSolid() const { return true; }
  // Whether `bounded_by` counts even at the top level, as for polynomials.
  virtual bool ObeysBounds() const { return false; }
  // If not, its own `clipped_by` only lends it a box.
  virtual bool ObeysClips() const { return true; }
};

// The draft of a shape that is one record with no links.
template <typename Record>
class RecordDraft : public ShapeDraft {
 public:
  RecordDraft(const Record& record, const Bounds& box,
              BoxOverflow overflow = BoxOverflow::kNothing)
      : record_(record), box_(box), overflow_(overflow) {}

  ShapeRef Emit(SceneBuilder& builder) const override {
    return builder.Intern(record_);
  }
  Bounds Extent(const Affine& to_world) const override {
    return box_.Mapped(to_world);
  }
  BoxOverflow GetBoxOverflow() const override { return overflow_; }

 private:
  Record record_;
  Bounds box_;
  BoxOverflow overflow_;
};

// A degenerate shape. It has no surface and no inside, but it has a box.
class EmptyDraft final : public ShapeDraft {
 public:
  static std::shared_ptr<const ShapeDraft> Solid(const Bounds& box) {
    return std::make_shared<EmptyDraft>(box, true);
  }
  static std::shared_ptr<const ShapeDraft> Sheet(
      std::span<const Vec3d> corners) {
    Bounds box;
    for (const Vec3d& corner : corners) box.Add(corner);
    return std::make_shared<EmptyDraft>(box, false);
  }

  EmptyDraft(const Bounds& box, bool is_solid)
      : box_(box), is_solid_(is_solid) {}

  ShapeRef Emit(SceneBuilder& /*builder*/) const override { return {}; }
  Bounds Extent(const Affine& to_world) const override {
    return box_.Mapped(to_world);
  }
  bool IsSolid() const override { return is_solid_; }

 private:
  Bounds box_;
  bool is_solid_;
};

struct ParsedShape {
  // Null for a shape with no parts at all, or after an error.
  std::shared_ptr<const ShapeDraft> shape;
  // Applied before any modifier.
  std::optional<Transform> placement;
  bool is_inverted = false;
};

// Reads from after the `{` up to the first ordinary modifier. The caller deals
// with both braces, with `box { Name }`, and with all modifiers, among which it
// accepts and ignores `sturm` and `hierarchy`.
using ShapeStatement = ParsedShape (*)(Context& context);

class ShapeStatements {
 public:
  // `keyword` is a Keyword.
  void Add(auto keyword, ShapeStatement statement) {
    const auto index = static_cast<size_t>(keyword);
    if (index >= statements_.size()) statements_.resize(index + 1);
    statements_[index] = statement;
  }
  // Null if no shape has that keyword.
  ShapeStatement Find(auto keyword) const {
    const auto index = static_cast<size_t>(keyword);
    return index < statements_.size() ? statements_[index] : nullptr;
  }

 private:
  std::vector<ShapeStatement> statements_;
};

void AddBasicShapeStatements(ShapeStatements& statements);
void AddCurvedShapeStatements(ShapeStatements& statements);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_SHAPE_DRAFT_H_
