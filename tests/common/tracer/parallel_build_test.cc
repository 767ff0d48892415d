// What is built on many threads is what one thread builds.

#include <algorithm>
#include <new>
#include <random>
#include <vector>

#include "common/system/parallel.h"
#include "common/tracer/accel/ball_tree.h"
#include "common/tracer/accel/disc_tree.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

constexpr int kThreads = 3;
constexpr uint32_t kMany = kThreads * kItemsWorthAThread + 77;

std::vector<Vec3f> ScatteredPoints(uint32_t count) {
  std::mt19937 engine(count);
  std::uniform_real_distribution<float> any(-10, 10);
  std::vector<Vec3f> points(count);
  for (Vec3f& point : points) point = {any(engine), any(engine), any(engine)};
  return points;
}

// For some of the centres, the numbers of the balls that hold it.
std::vector<uint32_t> BallsFound(uint32_t count, int threads) {
  const std::vector<Vec3f> points = ScatteredPoints(count);
  std::vector<BallTree::Ball> balls(count);
  for (uint32_t i = 0; i < count; ++i) balls[i] = {points[i], 0.6F, i};
  const BallTree tree(balls, threads);
  std::vector<uint32_t> found;
  for (uint32_t i = 0; i < count; i += 1 + count / 200) {
    const size_t before = found.size();
    tree.Around(points[i], 0, Mask(true), [&](uint32_t index, auto&&...) {
      found.push_back(tree.balls()[index].number);
    });
    EXPECT_EQ(std::count(found.begin() + before, found.end(), i), 1) << count;
  }
  return found;
}

TEST(ParallelBuildTest, BallsAreVisitedInTheSameOrder) {
  for (const uint32_t count : {1U, 8U, 9U, 17U, 65U, 71U, 72U, 73U, kMany}) {
    EXPECT_EQ(BallsFound(count, kThreads), BallsFound(count, 1));
  }
}

TEST(ParallelBuildTest, DiscsAreVisitedInTheSameOrder) {
  constexpr Vec3f kUp = {0, 1, 0};
  const std::vector<Vec3f> points = ScatteredPoints(kMany);
  std::vector<DiscTree::Disc> discs(kMany);
  for (uint32_t i = 0; i < kMany; ++i) discs[i] = {points[i], kUp, 0.6F};
  const auto discs_found = [&](int threads) {
    const DiscTree tree(discs, threads);
    std::vector<uint32_t> found;
    for (uint32_t i = 0; i < kMany; i += 100) {
      tree.Around(tree.LeavesOf(points[i])[0], points[i], kUp, 0.5F,
                  [&](uint32_t index, auto&&...) { found.push_back(index); });
    }
    return found;
  };
  EXPECT_GT(discs_found(1).size(), kMany / 100);
  EXPECT_EQ(discs_found(kThreads), discs_found(1));
}

TEST(ParallelBuildTest, SortSorts) {
  std::vector<uint32_t> numbers(kMany);
  std::ranges::generate(numbers, std::mt19937(1));
  ParallelSort(std::span(numbers), kThreads);
  EXPECT_TRUE(std::ranges::is_sorted(numbers));
}

TEST(ParallelBuildTest, LackOfMemoryOnAnyThreadReachesTheCaller) {
  EXPECT_THROW(ParallelFor(9, kThreads, [](size_t) { throw std::bad_alloc(); }),
               std::bad_alloc);
}

}  // namespace
}  // namespace tileray
