#include <png.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "coordinator/output/checkpoint.h"
#include "coordinator/output/ledger.h"
#include "coordinator/output/quantiser.h"
#include "coordinator/progress/progress.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Rect kLeft = {0, 0, 1, 2};
constexpr Rect kRight = {1, 0, 1, 2};
constexpr char kWhole[] = "P6\n2 2\n255\nabcghidefjkl";
constexpr char kJournal[] = "a.ppm.checkpoint/id-1.journal";
constexpr char kSpool[] = "a.ppm.checkpoint/id-1.spool";

class CheckpointTest : public testing::Test {
 protected:
  std::unique_ptr<Checkpoint> Open(const std::string& identity = "id",
                                   const Origin& origin = {}) {
    resumed_ = {};
    return Checkpoint::Open(folder_ / "a.ppm", identity, origin, picture_,
                            resumed_)
        .value();
  }
  static void Add(Checkpoint& checkpoint, const Rect& tile) {
    EXPECT_EQ(checkpoint.AddTile(tile, tile == kLeft ? "abcdef" : "ghijkl"),
              absl::OkStatus());
  }
  void Leave(const std::vector<Rect>& tiles) {
    const std::unique_ptr<Checkpoint> checkpoint = Open();
    for (const Rect& tile : tiles) Add(*checkpoint, tile);
  }
  std::string Publish(Checkpoint& checkpoint, int threads = 1) {
    EXPECT_EQ(checkpoint.Publish(picture_, threads), absl::OkStatus());
    return folder_.Read("a.ppm");
  }

  // Adds noise in tiles of many shapes and in no order, and returns its rows.
  std::string AddNoise(Checkpoint& checkpoint, uint32_t seed) {
    std::mt19937 random(seed);
    const RenderSettings& settings = picture_.settings;
    const size_t pixel_bytes = settings.BytesPerPixel();
    std::string noise(settings.width * settings.height * pixel_bytes, '\0');
    // Half smooth, so that there is something to compress.
    for (size_t i = 0; i < noise.size(); ++i) {
      noise[i] = static_cast<char>(i < noise.size() / 2 ? random() : i / 64);
    }
    std::vector<Rect> tiles = {{0, 0, settings.width, settings.height}};
    for (int cut = 0; cut < 400; ++cut) {
      Rect& tile = tiles[random() % tiles.size()];
      Rect rest = tile;
      const bool across = random() % 2 == 0;
      uint32_t& size = across ? tile.width : tile.height;
      if (size < 2) continue;
      size = 1 + random() % (size - 1);
      (across ? rest.left : rest.top) += size;
      (across ? rest.width : rest.height) -= size;
      tiles.push_back(rest);
    }
    std::ranges::shuffle(tiles, random);
    for (const Rect& tile : tiles) {
      std::string pixels;
      for (size_t y = tile.top; y < tile.top + tile.height; ++y) {
        pixels += noise.substr((y * settings.width + tile.left) * pixel_bytes,
                               tile.width * pixel_bytes);
      }
      EXPECT_EQ(checkpoint.AddTile(tile, pixels), absl::OkStatus());
    }
    return noise;
  }

  ScratchFolder folder_;
  PictureDescription picture_ = {.settings = {.width = 2, .height = 2},
                                 .format = {.type = FileType::kPpm},
                                 .region = {0, 0, 2, 2}};
  Checkpoint::Resumed resumed_;
};

TEST_F(CheckpointTest, TilesOfAnyShapeAndOrderLandInPlace) {
  for (const uint32_t side : {1, 7, 100, 1300}) {
    picture_.settings = {.width = side + 2, .height = side};
    const std::unique_ptr<Checkpoint> checkpoint = Open();
    const std::string noise = AddNoise(*checkpoint, side);
    EXPECT_TRUE(Publish(*checkpoint) ==
                PpmHeader(side + 2, side, 3, 8) + noise);
    EXPECT_THAT(folder_.List(), ElementsAre("a.ppm"));
  }
}

