#include "common/math/lane_permute.h"

#include <cstdint>

#include "gtest/gtest.h"

namespace tileray {
namespace {

TEST(LanePermuteTest, EveryMaskGoesToTheFrontAndComesBack) {
  const Double values = Double::Index() / 3 - 1;
  for (uint32_t bits = 0; bits < 1U << kLanes; ++bits) {
    const Mask mask = Mask::FromBits(bits);
    const Double packed = Permute(values, IndicesOf(mask));
    int rank = 0;
    for (const int lane : EachLane(mask)) {
      ASSERT_EQ(packed[rank++], values[lane]);
    }
    ASSERT_TRUE(None(mask & (Permute(packed, RanksIn(mask)) != values)));
  }
}

}  // namespace
}  // namespace tileray
