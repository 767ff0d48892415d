#include "common/scene/textures.h"

#include <filesystem>
#include <string>

#include "common/scene/objects.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr Rgb kRed = {1, 0, 0};
constexpr Rgb kGreen = {0, 1, 0};
constexpr Rgb kBlue = {0, 0, 1};
constexpr float kLinearGrey = 0.21586F;  // sRGB's 128.

// The unlit colour of a wall at (x, y, 0.5), against black.
Rgb WallColor(const std::string& modifiers, const std::string& before = "",
              const std::string& x_and_y = "0.25, 0.75") {
  return CenterColor(
      "global_settings { assumed_gamma 1 } #default { finish { ambient 1 } } " +
      before + " camera { location <" + x_and_y + ", -1> } plane { z, 0.5 " +
      modifiers + " }");
}

std::string Refusal(const std::string& modifiers,
                    const std::string& before = "") {
  return ParseError(before + " sphere { 0, 1 " + modifiers + " }");
}

Finish FinishOf(const std::string& items) {
  return ParseText("sphere { 0, 1 finish { " + items + " } }")
      ->All<Finish>()
      .back();
}

std::string Quoted(const std::string& image) {
  return "\"" DATA_FOLDER "/" + image + "\" ";
}

Rgb ImageColor(const std::string& source,
               const std::string& x_and_y = "0.75, 0.25",
               const std::string& before = "") {
  return WallColor("pigment { image_map { " + source + " } }", before, x_and_y);
}

TEST(TexturesTest, EqualPlainTexturesAreStoredOnceAndNeedNoTransform) {
  const auto scene = ParseText(R"(
    #for (I, 1, 100)
      sphere { 0, 1 texture { pigment { rgb mod(I, 2) } finish { phong 1 } } translate I }
    #end)");
  EXPECT_EQ(scene->All<Texture>().size(), 2U);
  EXPECT_EQ(scene->All<Finish>().size(), 1U);
  EXPECT_EQ(scene->All<Surface>().size(), 2U);
}

TEST(TexturesTest, MovedCopiesShareTheirPigment) {
  const auto scene = ParseText(R"(
    #declare T = texture { pigment { granite } }
    #for (I, 1, 100) sphere { 0, 1 texture { T translate I } } #end)");
  EXPECT_EQ(scene->All<Pigment>().size(), 1U);
}

TEST(TexturesTest, ALaterPigmentKeepsEarlierTransforms) {
  EXPECT_TRUE(IsNear(
      WallColor("pigment { rgb 1 } translate -x / 4 pigment { gradient x }"),
      {0.5, 0.5, 0.5}));
}

TEST(TexturesTest, ModifyingACopyLeavesTheNameAlone) {
  EXPECT_TRUE(IsNear(WallColor("texture { T }", R"(
    #declare T = texture { pigment { rgb x } }
    #declare U = texture { T pigment { rgb y } })"),
                     kRed));
}

TEST(TexturesTest, EachLayerKeepsItsOwnTransform) {
  const std::string layers = R"(
    #declare T = texture { pigment { checker rgb x, rgb y } translate x }
                 texture { pigment { checker rgbt 1, rgb z } })";
  EXPECT_TRUE(IsNear(WallColor("texture { T }", layers), kGreen));
  EXPECT_TRUE(IsNear(WallColor("texture { T translate x }", layers), kBlue));
}

TEST(TexturesTest, AMaterialIsLaidOverTheTextureAlreadyThere) {
  EXPECT_TRUE(IsNear(WallColor("pigment { rgb y } material { M }",
                               "#declare M = material { texture { pigment { "
                               "rgbt <1, 0, 0, 0.5> } } }"),
                     {0.5, 0.5, 0}));
}

TEST(TexturesTest, OldLayersDoNotTintThoseBelow) {
  const std::string layers =
      "texture { pigment { rgb y } } texture { pigment { rgbf <1, 0, 0, 0.5> } "
      "}";
  EXPECT_TRUE(IsNear(WallColor(layers, "#version 3.1;"), {0.5, 0.5, 0}));
  EXPECT_TRUE(IsNear(WallColor(layers), {0.5, 0, 0}));
}

TEST(TexturesTest, AMissingColorIsBlack) {
  EXPECT_TRUE(
      IsNear(WallColor("pigment { rgb x } pigment { color }"), {0, 0, 0}));
  EXPECT_TRUE(
      IsNear(CenterColor("background { rgb 1 } background { }"), {0, 0, 0}));
}

TEST(TexturesTest, NoBumpScaleMayStandInTheTexture) {
  const auto scene = ParseText(
      "sphere { 0, 1 texture { normal { bumps } no_bump_scale scale 2 } }");
  EXPECT_EQ(scene->All<Normal>().back().no_bump_scale, 1U);
}

TEST(TexturesTest, TheLastFinishOfAGroupDecidesItsRefraction) {
  const std::string glass =
      "plane { z, 1 pigment { rgbt 1 } finish { refraction 0.5 } }";
  const std::string other = "sphere { 9 * x, 1 }";
  const auto seen = [](const std::string& members) {
    return CenterColor("background { rgb x } union { " + members + " }");
  };
  EXPECT_TRUE(IsNear(seen(other + glass), kRed * 0.5F));
  EXPECT_TRUE(IsNear(seen(glass + other), kRed));
}

TEST(TexturesTest, NumbersBeforeAnImageAreIgnored) {
  const auto seen = [](const std::string& numbers) {
    return WallColor("pigment { image_map { " + numbers +
                     " function 9, 9 { x } } }");
  };
  EXPECT_TRUE(IsNear(seen(""), {0.25, 0.25, 0.25}));
  EXPECT_TRUE(IsNear(seen("<-1, 1, 0>"), seen("")));
  EXPECT_TRUE(IsNear(seen("1"), seen("")));
}

TEST(TexturesTest, ReadsOldSyntax) {
  EXPECT_TRUE(IsNear(
      WallColor("texture { 0.1 color green 1 ambient 0.5 }", "#version 1.0;"),
      {0, 0.5, 0}));
  EXPECT_TRUE(
      IsNear(WallColor(R"(texture { tiles { texture { pigment { rgb x } }
                                                    tile2 texture { pigment { rgb y } } } })"),
             kGreen));
  EXPECT_TRUE(IsNear(
      WallColor("texture { P }", "#declare P = pigment { rgb z }"), kBlue));
}

