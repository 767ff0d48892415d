// What objects inherit, what transforms reach, and what the tracer is given.

#include "common/scene/objects.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "common/scene/basic_shapes.h"
#include "common/scene/textures.h"
#include "common/scene/world.h"
#include "coordinator/statements/scene_builder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

using ::testing::HasSubstr;

constexpr Rgb kBlack = {0, 0, 0};
constexpr Rgb kRed = {1, 0, 0};
constexpr Rgb kGreen = {0, 1, 0};
constexpr Rgb kBlue = {0, 0, 1};

// What is seen along the line x = y = 0.25, where pigments glow.
Rgb Seen(const std::string& objects) {
  return CenterColor(R"(
    #default { finish { ambient 1 diffuse 0 } }
    #declare Stripes = pigment {
      gradient x color_map { [0.5 rgb x] [0.5 rgb y] }
    }
    background { rgb z }
    camera { location <0.25, 0.25, -10> })" +
                     objects);
}

// How much of a light straight above reaches the origin.
float Lit(const std::string& objects) {
  return CenterColor(R"(
    camera { location <0, 1, -1> look_at 0 }
    #declare Floor = plane {
      y, 0 pigment { rgb 1 } finish { ambient 0 diffuse 1 }
    }
    #declare Lamp = light_source { 10 * y rgb 1 })" +
                     objects)
      .x;
}

const Object& TopObject(const Scene& scene, int index = 0) {
  return scene[scene[scene.All<World>()[0].objects][index].object];
}

TEST(ModifierTest, TransformReachesOnlyWhatIsAttachedBeforeIt) {
  EXPECT_EQ(Seen("box { -2, 2 translate x / 2 pigment { Stripes } }"), kRed);
  EXPECT_EQ(Seen("box { -2, 2 pigment { Stripes } translate x / 2 }"), kGreen);
}

TEST(ModifierTest, GroupMovesItsMembersTextures) {
  EXPECT_EQ(Seen("union { box { -2, 2 pigment { Stripes } } translate x / 2 }"),
            kGreen);
}

TEST(ModifierTest, InheritedTextureIgnoresTheMembersOwnTransforms) {
  EXPECT_EQ(Seen("union { box { -2, 2 translate x / 2 } pigment { Stripes } }"),
            kRed);
}

TEST(ModifierTest, ClipMovesOnlyWithLaterTransforms) {
  const std::string ball = "sphere { 0, 5 pigment { rgb x } ";
  EXPECT_EQ(Seen(ball + "translate x clipped_by { plane { -x, 0 } } }"), kRed);
  EXPECT_EQ(Seen(ball + "clipped_by { plane { -x, 0 } } translate x }"), kBlue);
}

TEST(ModifierTest, ModifyingACopyLeavesTheDeclaredObjectAlone) {
  EXPECT_EQ(Seen(R"(#declare Ball = sphere { 0, 1 pigment { rgb x } scale 2 }
                    object { Ball pigment { rgb y } translate 9 * x }
                    Ball)"),
            kRed);
}

TEST(ModifierTest, AnyShapeKeywordTakesAName) {
  EXPECT_EQ(Seen(R"(#declare Ball = sphere { 9 * x, 1 pigment { rgb x } }
                    box { Ball translate -9 * x })"),
            kRed);
}

TEST(InheritanceTest, MemberWithOnlyAFinishKeepsTheDefaultPigment) {
  EXPECT_EQ(Seen("union { box { -1, 1 finish {} } pigment { rgb x } }"),
            kBlack);
}

TEST(InheritanceTest, BareObjectGetsTheDefaultOfWhereItIsPlaced) {
  EXPECT_EQ(Seen(R"(#default { pigment { rgb x } }
                    #declare Cube = box { -1, 1 }
                    #default { pigment { rgb y } }
                    Cube)"),
            kGreen);
}

TEST(InheritanceTest, CutFaceTakesTheTextureOfWhatItCuts) {
  const std::string cut = R"(#default { pigment { rgb y } }
      difference { box { -1, 1 pigment { rgb x } } plane { z, 0 } )";
  EXPECT_EQ(Seen(cut + "}"), kGreen);
  EXPECT_EQ(Seen(cut + "cutaway_textures }"), kRed);
}

TEST(InheritanceTest, CutawayWithNoTextureAtAllGetsTheDefault) {
  EXPECT_EQ(Seen(R"(#default { pigment { rgb y } }
      difference { box { -1, 1 } plane { z, 0 } cutaway_textures })"),
            kGreen);
}

