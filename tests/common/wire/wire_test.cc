#include <cmath>
#include <random>

#include "common/identity/identity.h"
#include "common/scene/basic_shapes.h"
#include "common/scene/world.h"
#include "common/system/thread.h"
#include "common/wire/packed_tile.h"
#include "common/wire/pass_tables.h"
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
    size_t sent = 0;
    const std::vector<uint32_t> missing =
        assembler.Begin(cache, kNever, /*ticket=*/0, /*threads=*/3).value();
    for (const uint32_t index : missing) {
      const std::string packed = packer.Pack(index);
      sent += packed.size();
      EXPECT_TRUE(assembler.Add(index, packed).value_or(false));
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
  ASSERT_EQ(assembler.Begin(cache, kNever).value().front(), 0);
  const std::vector<std::byte> other(sizeof(Sphere), std::byte{1});
  const std::string wrong = PackChunk(Sphere::kTable, other);
  EXPECT_TRUE(absl::IsDataLoss(assembler.Add(0, wrong).status()));
  EXPECT_EQ(cache.bytes(), 0);
  EXPECT_TRUE(assembler.Add(0, packer.Pack(0)).value());
  EXPECT_FALSE(assembler.Add(0, wrong).value()) << "it has that chunk by now";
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

TEST(ChunkCacheTest, PeersGetOnlyTheirOwnJobsChunksAndOnlyWhileItLasts) {
  ChunkCache cache(1 << 20);
  const Ticket ann = cache.IssueTicket();
  const Ticket bob = cache.IssueTicket();
  cache.Add("a", "secret", ann);
  EXPECT_NE(cache.FindForPeer("a", ann), nullptr);
  EXPECT_EQ(cache.FindForPeer("a", bob), nullptr);
  EXPECT_EQ(cache.FindForPeer("a", 0), nullptr);
  EXPECT_NE(cache.Find("a", bob), nullptr) << "bob's scene has it too";
  cache.Revoke(ann);
  EXPECT_EQ(cache.FindForPeer("a", ann), nullptr);
  EXPECT_NE(cache.FindForPeer("a", bob), nullptr);
}

TEST(PackedTileTest, TilesOfAnyShapeComeBackWhole) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const size_t row_bytes = 1 + random() % 200;
    std::string pixels(row_bytes * (1 + random() % 20), '\0');
    for (char& byte : pixels)
      byte = static_cast<char>(random() % (1 + 2 * trial));
    const std::string packed = PackTile(pixels, row_bytes);
    EXPECT_EQ(UnpackTile(packed, row_bytes), pixels);
    EXPECT_FALSE(UnpackTile(packed.substr(0, packed.size() - 1), row_bytes));
  }
}

TEST(PackedTileTest, BombIsRefused) {
  EXPECT_FALSE(
      UnpackTile(PackTile(std::string(kLargestResult + 1, 0), 64), 64));
}

TEST(PassTablesTest, UnitsKeepTheirBoundsAndTheirNumber) {
  for (const std::vector<std::string>& results : {std::vector<std::string>{},
                                                  {"", ""},
                                                  {"four", "", "and four"},
                                                  {"odd"}}) {
    const auto tables = PassAsTables(results, SharedPass::Kind::kPhotonRadii);
    EXPECT_EQ(PassFromTables(*tables, results.size()), results);
    EXPECT_FALSE(PassFromTables(*tables, results.size() + 1));
  }
  Scene lying;
  lying.Add<uint32_t>(9);
  EXPECT_FALSE(PassFromTables(lying, 1));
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