TEST(TexturesTest, MapsAndAveragesMixTheirEntries) {
  const std::string map =
      "texture_map { [0 pigment { rgb x }] [1 pigment { rgb y }] }";
  EXPECT_TRUE(
      IsNear(WallColor("texture { gradient x " + map + " }"), {0.75, 0.25, 0}));
  EXPECT_TRUE(IsNear(WallColor("texture { average " + map + " }"), kGreen));
}

TEST(TexturesTest, PatternsCanLookAtObjectsPigmentsAndTheSurface) {
  EXPECT_TRUE(IsNear(
      WallColor("pigment { object { box { 0, 1 } rgb x, rgb y } }"), kGreen));
  EXPECT_TRUE(IsNear(WallColor("pigment { pigment_pattern { rgb y } }"),
                     {0.589, 0.589, 0.589}));
  EXPECT_TRUE(IsNear(WallColor("pigment { slope { y - z, 0.5, 1.5 } }"),
                     {0.25, 0.25, 0.25}));
  EXPECT_TRUE(IsNear(WallColor("pigment { aoi }"), {1, 1, 1}));
  EXPECT_TRUE(
      IsNear(WallColor("pigment { uv_mapping gradient y } translate y / 2"),
             {0.75, 0.75, 0.75}));
}

TEST(TexturesTest, AlbedoCountsAtTheEndOfItsBlock) {
  EXPECT_FLOAT_EQ(FinishOf("diffuse albedo 0.5 brilliance 3").diffuse, 1);
  EXPECT_FLOAT_EQ(FinishOf("phong albedo 0.1 phong_size 19").phong, 1);
  EXPECT_FLOAT_EQ(FinishOf("specular albedo 0.3 roughness 0.5").specular, 0.2F);
}

