#include "common/tracer/accel/bvh.h"

#include <cmath>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace tileray {
namespace {

std::vector<Bounds> ScatteredBoxes(int count) {
  std::mt19937 engine(count);
  std::uniform_real_distribution<double> any(-10, 10);
  std::vector<Bounds> boxes(count);
  for (Bounds& box : boxes) {
    const double reach = std::exp2(any(engine) / 4 - 5);
    box = Bounds::Around({any(engine), any(engine), any(engine)},
                         {reach, reach / 2, 0});
  }
  return boxes;
}

Bvh TreeOf(const std::vector<Bounds>& boxes, int threads = 1) {
  return {static_cast<uint32_t>(boxes.size()),
          [&](uint32_t part) { return boxes[part]; }, threads};
}

// How often the tree offers each part at a corner of that part's own box.
std::vector<int> Offers(const std::vector<Bounds>& boxes, int threads) {
  const Bvh tree = TreeOf(boxes, threads);
  std::vector<int> offers(boxes.size());
  for (uint32_t sought = 0; sought < boxes.size(); ++sought) {
    tree.VisitAround(boxes[sought].high, Mask(true), [&](uint32_t part, Mask) {
      if (part == sought) ++offers[part];
    });
  }
  return offers;
}

TEST(BvhTest, OffersEveryPartOnce) {
  for (const int count : {1, 2, 8, 9, 65, 1000, 21000}) {
    std::vector<Bounds> boxes = ScatteredBoxes(count);
    boxes.push_back(Bounds::Everything());
    boxes.insert(boxes.end(), 20, boxes.front());
    EXPECT_EQ(Offers(boxes, /*threads=*/3), std::vector(boxes.size(), 1));
  }
}

TEST(BvhTest, OffersEveryOneOfNestedPartsOnce) {
  std::vector<Bounds> boxes(400);
  double reach = 1e-9;
  for (Bounds& box : boxes) {
    box = Bounds::Around({0, 0, 0}, {reach, reach, reach});
    reach *= 1.15;
  }
  EXPECT_EQ(Offers(boxes, /*threads=*/1), std::vector(boxes.size(), 1));
}

TEST(BvhTest, PartThatSurroundsTheOthersWidensNoNode) {
  std::vector<Bounds> boxes = ScatteredBoxes(5000);
  boxes.push_back(Bounds::Around({0, 0, 0}, {500, 500, 500}));
  const Vec3<Float> apart = Vec3f{99, 99, 99};
  int tests = 0;
  TreeOf(boxes).VisitWhere(
      [&](const BvhNode& node, int slot) {
        ++tests;
        return node.Holds(slot, apart);
      },
      Mask(true), [&](uint32_t part, Mask) { EXPECT_EQ(part, 5000); });
  EXPECT_LE(tests, BvhNode::kWidth);
}

}  // namespace
}  // namespace tileray