TEST(InheritanceTest, MembersShareOneInteriorButPlacementsDoNot) {
  const auto scene = ParseText(R"(
      #declare Pair = union { sphere { 0, 1 } sphere { x, 1 } }
      Pair Pair)");
  EXPECT_EQ(TopObject(*scene, 0).interior_identity,
            TopObject(*scene, 1).interior_identity);
  EXPECT_NE(TopObject(*scene, 1).interior_identity,
            TopObject(*scene, 2).interior_identity);
}

TEST(InheritanceTest, LastMemberDecidesASharedInterior) {
  const auto scene = ParseText(R"(union {
      sphere { 0, 1 hollow off } sphere { x, 1 finish { ior 1.5 } } hollow })");
  const Interior& interior =
      (*scene)[(*scene)[TopObject(*scene).surface].interior];
  EXPECT_EQ(interior.hollow, 1);
  EXPECT_EQ(interior.ior, 1.5F);
}

TEST(CsgTest, InvertedUnionHoldsWhatNoMemberHolds) {
  EXPECT_EQ(DebugOutput(R"(
      #declare O = union { sphere { 0, 1 } sphere { 3 * x, 1 } inverse }
      #for (I, 0, 3, 1.5) #debug str(inside(O, I * x), 0, 0) #end)"),
            "010");
}

TEST(CsgTest, UnionInvertedTwiceIsAMerge) {
  EXPECT_EQ(DebugOutput(R"(
      #declare O = union { box { -1, 1 } box { -2, 2 } inverse inverse }
      #debug str(trace(O, <0, 0, 0>, x).x, 0, 0))"),
            "2");
}

TEST(CsgTest, FaceInThePlaneThatCutsItIsKept) {
  EXPECT_EQ(DebugOutput(R"(#declare O = plane { y, 1 inverse }
      #debug concat(str(inside(O, y), 0, 0), str(inside(O, y / 2), 0, 0)))"),
            "10");
}

TEST(CsgTest, MergeKeepsCapsThatAreLevel) {
  EXPECT_EQ(Seen(R"(merge {
      cylinder { 0, z, 1 } cylinder { x / 2, x / 2 + z, 1 } pigment { rgb x } })"),
            kRed);
}

TEST(CsgTest, HiddenMemberOfAMergeHidesNoOther) {
  EXPECT_EQ(Seen(R"(merge {
      box { -2, 2 no_image } box { -1, 1 pigment { rgb x } } })"),
            kRed);
}

TEST(CsgTest, NothingIsLeftOfADifferenceFromADegenerateShape) {
  EXPECT_EQ(Seen("difference { triangle { 0, 0, 0 } sphere { 0, 1 } }"), kBlue);
}

TEST(CsgTest, RepeatedDifferenceIsOneFlatGroup) {
  const auto scene = ParseText(R"(
      #declare Cheese = box { -1, 1 }
      #for (I, 1, 1500)
        #declare Cheese = difference { object { Cheese } sphere { I, 1 } }
      #end
      Cheese)");
  ASSERT_EQ(scene->All<Group>().size(), 1);
  EXPECT_EQ(scene->All<Group>()[0].members.count, 1501);
}

TEST(CsgTest, QuadricCutByPlanesIsGivenABox) {
  const auto scene = ParseText(R"(intersection {
      quadric { <1, 0, 1>, 0, 0, -1 } plane { y, 2 } plane { -y, 0 } })");
  const Bounds box = (*scene)[TopObject(*scene).limits].box;
  EXPECT_NEAR(box.low.x, -1, 1e-4);
  EXPECT_NEAR(box.high.y, 2, 1e-4);
}

TEST(FlagTest, MembersNoShadowCountsOnlyInAUnionThatIsSplit) {
  const std::string members = "{ sphere { 5*y, 1 no_shadow } sphere { 9, 1 } ";
  EXPECT_NEAR(Lit("Floor Lamp union" + members + "}"), 1, 1e-5);
  EXPECT_EQ(Lit("Floor Lamp merge" + members + "}"), 0);
  EXPECT_EQ(
      Lit("Floor Lamp union" + members + "bounded_by { box { -99, 99 } } }"),
      0);
}

TEST(FlagTest, WholeUnionCastsNoShadowIfNoMemberDoes) {
  EXPECT_NEAR(Lit(R"(Floor Lamp union {
      sphere { 5 * y, 1 no_shadow } sphere { 3 * y, 1 no_shadow }
      clipped_by { box { -9, 9 } } })"),
              1, 1e-5);
}

