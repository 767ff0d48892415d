#ifndef COMMON_TRACER_GEOMETRY_INTERIOR_LISTS_H_
#define COMMON_TRACER_GEOMETRY_INTERIOR_LISTS_H_

#include <cstdint>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/math/lanes.h"
#include "common/scene/objects.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {

// What passing through a surface does to the rays of a packet.
struct Crossing {
  UInt interiors;             // The lists beyond it.
  Mask leaves = Mask(false);  // Whether the ray was in the surface's interior.
  Double eta = 1;             // Index of refraction before, over that beyond.
  Float fresnel_eta = 1;
  Float dispersion = 1;  // Formed like eta.
  UInt bands = 1;
};

// The ordered lists of the interiors that rays are in, each known by a number.
// The numbers depend on what this thread traced before; the lists do not.
class InteriorLists {
 public:
  static constexpr uint32_t kEmpty = 0;

  struct Entry {
    uint32_t earlier = kEmpty;  // The list without this entry.
    uint32_t identity = 0;
    Id<Interior> interior;
    Id<Transform> transform;
    bool all_hollow = true;
  };

  explicit InteriorLists(const Stage& stage);

  // False if no interior in the scene can change a colour. All lists then stay
  // empty.
  bool matter() const { return matter_; }

  // The last entry of a list that is not empty.
  const Entry& operator[](uint32_t list) const { return entries_[list]; }

  // The lists of rays that start at `points`.
  UInt At(const Vec3<Double>& points, Mask lanes);

  Crossing Cross(const UInt& lists, const UInt& objects, Mask lanes);

  // Whether any interior dims the light that crosses it.
  bool fade() const { return fades_; }
  // What is left of a view through `objects`, where `leaving` lanes have come
  // `distance` through their interiors.
  Vec3<Float> Fade(const UInt& objects, const Double& distance, Mask lanes,
                   Mask leaving) const;
  Vec3<Float> ShadowFade(const UInt& objects, const Double& distance,
                         Mask leaving) const;

  // The lanes that fog and atmospheric media reach.
  Mask Hollow(const UInt& lists, Mask lanes) const;

  // Bounds the memory. Call it when no ray is under way; true if every number
  // has lost its meaning.
  bool Trim();

 private:
  uint32_t Append(uint32_t list, const Entry& last);
  // The list without that interior: the same list if it is not there.
  uint32_t Without(uint32_t list, uint32_t identity);
  Entry EntryOf(Id<Object> id) const;
  const Interior& Innermost(uint32_t list) const;

  const Stage& stage_;
  bool matter_ = false;
  bool fades_ = false;
  std::vector<Entry> entries_ = {Entry()};
  absl::flat_hash_map<std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>,
                      uint32_t>
      numbers_;
  std::vector<Geometry::Holder> holders_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_GEOMETRY_INTERIOR_LISTS_H_
