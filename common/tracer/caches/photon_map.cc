#include "common/tracer/caches/photon_map.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/math/lane_math.h"

namespace tileray {
namespace {

// However many photons they hold, fewer clusters than this give ripples.
constexpr float kLeastClusters = 16;
// A radius stays within these multiples of the usual one. The widest lets
// photons thin out two hundredfold before their discs hold fewer than `gather`.
constexpr float kNarrowest = 0.01F;
constexpr float kWidest = 15;
constexpr float kWidestInMedia = 6;
// How far POV-Ray's search reaches from a beam in media, measured likewise.
constexpr float kHalo = 3.3F;
constexpr int kMostRounds = 4;
// Radii within this range have finite powers.
constexpr float kTiniestRadius = 1e-9F;
constexpr float kHugestRadius = 1e9F;

}  // namespace

PhotonMap::PhotonMap(const Photons& photons, const Vec3d& origin, int threads)
    : photons_(photons), origin_(origin), threads_(threads) {}

void PhotonMap::Store(std::span<const PhotonCluster> clusters) {
  surfaces_ = MakeLayer(clusters, /*in_media=*/false);
  media_ = MakeLayer(clusters, /*in_media=*/true);
}

PhotonMap::Layer PhotonMap::MakeLayer(std::span<const PhotonCluster> clusters,
                                      bool in_media) const {
  const float gather = Max(static_cast<float>(photons_.gather), 1.0F);
  const float stands_for =
      Max(static_cast<float>(kCellSpacings) / Max(photons_.media_spacing, 0.1F),
          1.0F);
  // In media, the samples along a ray smooth the ripples too.
  const float least_clusters = kLeastClusters * (in_media ? 0.5F : 1);
  std::vector<const PhotonCluster*> chosen;
  for (const PhotonCluster& cluster : clusters) {
    if (cluster.IsInMedium() == in_media) chosen.push_back(&cluster);
  }
  if (chosen.empty()) return {};
  std::vector<BallTree::Ball> balls(chosen.size());
  ParallelForCheap(chosen.size(), threads_, [&](uint32_t i) {
    balls[i] = {Convert<float>(chosen[i]->point - origin_), 0, i};
  });
  Layer layer = {BallTree(std::move(balls), threads_)};
  layer.spots.resize(chosen.size());
  ParallelForCheap(chosen.size(), threads_, [&](size_t i) {
    const PhotonCluster& cluster = *chosen[layer.tree.balls()[i].number];
    const float count = static_cast<float>(cluster.count) / gather;
    layer.spots[i] = {
        cluster.normal,
        cluster.to_light,
        cluster.power,
        Min(in_media ? count * stands_for : count, 1 / least_clusters),
        count * stands_for,
        0};
  });
  layer.first_guesses = layer.tree.Spreads(16);

  std::vector<float> sorted = layer.first_guesses;
  const auto middle = sorted.begin() + std::ssize(sorted) / 2;
  std::ranges::nth_element(sorted, middle);
  const float given =
      in_media ? photons_.media_radius : photons_.surface_radius;
  const float factor =
      in_media ? photons_.media_radius_factor : photons_.surface_radius_factor;
  const float widest =
      given > 0 ? 2 * given : (in_media ? kWidestInMedia : kWidest) * *middle;
  layer.greatest_radius = Min(
      Max(widest * (factor > 0 ? factor : 1), kTiniestRadius), kHugestRadius);
  layer.halo_radius =
      layer.greatest_radius * kHalo / (given > 0 ? kHalo : kWidestInMedia);
  layer.least_radius =
      Min(Max(kNarrowest * *middle, kTiniestRadius), layer.greatest_radius);
  return layer;
}

std::vector<float> PhotonMap::FindRadii(uint32_t part, uint32_t parts) const {
  const size_t on_surfaces = surfaces_.spots.size();
  const size_t all = on_surfaces + media_.spots.size();
  const size_t first = all * part / parts;
  const size_t end = all * (part + 1) / parts;
  std::vector<float> radii;
  FindRadii(surfaces_, first, std::min(end, on_surfaces), radii);
  FindRadii(media_, std::max(first, on_surfaces) - on_surfaces,
            std::max(end, on_surfaces) - on_surfaces, radii);
  return radii;
}

void PhotonMap::FindRadii(const Layer& layer, size_t first, size_t end,
                          std::vector<float>& radii) const {
  const bool in_media = &layer == &media_;
  for (; first < end; first += kLanes) {
    const Mask lanes = Mask::First(static_cast<int>(end - first));
    Vec3<Float> points;
    Float radius;
    for (int lane = 0; lane < kLanes; ++lane) {
      const size_t index = std::min(first + lane, end - 1);
      SetLane(points, lane, layer.tree.balls()[index].center);
      radius.Set(lane, layer.first_guesses[index] * 0.7F);
    }
    radius = Clamp(radius, layer.least_radius, layer.greatest_radius);
    // The kernel 1 - d^2 averages 1/2 over a disc and 2/5 over a ball. Each
    // round takes the density that it found to hold further out too.
    Mask unsettled = lanes;
    for (int round = 0; round < kMostRounds && Any(unsettled); ++round) {
      const Float narrowness = 1 / (radius * radius);
      Float found = 0;
      layer.tree.ForEachLeaf(
          points, radius, unsettled,
          [&](uint32_t from, uint32_t to, Mask near) {
            Float in_leaf = 0;
            for (uint32_t index = from; index < to; ++index) {
              const Vec3<Float> offset =
                  points - layer.tree.balls()[index].center;
              in_leaf += Max(1 - Dot(offset, offset) * narrowness, 0) *
                         layer.spots[index].count;
            }
            found += Select(near, in_leaf, 0);
          });
      const Float growth =
          in_media ? FastPow(found * 2.5F, -1.0F / 3) : 1 / Sqrt(found * 2);
      const Float next = Clamp(radius * Clamp(growth, 0.25F, 2.5F),
                               layer.least_radius, layer.greatest_radius);
      const Mask has_moved = Abs(next - radius) > radius * 0.1F;
      radius = Select(unsettled, next, radius);
      unsettled &= has_moved;
    }
    for (const int lane : EachLane(lanes)) radii.push_back(radius[lane]);
  }
}

Float PhotonMap::HaloRadius(const Vec3<Float>& points, Mask& lanes) const {
  // For kernels of these parts of the widest radius, what they hold.
  constexpr std::array<float, 5> kParts = {0.2F, 0.35F, 0.5F, 0.72F, 1};
  std::array<Float, kParts.size()> found = {0, 0, 0, 0, 0};
  const float widest = Max(media_.halo_radius, kTiniestRadius);
  const float narrowness = 1 / (widest * widest);
  media_.tree.Around(
      points, widest, lanes,
      [&](uint32_t index, const Vec3<Float>&, Float distance_sq, Mask held) {
        const Float count =
            Select(held, Float(media_.spots[index].full_count * 2.5F), 0);
        for (size_t i = 0; i < kParts.size(); ++i) {
          found[i] +=
              count *
              Max(1 - distance_sq * (narrowness / (kParts[i] * kParts[i])), 0);
        }
      });
  lanes &= found.back() > 0;
  // The kernel has to be wider than POV-Ray's flat one, and so to hold more.
  constexpr float kWanted = 1.5F;
  Float part = kParts[0];
  for (size_t i = 1; i < kParts.size(); ++i) {
    const Float way = (Sqrt(kWanted) - Sqrt(found[i - 1])) /
                      Max(Sqrt(found[i]) - Sqrt(found[i - 1]), 1e-9F);
    part += Clamp(way, 0, 1) * (kParts[i] - kParts[i - 1]);
  }
  return part * widest;
}

bool PhotonMap::SetRadii(std::span<const float> radii) {
  if (radii.size() != surfaces_.spots.size() + media_.spots.size() ||
      !std::ranges::all_of(radii, [](float radius) {
        return radius >= kTiniestRadius && radius <= kHugestRadius;
      })) {
    return false;
  }
  for (Layer* layer : {&surfaces_, &media_}) {
    layer->tree.SetRadii(radii, threads_);
    for (size_t i = 0; i < layer->spots.size(); ++i) {
      layer->spots[i].narrowness = 1 / (radii[i] * radii[i]);
    }
    layer->first_guesses = {};
    radii = radii.subspan(layer->spots.size());
  }
  return true;
}

}  // namespace tileray
