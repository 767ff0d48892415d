#include "common/tracer/geometry/interior_lists.h"

#include <algorithm>

#include "common/math/lane_math.h"
#include "common/scene/media.h"
#include "common/tracer/core/ray_packet.h"

namespace tileray {
namespace {

constexpr size_t kMaxKeptLists = 1 << 16;
constexpr Interior kAir;

bool Fades(const Interior& interior) {
  return Abs(interior.fade_distance) > kEpsilon;
}

Vec3<Float> LeftAfter(const Interior& interior, const Double& distance) {
  const Float depth = Float(distance) / interior.fade_distance;
  const Rgb absorbed = 1 - interior.fade_color;
  if (interior.fade_power >= 1000) {
    const Vec3<Float> loss = absorbed * -depth;
    return {FastExp(loss.x), FastExp(loss.y), FastExp(loss.z)};
  }
  return interior.fade_color +
         absorbed / (1 + FastPow(depth, interior.fade_power));
}

}  // namespace

InteriorLists::InteriorLists(const Stage& stage) : stage_(stage) {
  const Scene& scene = stage.scene;
  for (const Interior& interior : scene.All<Interior>()) {
    fades_ |= Fades(interior) || interior.refraction != 1;
    matter_ |= interior.ior != 1 || interior.dispersion != 1 ||
               interior.media.count > 0;
  }
  matter_ |= fades_ || !scene.All<Fog>().empty() ||
             !scene.All<Rainbow>().empty() || !scene.All<Atmosphere>().empty();
}

InteriorLists::Entry InteriorLists::EntryOf(Id<Object> id) const {
  const Object& object = stage_.scene[id];
  const Surface& surface = stage_.scene[object.surface];
  return {.identity = object.interior_identity,
          .interior = surface.interior,
          .transform = surface.interior_transform};
}

const Interior& InteriorLists::Innermost(uint32_t list) const {
  return list == kEmpty ? kAir : stage_.scene[entries_[list].interior];
}

uint32_t InteriorLists::Append(uint32_t list, const Entry& last) {
  const auto [place, is_new] = numbers_.try_emplace(
      {list, last.identity, last.interior.index, last.transform.index},
      entries_.size());
  if (is_new) {
    const bool all_hollow =
        entries_[list].all_hollow && stage_.scene[last.interior].hollow != 0;
    entries_.push_back(
        {list, last.identity, last.interior, last.transform, all_hollow});
  }
  return place->second;
}

uint32_t InteriorLists::Without(uint32_t list, uint32_t identity) {
  if (list == kEmpty) return list;
  const Entry last = entries_[list];
  if (last.identity == identity) return last.earlier;
  const uint32_t earlier = Without(last.earlier, identity);
  return earlier == last.earlier ? list : Append(earlier, last);
}

UInt InteriorLists::At(const Vec3<Double>& points, Mask lanes) {
  UInt lists = kEmpty;
  if (!matter_) return lists;
  stage_.geometry->FindHolders(points, lanes, holders_);
  for (const Geometry::Holder& holder : holders_) {
    ForEachDistinct(UInt(lists), holder.lanes, [&](uint32_t list, Mask same) {
      lists = Select(same, UInt(Append(list, EntryOf(holder.object))), lists);
    });
  }
  return lists;
}

Crossing InteriorLists::Cross(const UInt& lists, const UInt& objects,
                              Mask lanes) {
  Crossing crossing = {lists};
  if (!matter_) return crossing;
  ForEachDistinct(objects, lanes, [&](uint32_t object, Mask on_object) {
    const Entry entry = EntryOf({object});
    const Interior& own = stage_.scene[entry.interior];
    ForEachDistinct(lists, on_object, [&](uint32_t list, Mask same) {
      uint32_t next = Without(list, entry.identity);
      const bool leaves = next != list;
      if (!leaves) next = Append(list, entry);
      const Interior& before = Innermost(list);
      const Interior& beyond = Innermost(next);
      const float fresnel_eta = !leaves          ? own.ior / before.ior
                                : next == kEmpty ? 1 / own.ior
                                                 : before.ior / own.ior;
      const uint32_t bands =
          leaves && next != kEmpty
              ? std::max(own.dispersion_samples, beyond.dispersion_samples)
              : own.dispersion_samples;
      crossing.interiors = Select(same, UInt(next), crossing.interiors);
      crossing.leaves |= same & Mask(leaves);
      crossing.eta =
          Select(same, Double(before.ior / beyond.ior), crossing.eta);
      crossing.fresnel_eta =
          Select(same, Float(fresnel_eta), crossing.fresnel_eta);
      crossing.dispersion =
          Select(same, Float(before.dispersion / beyond.dispersion),
                 crossing.dispersion);
      crossing.bands = Select(same, UInt(bands), crossing.bands);
    });
  });
  return crossing;
}

Vec3<Float> InteriorLists::Fade(const UInt& objects, const Double& distance,
                                Mask lanes, Mask leaving) const {
  Vec3<Float> fade = kWhite;
  if (!fades_) return fade;
  ForEachDistinct(objects, lanes, [&](uint32_t object, Mask same) {
    const Interior& interior = stage_.scene[EntryOf({object}).interior];
    if (Fades(interior))
      fade = Select(same & leaving, LeftAfter(interior, distance), fade);
    fade *= Select(same, Float(interior.refraction), 1);
  });
  return fade;
}

Vec3<Float> InteriorLists::ShadowFade(const UInt& objects,
                                      const Double& distance,
                                      Mask leaving) const {
  Vec3<Float> fade = kWhite;
  ForEachDistinct(objects, leaving, [&](uint32_t object, Mask same) {
    const Interior& interior = stage_.scene[EntryOf({object}).interior];
    if (Fades(interior) && interior.fade_power > 0) {
      fade = Select(same, LeftAfter(interior, distance), fade);
    }
  });
  return fade;
}

Mask InteriorLists::Hollow(const UInt& lists, Mask lanes) const {
  Mask hollow(false);
  ForEachDistinct(lists, lanes, [&](uint32_t list, Mask same) {
    if (entries_[list].all_hollow) hollow |= same;
  });
  return hollow;
}

bool InteriorLists::Trim() {
  if (entries_.size() <= kMaxKeptLists) return false;
  entries_.resize(1);
  numbers_.clear();
  return true;
}

}  // namespace tileray
