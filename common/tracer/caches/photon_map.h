#ifndef COMMON_TRACER_CACHES_PHOTON_MAP_H_
#define COMMON_TRACER_CACHES_PHOTON_MAP_H_

#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include "common/math/lane_math.h"
#include "common/math/lanes.h"
#include "common/scene/indirect.h"
#include "common/tracer/accel/ball_tree.h"

namespace tileray {

// The side of the cells in which photons are merged, in spacings: well below
// the width of a gather. Media get no more than one photon from a ray in that
// length.
inline constexpr double kCellSpacings = 2.5;

// Where photons have landed. Each cluster spreads its power over a disc or a
// ball just wide enough to hold `gather` photons. That radius is found once, so
// a look-up is no search for the nearest.
class PhotonMap {
 public:
  // A cluster, spread out.
  struct Spot {
    // A surface takes the light of spots that lie within 60 degrees of its own
    // plane, and within 0.45 radii of it.
    static constexpr float kLeastCosine = 0.5F;
    template <typename T>
    auto IsLevelWith(const Vec3<T>& offset, const Vec3<T>& normals) const {
      const T height = Dot(offset, normals);
      return height * height * narrowness < 0.2F;
    }
    // What makes `power` the colour of a light that gives the same irradiance.
    template <typename T>
    T AsLight(const T& distance_sq, const T& cosine) const {
      return (1 - distance_sq * narrowness) * (narrowness * kDiscPeak) /
             Max(Abs(cosine), T(0.1F));
    }

    Vec3f normal;
    Vec3f to_light;
    Rgb power;
    float count;  // As a part of what a gather wants, but no great part.
    float full_count;
    float narrowness;  // 1 / radius^2
  };

  // Precision is best near `origin`.
  PhotonMap(const Photons& photons, const Vec3d& origin, int threads);

  // The steps that make it ready, in order.
  void Store(std::span<const PhotonCluster> clusters);
  std::vector<float> FindRadii(uint32_t part, uint32_t parts) const;
  // Those of all parts. False if they are malformed.
  [[nodiscard]] bool SetRadii(std::span<const float> radii);

  bool empty() const { return surfaces_.spots.empty() && media_.spots.empty(); }
  // In an order in which neighbours are close together.
  std::span<const Spot> spots_on_surfaces() const { return surfaces_.spots; }
  // Relative to the origin.
  const Vec3f& CenterOnSurface(size_t index) const {
    return surfaces_.tree.balls()[index].center;
  }
  const Vec3d& origin() const { return origin_; }

  // Calls visit(to_light, colour, some_lanes) for each cluster, as a light.
  template <typename Visit>
  void OnSurfaces(const Vec3<Double>& points, const Vec3<Float>& normals,
                  Mask lanes, const Visit& visit) const {
    surfaces_.tree.Around(
        Convert<Float>(points - origin_), 0, lanes,
        [&](uint32_t index, const Vec3<Float>& offset, Float distance_sq,
            Mask held) {
          const Spot& spot = surfaces_.spots[index];
          held &= (Abs(Dot(normals, spot.normal)) > Spot::kLeastCosine) &
                  spot.IsLevelWith(offset, normals);
          if (None(held)) return;
          visit(spot.to_light,
                spot.power *
                    spot.AsLight(distance_sq, Dot(normals, spot.to_light)),
                held);
        });
  }

  // The sum of the photons' light, each times phase(to_light).
  template <typename Phase>
  Vec3<Float> InMedia(const Vec3<Double>& world_points, Mask lanes,
                      const Phase& phase) const {
    const Vec3<Float> points = Convert<Float>(world_points - origin_);
    Vec3<Float> light = {0, 0, 0};
    Float filled = 0;
    media_.tree.Around(
        points, 0, lanes,
        [&](uint32_t index, const Vec3<Float>&, Float distance_sq, Mask held) {
          const Spot& spot = media_.spots[index];
          const Float kernel =
              Select(held, 1 - distance_sq * spot.narrowness, 0);
          filled += kernel * spot.count;
          light += spot.power *
                   (kernel * phase(spot.to_light) *
                    (spot.narrowness * Sqrt(spot.narrowness) * kBallPeak));
        });

    // Round a beam, POV-Ray's search for the nearest photons makes a halo.
    lanes &= filled < kFilled;
    if (None(lanes)) return light;
    const Float radius = HaloRadius(points, lanes);
    if (None(lanes)) return light;
    Vec3<Float> halo = {0, 0, 0};
    media_.tree.Around(
        points, radius, lanes,
        [&](uint32_t index, const Vec3<Float>&, Float distance_sq, Mask held) {
          const Spot& spot = media_.spots[index];
          const Float kernel = Max(1 - distance_sq / (radius * radius), 0);
          halo += spot.power * Select(held, kernel * phase(spot.to_light), 0);
        });
    halo *= kBallPeak / (radius * radius * radius);
    return Select(lanes,
                  halo + (light - halo) * SmoothStep(filled * (1 / kFilled)),
                  light);
  }

 private:
  // These make the kernel 1 - d^2 integrate to 1.
  static constexpr float kDiscPeak = 2 / std::numbers::pi_v<float>;
  static constexpr float kBallPeak = 15 / (8 * std::numbers::pi_v<float>);

  // The kernels at a point sum to 0.4 amid photons, and to this at their edge.
  static constexpr float kFilled = 0.2F;

  struct Layer {
    BallTree tree;
    std::vector<Spot> spots;  // In the order of the tree's balls.
    std::vector<float> first_guesses;
    float least_radius = 0;
    float greatest_radius = 0;
    float halo_radius = 0;
  };

  Layer MakeLayer(std::span<const PhotonCluster> clusters, bool in_media) const;
  void FindRadii(const Layer& layer, size_t first, size_t end,
                 std::vector<float>& radii) const;

  // That of a kernel that holds `gather` photons. Clears the lanes with none.
  Float HaloRadius(const Vec3<Float>& points, Mask& lanes) const;

  const Photons& photons_;
  const Vec3d origin_;
  const int threads_;  // For building the trees.
  Layer surfaces_;
  Layer media_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CACHES_PHOTON_MAP_H_