TEST(BoundsTest, BoundThatHoldsEverythingIsDropped) {
  const auto scene = ParseText(R"(union {
      sphere { 0, 1 } sphere { x, 1 } bounded_by { sphere { 0, 3 } } })");
  EXPECT_TRUE(scene->All<Limits>().empty());
  EXPECT_TRUE(scene->All<Group>().empty());
}

TEST(BoundsTest, BoundThatIsTooSmallCutsThePicture) {
  EXPECT_EQ(Seen(R"(union { box { -1, 1 } box { 2, 3 } pigment { rgb x }
                            bounded_by { sphere { 0, 0.3 } } })"),
            kBlue);
}

TEST(BoundsTest, TopLevelShapeKeepsOnlyTheBoxOfItsBound) {
  const std::string wall =
      "sphere { 99, 1 } sphere { 98, 1 } plane { z, 0 pigment { rgb x } "
      "bounded_by ";
  EXPECT_EQ(Seen(wall + "{ sphere { 0, 0.3 } } }"), kRed);
  EXPECT_EQ(Seen(wall + "{ sphere { 0, 0.2 } } }"), kBlue);
}

TEST(LightTest, GroupLightsOnlyItsMembers) {
  EXPECT_NEAR(Lit("light_group { Lamp Floor }"), 1, 1e-5);
  EXPECT_EQ(Lit("light_group { Lamp sphere { 99, 1 } } Floor"), 0);
  EXPECT_EQ(Lit("Lamp light_group { Floor }"), 0);
  EXPECT_NEAR(Lit("Lamp light_group { Floor global_lights on }"), 1, 1e-5);
}

TEST(LightTest, LightDeeperInALightGroupIsGlobal) {
  EXPECT_NEAR(Lit("light_group { union { sphere { 99, 1 } Lamp } } Floor"), 1,
              1e-5);
}

TEST(LightTest, MovesWithItsUnion) {
  EXPECT_NEAR(Lit("Floor union { sphere { 99, 1 } Lamp translate 10 * x }"),
              Sqrt(0.5), 1e-5);
}

TEST(LightTest, LooksLikeIsAtTheLightAndCastsNoShadow) {
  EXPECT_EQ(Seen(R"(light_source { 5 * x rgb 1
      looks_like { sphere { 0, 1 pigment { rgb x } } } translate -5 * x })"),
            kRed);
  EXPECT_NEAR(
      Lit("Floor light_source { 5 * y rgb 1 looks_like { sphere { 0, 1 } } }"),
      1, 1e-5);
}

TEST(LightTest, LooksLikeInAMergeHidesItsOwnLight) {
  EXPECT_EQ(Lit(R"(Floor merge { sphere { 99, 1 }
      light_source { 5 * y rgb 1 looks_like { sphere { 0, 1 } } } })"),
            0);
}

TEST(FoldingTest, SimilaritiesGoIntoTheShapes) {
  const auto scene = ParseText(R"(union {
      sphere { x, 1 } cylinder { 0, y, 1 } box { 0, 1 } disc { 0, y, 1 }
      plane { y, 1 } triangle { 0, x, y }
      scale 2 rotate 90 * z translate z })");
  EXPECT_TRUE(scene->All<Transform>().empty());
  const Sphere& sphere = scene->All<Sphere>()[0];
  EXPECT_NEAR(Length(sphere.center - Vec3d{0, 2, 1}), 0, 1e-14);
  EXPECT_DOUBLE_EQ(sphere.radius, 2);
}

TEST(FoldingTest, UvMappedSphereKeepsItsFrame) {
  for (const char* look :
       {"uv_mapping pigment { checker }", "pigment { uv_mapping checker }"}) {
    const auto scene =
        ParseText(absl::StrCat("sphere { 0, 1 ", look, " rotate 90 * y }"));
    EXPECT_TRUE(TopObject(*scene).transform) << look;
  }
}

