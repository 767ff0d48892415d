#ifndef COMMON_TRACER_SHADING_MEDIA_H_
#define COMMON_TRACER_SHADING_MEDIA_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/tracer/core/ray_packet.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/geometry/interior_lists.h"
#include "common/tracer/lights/lighting.h"
#include "common/tracer/shading/media_intervals.h"
#include "common/tracer/volumes/mixture.h"

namespace tileray {

// Adds the light of participating media to rays' colours, and dims what lies
// behind. It samples at the places that POV-Ray does, since usual settings take
// so few samples that other places would give another picture. Not thread-safe.
class Media {
 public:
  // The rays of a packet, up to what they hit.
  struct Segments {
    const RayPacket& packet;
    const Double& length;
    const UInt& objects;  // kNoIndex for a miss.
  };

  Media(const Stage& stage, InteriorLists& interiors, Lighting& lighting);

  void AddInteriors(const Segments& segments, Radiance& seen);
  void AddAtmosphere(const Segments& segments, Mask lanes, Radiance& seen);

 private:
  // The light that a stretch of a ray adds, and its optical depth: in all, or
  // for each unit of its length.
  struct Glow {
    Glow operator+(const Glow& other) const {
      return {light + other.light, depth + other.depth};
    }
    Glow operator*(const Float& factor) const {
      return {light * factor, depth * factor};
    }

    Vec3<Float> light;
    Vec3<Float> depth;
  };
  // A sample of method 3, which cells on both sides of it share.
  struct Knot {
    float place;  // As a fraction of the interval.
    Glow glow;
  };

  void Add(const Segments& segments, const Mixture& mixture, Mask lanes,
           Radiance& seen);
  void ChooseLamps(Mask lanes);

  Glow SampleEvenly(Mask lanes);
  float SettledVariance(const Medium& medium, uint32_t taken);
  Glow SampleAdaptively(Mask lanes);
  Knot KnotAt(float place, float cell, Mask lanes);
  Glow CellMean(const Knot& front, const Knot& back, uint32_t level,
                Mask lanes);
  Glow HalfMean(const Knot& outer, const Knot& middle, uint32_t level,
                Mask lanes);

  // `name` tells apart the samples of an interval.
  Glow Sample(const Float& place, uint32_t name, Mask lanes);
  Vec3<Float> LampLight(const Double& distance, const Vec3<Double>& points,
                        const Vec3<Float>& varying_extinction, const UInt& seed,
                        Mask lanes);

  const Stage& stage_;
  InteriorLists& interiors_;
  Lighting& lighting_;
  const Mixture atmosphere_;
  absl::flat_hash_map<const Medium*, std::vector<float>> settled_variances_;
  MediaIntervals intervals_;

  // The state of the present call to Add.
  const Segments* segments_ = nullptr;
  const Mixture* mixture_ = nullptr;
  std::vector<MediaIntervals::Lamp> lamps_;
  bool takes_photons_ = false;
  Vec3<Float> direction_;
  MediaIntervals::Interval interval_;
  UInt seed_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHADING_MEDIA_H_
