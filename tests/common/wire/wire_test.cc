#include <cmath>
#include <random>

#include "common/identity/identity.h"
#include "common/scene/basic_shapes.h"
#include "common/scene/world.h"
#include "common/system/thread.h"
#include "common/wire/scene_assembler.h"
#include "common/wire/scene_packer.h"
#include "common/wire/validation.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

using testing::HasSubstr;

const std::atomic<bool> kNever = false;

class WireTest : public testing::Test {
 protected:
  WireTest() {
    scene_->Add(World());
    scene_->Add(Camera());
    ball_ = {
        .shape_table = Sphere::kTable,
        .shape = scene_->Add(Sphere()).index,
        .surface = scene_->Add(Surface{.interior = scene_->Add(Interior())})};
  }

  Id<Object> AddUnion(Range<Member> members) {
    Object object = ball_;
    object.shape_table = Group::kTable;
    object.shape = scene_->Add(Group{.members = members}).index;
    return scene_->Add(object);
  }
  // Unions that each hold the one before `width` times.
  void AddTower(int levels, uint32_t width) {
    Id<Object> top = scene_->Add(ball_);
    for (int i = 0; i < levels; ++i) {
      top = AddUnion(scene_->AddAll<Member>(std::vector(width, Member{top})));
    }
  }
  std::string Verdict() const {
    absl::Status status;
    {
      const Thread deep([&] { status = ValidateScene(*scene_, kNever); });
    }
    return std::string(status.message());
  }

  // Returns the packed bytes that it took.
  size_t Transfer(ChunkCache& cache) const {
    const ScenePacker packer(scene_);
    SceneAssembler assembler =
        SceneAssembler::FromManifest(packer.Manifest(3)).value();
    EXPECT_TRUE(assembler.Begin(cache, kNever).ok());
    size_t sent = 0;
    while (!assembler.Complete()) {
      for (const uint32_t index : assembler.NextRequests()) {
        const std::string packed = packer.Pack(index);
        sent += packed.size();
        assembler.Add(index, packed, cache).IgnoreError();
      }
    }
    const std::shared_ptr<const Scene> copy = assembler.Finish(kNever).value();
    EXPECT_EQ(SceneFingerprint(*copy), SceneFingerprint(*scene_));
    return sent;
  }

  std::shared_ptr<Scene> scene_ = std::make_shared<Scene>();
  Object ball_;
};

TEST_F(WireTest, OnlyChangedChunksTravelAgain) {
  std::mt19937 random(1);
  std::vector<Vec3f> points(200'000);
  for (Vec3f& point : points)
    point = {static_cast<float>(random()), static_cast<float>(random()), 1};
  scene_->AddAll<Vec3f>(points);
  scene_->AddAll<uint8_t>(std::vector<uint8_t>(3 * kChunkBytes + 5, 7));

  ChunkCache cache(1 << 30);
  const size_t whole = Transfer(cache);
  EXPECT_LT(whole, points.size() * 8.5);
  EXPECT_EQ(Transfer(cache), 0);
  scene_->Add(Vec3f{1, 2, 3});
  EXPECT_LT(Transfer(cache), whole / 5);
}

TEST_F(WireTest, ChunkWithOtherContentsIsRefusedAndNotCached) {
  const ScenePacker packer(scene_);
  SceneAssembler assembler =
      SceneAssembler::FromManifest(packer.Manifest(1)).value();
  ChunkCache cache(1 << 20);
  ASSERT_TRUE(assembler.Begin(cache, kNever).ok());
  EXPECT_FALSE(assembler.Add(0, packer.Pack(0), cache).ok()) << "unasked";
  ASSERT_EQ(assembler.NextRequests().front(), 0);
  const std::vector<std::byte> other(sizeof(Sphere), std::byte{1});
  EXPECT_TRUE(absl::IsDataLoss(
      assembler.Add(0, PackChunk(Sphere::kTable, other), cache)));
  EXPECT_EQ(cache.bytes(), 0);
  EXPECT_TRUE(assembler.Add(0, packer.Pack(0), cache).ok());
}

TEST_F(WireTest, NestingAsDeepAsTheParserAllowsIsSound) {
  AddTower(2000, 1);
  EXPECT_EQ(Verdict(), "");
}

TEST_F(WireTest, DeeperNestingIsRefused) {
  AddTower(kMaxLinkDepth, 1);
  EXPECT_THAT(Verdict(), HasSubstr("shallower nesting"));
}

TEST_F(WireTest, FewRecordsThatUnfoldIntoBillionsAreRefused) {
  AddTower(40, 2);
  EXPECT_THAT(Verdict(), HasSubstr("fewer repetitions"));
}

TEST_F(WireTest, SharedListIsCheckedOnce) {
  const Range<Member> list =
      scene_->AddAll<Member>(std::vector(50'000, Member{scene_->Add(ball_)}));
  for (int i = 0; i < 50'000; ++i) AddUnion(list);
  EXPECT_EQ(Verdict(), "");
}

TEST_F(WireTest, RangeThatWrapsRoundIsRefused) {
  scene_->Add(Member{scene_->Add(ball_)});
  AddUnion({UINT32_MAX, 2});
  EXPECT_THAT(Verdict(), HasSubstr("in range"));
}

TEST_F(WireTest, SecondWorldIsRefused) {
  scene_->Add(World());
  EXPECT_THAT(Verdict(), HasSubstr("one world"));
}

TEST(ChunkCacheTest, LeastRecentlyUsedGoesFirst) {
  ChunkCache cache(25'000);
  cache.Add("a", std::string(10'000, 'a'));
  cache.Add("b", std::string(10'000, 'b'));
  EXPECT_NE(cache.Find("a"), nullptr);
  cache.Add("c", std::string(10'000, 'c'));
  EXPECT_NE(cache.Find("a"), nullptr);
  EXPECT_EQ(cache.Find("b"), nullptr);
}

TEST(SettingsTest, AbsurdValuesAreRefused) {
  EXPECT_TRUE(ValidateSettings({}).ok());
  EXPECT_FALSE(ValidateSettings({.height = 0}).ok());
  EXPECT_FALSE(ValidateSettings({.antialias_depth = 30}).ok());
  EXPECT_FALSE(ValidateSettings({.jitter = NAN}).ok());
  EXPECT_FALSE(ValidateSettings({.sample_type = SampleType{40}}).ok());
  EXPECT_TRUE(ValidateTile({792, 0, 8, 600}, {}).ok());
  EXPECT_FALSE(ValidateTile({793, 0, 8, 600}, {}).ok());
}

}  // namespace
}  // namespace tileray