TEST(FoldingTest, PlacementsShareAShapeAndASurface) {
  const auto scene = ParseText(R"(
      #declare Leaf = mesh { triangle { 0, x, y } triangle { 0, y, z } }
      #for (I, 1, 9) object { Leaf pigment { rgb y } translate I } #end)");
  EXPECT_EQ(scene->All<Object>().size(), 9);
  EXPECT_EQ(scene->All<Mesh>().size(), 1);
  EXPECT_EQ(scene->All<Surface>().size(), 1);
}

TEST(MeshTest, OneFaceOfOneColourBecomesATriangle) {
  const std::string mesh = R"(mesh2 {
      vertex_vectors { 3, <0, 0, 0>, <1, 0, 0>, <0, 1, 0> }
      texture_list { 3, texture { pigment { rgb x } },
        texture { pigment { rgb x } }, texture { pigment { rgb x } } }
      face_indices { 1, <0, 1, 2>, 0, 1, 2 } pigment { rgb y } })";
  EXPECT_EQ(TopObject(*ParseText(mesh)).shape_table, Triangle::kTable);
  EXPECT_EQ(Seen(mesh), kRed);
}

TEST(MeshTest, CornersTexturesAreBlended) {
  EXPECT_TRUE(IsNear(Seen(R"(
      #declare R = texture { pigment { rgb x } }
      #declare G = texture { pigment { rgb y } }
      mesh { triangle { 0, x, y texture_list { R G R } } })"),
                     {0.75F, 0.25F, 0}));
}

TEST(MeshTest, FaceWithNoTextureTakesTheMeshes) {
  EXPECT_EQ(Seen(R"(mesh2 {
      vertex_vectors { 4, <0, 0, 0> <1, 0, 0> <0, 1, 0> <1, 1, 0> }
      texture_list { 1 texture { pigment { rgb x } } }
      face_indices { 2 <1, 2, 3> 0 <0, 1, 2> } pigment { rgb y } })"),
            kGreen);
}

TEST(MeshTest, NeighboursShareTheirVertices) {
  const std::string strip = R"(mesh {
      #for (I, -4999, 5000) triangle { I * x, (I + 1) * x, y } #end
      pigment { rgb x } })";
  EXPECT_LT(ParseText(strip)->All<Mesh>()[0].vertices.count, 11'000);
  EXPECT_EQ(Seen(strip), kRed);
}

TEST(MeshTest, BadIndexIsRefused) {
  EXPECT_THAT(ParseError(R"(mesh2 {
      vertex_vectors { 3, 0, x, y } face_indices { 1, <0, 1, 3> } })"),
              HasSubstr("index 3 is outside vertex_vectors"));
}

TEST(LimitTest, DoublingTreeIsRefused) {
  EXPECT_THAT(ParseError(R"(#declare O = sphere { 0, 1 }
      #for (I, 1, 99) #declare O = union { object { O } O } #end)"),
              HasSubstr("more than 4000000000 parts"));
  EXPECT_THAT(ParseError(R"(#declare O = sphere { 0, 1 }
      #for (I, 1, 99)
        #declare O = union { sphere { 0, 1 } clipped_by { O O } }
      #end)"),
              HasSubstr("more than 30000000 parts"));
}

TEST(LimitTest, DeepChainIsRefused) {
  EXPECT_THAT(ParseError(R"(#declare O = sphere { 0, 1 }
      #while (true) #declare O = union { sphere { 0, 1 } O } #end)"),
              HasSubstr("nested more than 2000 deep"));
}

TEST(SharingTest, EveryPlacementOfAMeshOfManyTexturesPassesLight) {
  EXPECT_NEAR(Lit(R"(
    #declare Pane = mesh {
      #for (I, 0, 19) triangle {
        <9 * I - 1, 5, -1>, <9 * I + 1, 5, -1>, <9 * I, 5, 1>
        texture { pigment { rgbt <I, 0, 0, 0.5> } }
      } #end
    }
    object { Pane translate 9 * z } object { Pane } object { Floor }
    light_source { Lamp })"),
              0.5, 1e-3);
}

TEST(SharingTest, TextureInUseStaysOneAmongCountlessOthers) {
  constexpr size_t kPairs = 3 * SceneBuilder::kRunsRemembered;
  const auto scene = ParseText(absl::StrCat("#for (I, 1, ", kPairs, R"()
    sphere { 0, 1 pigment { rgb -I } }
    sphere { 0, 1 pigment { rgb mod(I, 10) } }
  #end)"));
  EXPECT_EQ(scene->All<Texture>().size(), kPairs + 10);
  const Surface& last = (*scene)[TopObject(*scene, 2 * kPairs - 2).surface];
  EXPECT_EQ((*scene)[last.outside.texture].color.rgb.x, -1.0 * kPairs);
}

}  // namespace
}  // namespace tileray