TEST_F(CheckpointTest, PngOfManyBandsIsTheSameOnAnyThreads) {
  picture_ = {.settings = {.width = 701, .height = 803, .alpha = 1},
              .format = {.alpha = true},
              .region = {0, 0, 701, 803}};
  std::vector<std::string> files;
  std::string noise;
  for (const int threads : {1, 3}) {
    const std::unique_ptr<Checkpoint> checkpoint = Open();
    noise = AddNoise(*checkpoint, 1);
    files.push_back(Publish(*checkpoint, threads));
  }
  EXPECT_TRUE(files[0] == files[1]);
  EXPECT_LT(files[0].size(), noise.size() * 0.6);

  png_image png = {.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(
      png_image_begin_read_from_memory(&png, files[0].data(), files[0].size()));
  std::string decoded(PNG_IMAGE_SIZE(png), '\0');
  ASSERT_TRUE(png_image_finish_read(&png, nullptr, decoded.data(), 0, nullptr));
  EXPECT_EQ(png.warning_or_error, 0) << png.message;
  EXPECT_TRUE(decoded == noise);
}

TEST_F(CheckpointTest, PngIsTheSameWhereverItsBuffersLie) {
  picture_ = {.settings = {.width = 4, .height = 4}, .region = {0, 0, 4, 4}};
  // Its first bytes recur, so the packer has matches at the very start to find.
  std::string pixels;
  for (int i = 0; i < 48; ++i)
    pixels +=
        static_cast<char>(i % 12 < 6 ? i / 12 * (i % 12 + 1) + i % 12 + 1 : 0);
  std::set<std::string> files;
  std::vector<std::unique_ptr<char[]>> padding;
  for (int i = 0; i < 1000; ++i) {
    padding.push_back(std::make_unique_for_overwrite<char[]>(70'000));
    const std::unique_ptr<Checkpoint> checkpoint = Open();
    EXPECT_EQ(checkpoint->AddTile(picture_.region, pixels), absl::OkStatus());
    files.insert(Publish(*checkpoint));
    fs::remove(folder_ / "a.ppm");
  }
  EXPECT_EQ(files.size(), 1);
}

TEST_F(CheckpointTest, ResumesAndLeavesTheOldPictureUntilTheEnd) {
  folder_.Write("a.ppm", "old");
  Leave({kRight});
  EXPECT_EQ(folder_.Read("a.ppm"), "old");
  const std::unique_ptr<Checkpoint> checkpoint = Open();
  EXPECT_THAT(resumed_.tiles, ElementsAre(kRight));
  Add(*checkpoint, kLeft);
  EXPECT_EQ(Publish(*checkpoint), kWhole);
  EXPECT_THAT(folder_.List(), ElementsAre("a.ppm"));
}

TEST_F(CheckpointTest, AnotherReleaseIsOfferedThePixelsButNotThePasses) {
  {
    const std::unique_ptr<Checkpoint> old = Open("id", {7, "old tracer"});
    Add(*old, kRight);
    EXPECT_EQ(old->AddUnit({0, 0, "light"}), absl::OkStatus());
  }
  for (const char* identity : {"id", "new tables"}) {
    Open(identity, {7, "new tracer"});
    EXPECT_THAT(resumed_.tiles, IsEmpty());
    EXPECT_THAT(resumed_.units, IsEmpty());
    ASSERT_EQ(resumed_.earlier.size(), 1);
    EXPECT_THAT(resumed_.earlier[0].tiles(), ElementsAre(kRight));
  }
}

TEST_F(CheckpointTest, AnotherReleasesPictureOfAnotherSizeIsLeftAlone) {
  Add(*Open("id", {7, "old tracer"}), kRight);
  picture_.settings = {.width = 4, .height = 1};
  Open("preview", {7, "new tracer"});
  EXPECT_THAT(resumed_.earlier, IsEmpty());
  EXPECT_THAT(resumed_.inapplicable, ElementsAre(folder_ / kJournal));
}

TEST_F(CheckpointTest, WorkIsFoundWhenTheRenderBesideItHasGone) {
  std::unique_ptr<Checkpoint> first = Open();
  Leave({kLeft});
  first.reset();
  Open();
  EXPECT_THAT(resumed_.tiles, ElementsAre(kLeft));
}

TEST_F(CheckpointTest, NothingDoneLeavesNothing) {
  Leave({});
  EXPECT_THAT(folder_.List(), IsEmpty());
}

TEST_F(CheckpointTest, JournalTornAnywhereLosesOnlyItsTail) {
  Leave({kLeft, kRight});
  const std::string journal = folder_.Read(kJournal);
  const std::string spool = folder_.Read(kSpool);
  std::string last_record;
  AppendRecord(JournalTile{kRight}, last_record);
  const size_t end_of_first = journal.size() - last_record.size();
  for (size_t length = 0; length < journal.size(); length += 7) {
    folder_.Write(kJournal, journal.substr(0, length));
    folder_.Write(kSpool, spool);
    Leave({kRight});
    EXPECT_EQ(resumed_.tiles.size(), length >= end_of_first ? 1 : 0);
    // What was added behind the tear is not lost with it.
    Open();
    EXPECT_THAT(resumed_.tiles, testing::Contains(kRight));
  }
}

TEST_F(CheckpointTest, TileThatNeverReachedTheDiskIsRedone) {
  Leave({kLeft, kRight});
  fs::resize_file(folder_ / kSpool, sizeof kWhole - 2);
  Open();
  EXPECT_THAT(resumed_.tiles, ElementsAre(kLeft));
}

// These bytes must open in every later release.
TEST_F(CheckpointTest, OpensFormatVersion1) {
  folder_.Write(kSpool, kWhole);
  folder_.Write(kJournal,
                "tileray checkpoint 1\n" +
                    absl::HexStringToBytes(
                        "541800000000000000010000000000000001000000020000"
                        "002223f4b1ab639a5048b4bff69f7512d7550d0000000000"
                        "000002000000030000006c696768749ac97a91b863d0b9"));
  const std::unique_ptr<Checkpoint> checkpoint = Open();
  EXPECT_THAT(resumed_.tiles, ElementsAre(kRight));
  ASSERT_EQ(resumed_.units.size(), 1);
  EXPECT_EQ(resumed_.units[0].pass, 2);
  EXPECT_EQ(resumed_.units[0].unit, 3);
  EXPECT_EQ(resumed_.units[0].result, "light");
}

TEST_F(CheckpointTest, SharedUnitsAreKept) {
  EXPECT_EQ(Open()->AddUnit({1, 2, std::string("a\0b", 3)}), absl::OkStatus());
  Open();
  ASSERT_EQ(resumed_.units.size(), 1);
  EXPECT_EQ(resumed_.units[0].result, std::string("a\0b", 3));
}

TEST_F(CheckpointTest, LaterFormatIsLeftAlone) {
  folder_.Write(kSpool, "pixels");
  folder_.Write(kJournal, "tileray checkpoint 2\nrecords");
  Publish(*Open());
  EXPECT_THAT(resumed_.inapplicable, ElementsAre(folder_ / kJournal));
  EXPECT_EQ(folder_.Read(kSpool), "pixels");
}

TEST_F(CheckpointTest, PreviewDoesNotDestroyThePoster) {
  Leave({kLeft});
  Publish(*Open("preview"));
  EXPECT_THAT(resumed_.inapplicable, ElementsAre(folder_ / kJournal));
  Open();
  EXPECT_THAT(resumed_.tiles, ElementsAre(kLeft));
}

TEST_F(CheckpointTest, TwoRendersOfOnePictureKeepApart) {
  const std::unique_ptr<Checkpoint> first = Open();
  const std::unique_ptr<Checkpoint> second = Open();
  EXPECT_THAT(resumed_.inapplicable, IsEmpty());
  for (const Rect& tile : {kLeft, kRight}) {
    Add(*first, tile);
    Add(*second, tile);
  }
  EXPECT_EQ(Publish(*first), kWhole);
  EXPECT_EQ(Publish(*second), kWhole);
  EXPECT_THAT(folder_.List(), ElementsAre("a.ppm"));
}

TEST_F(CheckpointTest, SuspendedOneCannotBePublished) {
  const std::unique_ptr<Checkpoint> checkpoint = Open();
  Add(*checkpoint, kLeft);
  EXPECT_EQ(checkpoint->Suspend(), folder_ / "a.ppm.checkpoint");
  EXPECT_FALSE(checkpoint->AddTile(kRight, "ghijkl").ok());
  EXPECT_FALSE(checkpoint->Publish(picture_, 1).ok());
  EXPECT_THAT(folder_.List(), ElementsAre("a.ppm.checkpoint"));
}

TEST_F(CheckpointTest, KeepsTheOutputsLinkAndPermissions) {
  const auto owner = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder_.Write("real/b.ppm", "old"), owner);
  fs::create_symlink("real/b.ppm", folder_ / "a.ppm");
  Leave({kLeft, kRight});
  EXPECT_EQ(
      fs::status(folder_ / "real/b.ppm.checkpoint/id-1.spool").permissions(),
      owner);
  EXPECT_EQ(Publish(*Open()), kWhole);
  EXPECT_TRUE(fs::is_symlink(folder_ / "a.ppm"));
  EXPECT_EQ(fs::status(folder_ / "a.ppm").permissions(), owner);
}

TEST_F(CheckpointTest, PictureLargerThanTheDiskIsRefusedAtOnce) {
  const RenderSettings huge = {.width = kMaxPictureSide,
                               .height = kMaxPictureSide,
                               .sample_type = SampleType::kFloat,
                               .alpha = 1};
  if (fs::space(folder_.path()).available > uint64_t{16} << 40) {
    GTEST_SKIP() << "this disk has room for any picture";
  }
  EXPECT_THAT(std::string(Checkpoint::Open(folder_ / "a.ppm", "id", {}, {huge},
                                           resumed_)
                              .status()
                              .message()),
              HasSubstr("No space left on device (it needs"));
  EXPECT_THAT(folder_.List(), IsEmpty());
}

TEST(LedgerTest, KnowsOnlyTheVeryFileMadeInTheSameWay) {
  const ScratchFolder folder;
  const std::string frame = folder.Write("1.png", "picture");
  for (const char* identity : {"a", "b", "c", "id"}) {
    Ledger::Record(frame, identity, {}, {});
  }
  const auto is_sealed = [&](const char* identity, PictureFormat format = {}) {
    return Ledger().Find(frame, identity, format).value().is_sealed;
  };
  EXPECT_TRUE(is_sealed("id"));
  EXPECT_EQ(std::ranges::count(folder.Read(kLedgerName), '\n'), 1);
  EXPECT_FALSE(is_sealed("a"));
  EXPECT_FALSE(is_sealed("id", {.dithered = true}));
  folder.Write("1.png", "pictura");
  EXPECT_FALSE(is_sealed("id"));
  fs::remove(frame);
  EXPECT_FALSE(Ledger().Find(frame, "id", {}));
}

TEST(QuantiserTest, RoundsAsTheCurveSays) {
  const std::vector<float> light = {-1, 0, 0.002F, 0.5F, 1, 9, NAN};
  std::vector<uint16_t> levels(light.size());
  Quantiser(GammaCurve::Srgb(), 8, {}).QuantiseRow(0, light, levels);
  EXPECT_THAT(levels, ElementsAre(0, 0, 7, 188, 255, 255, 0));
}

TEST(QuantiserTest, DitheringKeepsTheMeanAndLeavesBlackAndWhite) {
  constexpr int kSide = 48;
  for (int method = 0; method < 6; ++method) {
    for (const float level : {0.0F, 10.3F, 31.0F}) {
      Quantiser quantiser(GammaCurve(), 5, static_cast<Dither>(method));
      std::vector<uint16_t> levels(kSide);
      double sum = 0;
      for (int y = 0; y < kSide; ++y) {
        quantiser.QuantiseRow(y, std::vector(kSide, level / 31), levels);
        for (const int value : levels) sum += value;
      }
      const double tolerance = level != 10.3F ? 0 : method < 3 ? 0.21 : 0.01;
      EXPECT_NEAR(sum / (kSide * kSide), level, tolerance) << method;
    }
  }
}

TEST(ProgressTest, TimeLeftFollowsOnlyWhatWasRendered) {
  Progress progress;
  progress.Restart(1, 1000);
  progress.AddSkipped(300);
  progress.AddRendered(100, 50);
  progress.AddRendered(100, 63);
  EXPECT_EQ(ProgressBar(progress.State(63), 40),
            "[######-------]  50%  1 min 05 s left");
  EXPECT_EQ(RenderedPixelsLine(progress.State(63)),
            "Rendered 500 of 1000 pixels (50%)");
}

}  // namespace
}  // namespace tileray
