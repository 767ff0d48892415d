#include "coordinator/assets/raster_store.h"

#include "coordinator/assets/read_raster.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

constexpr char kDark[] = "P2 1 1 255 10\n";
constexpr char kLight[] = "P2 1 1 255 99\n";

TEST(RasterStoreTest, DecodesAFileAgainOnlyWhenItHasChanged) {
  RasterStore store;
  const auto first = store.Decode("a.pgm", kDark, ReadImage).value();
  EXPECT_EQ(store.Decode("a.pgm", kDark, ReadImage).value(), first);
  EXPECT_EQ(store.Decode("a.pgm", kLight, ReadImage).value()->Sample(0, 0, 0),
            99);
  EXPECT_EQ(first.use_count(), 1);
  EXPECT_FALSE(store.Decode("a.pgm", kLight, ReadDensityFile).ok());
}

TEST(RasterStoreTest, ForgetsWhatTheLastParseDidNotUse) {
  RasterStore store;
  const auto used = store.Decode("a.pgm", kDark, ReadImage).value();
  const auto unused = store.Decode("b.pgm", kDark, ReadImage).value();
  store.ForgetUnused();
  ASSERT_TRUE(store.Decode("a.pgm", kDark, ReadImage).ok());
  store.ForgetUnused();
  EXPECT_EQ(used.use_count(), 2);
  EXPECT_EQ(unused.use_count(), 1);
}

}  // namespace
}  // namespace tileray