TEST(TexturesTest, OneFresnelColourIsTheMostReflection) {
  EXPECT_EQ(FinishOf("reflection { 0.5 }").reflection_min.x, 0.5F);
  EXPECT_EQ(FinishOf("reflection { 0.5 fresnel }").reflection_min.x, 0);
  EXPECT_EQ(FinishOf("reflection { 0.25, 0.5 fresnel }").reflection_min.x,
            0.25F);
}

TEST(TexturesTest, RefusesWhatMakesNoSense) {
  const std::string patterned = "texture { checker texture {} texture {} }";
  EXPECT_THAT(Refusal("texture {} " + patterned),
              HasSubstr("cannot be a layer"));
  EXPECT_THAT(Refusal(patterned + " finish {}"),
              HasSubstr("patterned texture"));
  EXPECT_THAT(Refusal("texture { bozo }"), HasSubstr("texture_map"));
  EXPECT_THAT(Refusal("pigment { bozo color_map {} }"), HasSubstr("an entry"));
  EXPECT_THAT(Refusal("pigment { bozo warp { repeat 1 } }"),
              HasSubstr("one axis"));
  EXPECT_THAT(Refusal("pigment { facets }"), HasSubstr("normals only"));
  EXPECT_THAT(Refusal("pigment { tiling 28 }"), HasSubstr("from 1 to 27"));
  EXPECT_THAT(Refusal("pigment { pavement pattern 2 }"),
              HasSubstr("no pattern 2"));
}

TEST(TexturesTest, RefusesWhatIsPastALimit) {
  EXPECT_THAT(
      Refusal("pigment { bozo color_map { #for (I, 0, 1048576) [I 1] #end } }"),
      HasSubstr("1048576 entries"));
  const auto doubled = [](int times) {
    return "#declare T = texture {} #for (I, 1, " + std::to_string(times) +
           ") #declare T = texture { average texture_map { [T] [T] } } #end";
  };
  EXPECT_THAT(Refusal("texture { T }", doubled(50)), HasSubstr("4096 layers"));
  EXPECT_THAT(Refusal("", doubled(100000)), HasSubstr("100 levels"));
}

TEST(ImagesTest, EveryFormatGivesTheSamePicture) {
  for (const char* name :
       {"rgb.png", "rgb.tga", "runs.tga", "rgb.bmp", "runs4.bmp", "runs8.bmp",
        "rgb.ppm", "text.ppm", "rgb.tif", "rgb.jpg", "palette.png",
        "palette.tga", "palette.bmp", "palette.gif", "palette.tif",
        "palette.iff", "rgb.exr", "rgb.hdr"}) {
    SCOPED_TRACE(name);
    const bool is_linear = std::string(name).ends_with("r");
    const std::string source = Quoted(name) + (is_linear ? "" : "gamma srgb");
    EXPECT_TRUE(IsNear(ImageColor(source, "0.25, 0.75"), kRed, 0.01));
    EXPECT_TRUE(IsNear(ImageColor(source, "0.75, 0.75"), kGreen, 0.01));
    EXPECT_TRUE(IsNear(ImageColor(source, "0.25, 0.25"), kBlue, 0.01));
    EXPECT_NEAR(ImageColor(source).x, kLinearGrey, 0.01);
  }
}

TEST(ImagesTest, PalettesKeepTheirIndices) {
  for (const char* format : {"png", "tga", "bmp", "gif", "tif", "iff"}) {
    SCOPED_TRACE(format);
    const std::string source = Quoted(std::string("palette.") + format);
    EXPECT_TRUE(IsNear(ImageColor(source + "transmit 1, 0.75", "0.75, 0.75"),
                       {0, 0.25, 0}));
    EXPECT_TRUE(IsNear(
        WallColor("texture { material_map { " + source +
                      "texture {} texture {} texture { pigment { rgb x } } "
                      "texture {} } }",
                  "", "0.25, 0.25"),
        kRed));
  }
}

