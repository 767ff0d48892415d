#ifndef COMMON_TRACER_INDIRECT_PHOTON_MAP_H_
#define COMMON_TRACER_INDIRECT_PHOTON_MAP_H_

#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/indirect.h"
#include "common/tracer/indirect/ball_tree.h"

namespace tileray {

// Where photons have landed. Each cluster spreads its power over a disc or a
// ball just wide enough to hold `gather` photons. That radius is found once, so
// a look-up is no search for the nearest.
class PhotonMap {
 public:
  // Precision is best near `origin`.
  PhotonMap(const Photons& photons, const Vec3d& origin);

  // The steps that make it ready, in order.
  void Store(std::span<const PhotonCluster> clusters);
  std::vector<float> FindRadii(uint32_t part, uint32_t parts) const;
  // Those of all parts. False if they are malformed.
  [[nodiscard]] bool SetRadii(std::span<const float> radii);

  // Calls visit(to_light, colour, some_lanes) for each cluster, as a light.
  template <typename Visit>
  void OnSurfaces(const Vec3<Double>& points, const Vec3<Float>& normals,
                  Mask lanes, const Visit& visit) const {
    surfaces_.tree.Around(Convert<Float>(points - origin_), 0, lanes,
                          [&](uint32_t index, const Vec3<Float>& offset,
                              Float distance_sq, Mask held) {
                            const Spot& spot = surfaces_.spots[index];
                            const Float height = Dot(offset, normals);
                            held &= (Abs(Dot(normals, spot.normal)) > 0.5F) &
                                    (height * height * spot.narrowness < 0.2F);
                            if (None(held)) return;
                            const Float weight =
                                (1 - distance_sq * spot.narrowness) *
                                (spot.narrowness * kDiscPeak) /
                                Max(Abs(Dot(normals, spot.to_light)), 0.1F);
                            visit(spot.to_light, spot.power * weight, held);
                          });
  }

  // Calls visit(to_light, colour); the colour is black where it does not reach.
  template <typename Visit>
  void InMedia(const Vec3<Double>& points, Mask lanes,
               const Visit& visit) const {
    media_.tree.Around(
        Convert<Float>(points - origin_), 0, lanes,
        [&](uint32_t index, const Vec3<Float>&, Float distance_sq, Mask held) {
          const Spot& spot = media_.spots[index];
          const Float weight =
              (1 - distance_sq * spot.narrowness) *
              (spot.narrowness * Sqrt(spot.narrowness) * kBallPeak);
          visit(spot.to_light, spot.power * Select(held, weight, 0));
        });
  }

 private:
  // These make the kernel 1 - d^2 integrate to 1.
  static constexpr float kDiscPeak = 2 / std::numbers::pi_v<float>;
  static constexpr float kBallPeak = 15 / (8 * std::numbers::pi_v<float>);

  struct Spot {
    Vec3f normal;
    Vec3f to_light;
    Rgb power;
    float count;
    float narrowness;  // 1 / radius^2
  };
  struct Layer {
    BallTree tree;
    std::vector<Spot> spots;  // In the order of the tree's balls.
    std::vector<float> first_guesses;
    float least_radius = 0;
    float greatest_radius = 0;
  };

  Layer MakeLayer(std::span<const PhotonCluster> clusters, bool in_media) const;
  void FindRadii(const Layer& layer, size_t first, size_t end,
                 std::vector<float>& radii) const;

  const Photons& photons_;
  const Vec3d origin_;
  Layer surfaces_;
  Layer media_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_PHOTON_MAP_H_
