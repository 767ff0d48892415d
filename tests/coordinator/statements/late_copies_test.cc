#include "coordinator/statements/late_copies.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "coordinator/statements/scene_builder.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

using Numbers = std::vector<uint32_t>;

TEST(LateCopiesTest, BlocksArriveInPlaceAndOneStillHeldStaysWhole) {
  Numbers expected(900'000);
  std::iota(expected.begin(), expected.end(), 1);
  const auto held = std::make_shared<Numbers>(expected);
  auto dropped = std::make_shared<Numbers>(expected);

  Scene scene;
  LateCopies late;
  SceneBuilder builder(scene, &late);
  const uint32_t first = builder.AddBulk<uint32_t>(*held, held);
  const Id<uint32_t> between = builder.Add(uint32_t{7});
  const uint32_t second = builder.AddBulk<uint32_t>(*dropped, dropped);
  dropped = nullptr;
  late.Finish();

  for (const uint32_t start : {first, second}) {
    EXPECT_TRUE(std::ranges::equal(
        scene.All<uint32_t>().subspan(start, expected.size()), expected));
  }
  EXPECT_EQ(scene[between], 7);
  EXPECT_EQ(*held, expected);
}

}  // namespace
}  // namespace tileray