TEST(ImagesTest, GammaFollowsTheFormatAndTheVersion) {
  constexpr float kStored = 128 / 255.0F;
  EXPECT_NEAR(ImageColor(Quoted("rgb.png")).x, kLinearGrey, 1e-4);
  EXPECT_NEAR(ImageColor(Quoted("rgb.ppm")).x, kStored, 1e-4);
  EXPECT_NEAR(ImageColor(Quoted("rgb.png") + "gamma 2").x, kStored * kStored,
              1e-4);
  EXPECT_NEAR(ImageColor(Quoted("rgb.png"), "0.75, 0.25", "#version 3.6;").x,
              kStored, 1e-4);
  EXPECT_NEAR(ImageColor(Quoted("wide.png") + "gamma 1").x, 0x1234 / 65535.0,
              1e-6);
  EXPECT_NEAR(ImageColor(Quoted("grey.png")).x, 3 / 255.0, 1e-6);
}

TEST(ImagesTest, AnImageIsStoredOnceHoweverOftenItIsNamed) {
  const auto scene =
      ParseText("#for (I, 1, 50) sphere { 0, 1 pigment { image_map { " +
                Quoted("rgb.hdr") + "gamma 2 transmit all I / 50 } } } #end");
  EXPECT_EQ(scene->All<SampleGrid>().size(), 1U);
  EXPECT_EQ(scene->All<ImageMap>().size(), 50U);
}

TEST(ImagesTest, AlphaLetsLightThrough) {
  for (const char* name : {"alpha.png", "alpha.tga", "alpha.tif"}) {
    EXPECT_TRUE(
        IsNear(ImageColor(Quoted(name), "0.25, 0.75", "background { rgb z }"),
               {0.2, 0, 0.8}))
        << name;
  }
}

TEST(ImagesTest, InterpolationWrapsUnlessTheImageIsShownOnce) {
  const std::string source = Quoted("rgb.png") + "interpolate 2";
  EXPECT_TRUE(IsNear(ImageColor(source, "0.125, 0.75"), {0.75, 0.25, 0}));
  EXPECT_TRUE(IsNear(ImageColor(source + " once", "0.125, 0.75"), kRed));
  EXPECT_TRUE(IsNear(ImageColor(source + " once", "1.125, 0.75"), {0, 0, 0}));
}

TEST(ImagesTest, ATruncatedFileIsRefusedByName) {
  const ScratchFolder folder;
  for (const auto& entry : std::filesystem::directory_iterator(DATA_FOLDER)) {
    const std::string name = entry.path().filename();
    std::filesystem::copy(entry, folder / name);
    std::filesystem::resize_file(folder / name, entry.file_size() / 2);
    EXPECT_THAT(Refusal("pigment { image_map { \"" + folder / name + "\" } }"),
                AllOf(HasSubstr("cannot read"), HasSubstr(name)));
  }
}

TEST(ImagesTest, DensityFilesOfEveryWidthAreInterpolated) {
  const ScratchFolder folder;
  for (const size_t width : {1, 2, 4}) {
    const std::string path = folder.Write(
        "two.df3", std::string("\0\2\0\1\0\1", 6) + std::string(width, '\0') +
                       std::string(width, '\xff'));
    const std::string pigment =
        "pigment { density_file df3 \"" + path + "\" interpolate ";
    EXPECT_NEAR(WallColor(pigment + "0 }", "", "0.75, 0.5").x, 1, 1e-6);
    EXPECT_NEAR(WallColor(pigment + "1 }", "", "0.125, 0.5").x, 0.25, 1e-6);
    EXPECT_NEAR(WallColor(pigment + "2 }", "", "0.125, 0.5").x, 0.15625, 1e-6);
    EXPECT_EQ(WallColor(pigment + "0 }", "", "1.75, 0.5").x, 0);
  }
}

}  // namespace
}  // namespace tileray
