#include "common/math/scalar_math.h"
#include "common/scene/basic_shapes.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/basic_shapes.h"
#include "common/tracer/shapes/table_of_shapes.h"

namespace tileray {
namespace {

// A hit's part is twice the axis that its face is square to, plus 1 on the
// high side.
class Boxes final : public ConvexShapes<Boxes, Box> {
 public:
  explicit Boxes(const Stage& stage) : ConvexShapes(stage) {}

  TILERAY_INLINE Mask Pass(uint32_t shape, const Rays& rays, Mask lanes,
                           Passage& passage) const override {
    const Box& box = record(shape);
    Double entry = -kInfinity;
    Double exit = kInfinity;
    UInt entry_face = 0;
    UInt exit_face = 0;
#pragma unroll
    for (uint32_t axis = 0; axis < 3; ++axis) {
      // Divided, since a reciprocal's rounding puts many more hits off their
      // face, which speckles a pattern that jumps there.
      const Double& speed = rays.direction[axis];
      const Double low = (box.low[axis] - rays.origin[axis]) / speed;
      const Double high = (box.high[axis] - rays.origin[axis]) / speed;
      // A ray that runs along a face gives NaN, which changes nothing below.
      const Mask forwards = BitCast<Int>(Float(speed)) >= 0;  // Not -0.
      const Double in = Select(forwards, low, high);
      const Double out = Select(forwards, high, low);
      const UInt face = Select(forwards, UInt(2 * axis), 2 * axis + 1);
      entry_face = Select(in > entry, face, entry_face);
      exit_face = Select(out < exit, face ^ 1, exit_face);
      entry = Max(in, entry);
      exit = Min(out, exit);
    }
    passage = {entry, exit, entry_face, exit_face};
    return lanes & (entry <= exit);
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    return lanes & shaft.Touches(SurfaceBounds(shape));
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    const Box& box = record(shape);
    return lanes & (Min(MinComponent(points - box.low),
                        MinComponent(box.high - points)) >= 0);
  }

  Vec3<Double> Normal(uint32_t /*shape*/, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    const Double side(Int(at.part & 1) * 2 - 1);
    const UInt axis = at.part >> 1;
    return {Select(axis == 0, side, 0), Select(axis == 1, side, 0),
            Select(axis == 2, side, 0)};
  }

  // The faces are unfolded into a cross, four wide and three high.
  std::optional<Vec2<Double>> Uv(uint32_t shape, const ShapePoints& at,
                                 Mask /*lanes*/) const override {
    const Box& box = record(shape);
    const auto [x, y, z] = (at.point - box.low) / (box.high - box.low);
    Double u = Select(at.part == 4, 4 - x, 1 + x);
    u = Select(at.part == 0, z, Select(at.part == 1, 3 - z, u));
    const Double v =
        Select(at.part == 2, z, Select(at.part == 3, 3 - z, 1 + y));
    return Vec2<Double>{u / 4, v / 3};
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return {record(shape).low, record(shape).high};
  }
};

}  // namespace

std::unique_ptr<Shapes> MakeBoxes(const Stage& stage) {
  return std::make_unique<Boxes>(stage);
}

}  // namespace tileray
