#ifndef COMMON_TRACER_VOLUMES_MEDIA_H_
#define COMMON_TRACER_VOLUMES_MEDIA_H_

#include <cstdint>
#include <vector>

#include "common/tracer/lights/lighting.h"
#include "common/tracer/paths/interior_lists.h"
#include "common/tracer/paths/ray_packet.h"
#include "common/tracer/stage.h"
#include "common/tracer/volumes/media_intervals.h"
#include "common/tracer/volumes/mixture.h"

namespace tileray {

// Lays media over what rays saw. It samples where POV-Ray does, since that is
// coarse enough to decide the picture. One thread's.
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
  // What a stretch adds and takes: in all, or for each unit of its length.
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
  // A sample.
  struct Knot {
    float place;  // As a fraction of the interval.
    Glow glow;
    Vec3<Float> passed;  // The part of the lamps' light that is not in shadow.
  };
  // The knots on either side of a new one.
  struct Neighbours {
    const Knot& front;
    const Knot& back;
  };

  // A lamp's light at a sample, before shadows.
  struct Arrival {
    const Light* light;
    Incidence way;
  };

  void Add(const Segments& segments, const Mixture& mixture, Mask lanes,
           Radiance& seen);
  void ChooseLamps(Mask lanes);

  Glow SampleEvenly(Mask lanes);
  Glow SampleAdaptively(Mask lanes);
  Knot KnotAt(float place, float cell, const Neighbours* neighbours,
              Mask lanes);
  Glow CellMean(const Knot& front, const Knot& back, uint32_t level,
                Mask lanes);
  Glow HalfMean(const Knot& outer, const Knot& middle, uint32_t level,
                Mask lanes);

  // `name` tells apart the samples of an interval.
  Knot Sample(const Float& place, uint32_t name, const Neighbours* neighbours,
              Mask lanes);
  // Also sets the knot's `passed`.
  Vec3<Float> LampLight(const Double& distance, const Vec3<Double>& points,
                        const UInt& seed, Float worth,
                        const Neighbours* neighbours, Mask lanes, Knot& knot);
  Vec3<Float> Shadow(const LightQuery& query, const Incidence& incidence,
                     Mask lanes);

  const Stage& stage_;
  InteriorLists& interiors_;
  Lighting& lighting_;
  const Mixture atmosphere_;
  std::vector<Light> lights_;  // The scene's, with area lights made adaptive.
  MediaIntervals intervals_;

  // The state of the present call to Add.
  const Segments* segments_ = nullptr;
  const Mixture* mixture_ = nullptr;
  std::vector<MediaIntervals::Lamp> lamps_;
  std::vector<Arrival> arrivals_;
  bool takes_photons_ = false;
  Vec3<Float> direction_;
  MediaIntervals::Interval interval_;
  UInt seed_;
  // At most what a unit of light for each unit of length gives the pixel.
  Float worth_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_VOLUMES_MEDIA_H_
