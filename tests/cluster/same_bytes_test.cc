// A pixel depends on the scene and the options, and on nothing else.

#include "absl/strings/str_split.h"
#include "tests/cluster/cluster_test.h"

namespace tileray {
namespace {

using SameBytesTest = ClusterTest;

TEST_F(SameBytesTest, WithOneWorkerThatServesOneRenderAfterAnother) {
  const WorkerProcess worker;
  EXPECT_TRUE(
      GivesTheUndisturbedBytes(*Render({"--workers=" + worker.address()})));
  EXPECT_EQ(Reported(worker.address(), "pixels"), 200 * 150);
  EXPECT_GT(Reported(worker.address(), "scene_bytes"), 1000);

  EXPECT_TRUE(GivesTheUndisturbedBytes(
      *Render({}, {.environment = {{"TILERAY_WORKERS", worker.address()}}})));
  EXPECT_EQ(Reported(worker.address(), "scene_bytes"), 0);
}

TEST_F(SameBytesTest, WithTwoWorkersThatBothDoTiles) {
  // Long enough for both to join on the busiest machine.
  picture_flags_ = {"1200", "900", "--antialias"};
  const WorkerProcess one;
  const WorkerProcess two({"--threads=3"});
  EXPECT_TRUE(GivesTheUndisturbedBytes(
      *Render({"--workers=" + one.address() + "," + two.address()})));
  EXPECT_GT(Reported(one.address(), "tiles"), 0);
  EXPECT_GT(Reported(two.address(), "tiles"), 0);
  EXPECT_EQ(
      Reported(one.address(), "pixels") + Reported(two.address(), "pixels"),
      1200 * 900);
}

TEST_F(SameBytesTest, WithOddTilesAndManyThreads) {
  const WorkerProcess worker;
  for (const char* tile : {"--tile=7", "--tile=33", "--tile=5000"}) {
    EXPECT_TRUE(GivesTheUndisturbedBytes(*Render({tile, "--threads=2"})))
        << tile;
    EXPECT_TRUE(GivesTheUndisturbedBytes(
        *Render({tile, "--workers=" + worker.address()})))
        << tile;
  }
  EXPECT_TRUE(GivesTheUndisturbedBytes(*Render({"--threads=19"})));
  EXPECT_TRUE(GivesTheUndisturbedBytes(
      *Render({"--threads=5", "--workers=local," + worker.address()})));
}

class SampledSceneTest : public ClusterTest {
 protected:
  SampledSceneTest() {
    picture_flags_ = {"120", "90", "--antialias", "--antialias_method=2"};
    std::string image = "P6 4 4 255\n";
    for (int i = 0; i < 48; ++i) image += static_cast<char>(i * 37);
    folder_.Write("only here.ppm", image);
    folder_.Write("shapes.inc", R"(
      box { -1, 1 pigment { image_map { ppm "only here.ppm" interpolate 2 } }
            translate -2 * x }
      difference { sphere { x, 1 } cylinder { x - 2 * z, x + 2 * z, 0.4 }
                   pigment { rgbf <1, 0.9, 0.9, 0.8> } interior { ior 1.5 } }
      torus { 0.7, 0.2 pigment { granite } normal { bumps 0.4 scale 0.1 }
              finish { crand 0.3 specular 0.6 } translate <3, 0, -1> })");
  }

  void WriteScene(const std::string& lens) {
    folder_.Write("scene.pov", R"(
      #version 3.7;
      global_settings { assumed_gamma 1 }
      camera { location <0, 2, -7> look_at 0 )" +
                                   lens + R"( }
      light_source { <4, 8, -5> rgb 1 area_light 2 * x, 2 * z, 3, 3 jitter }
      plane { y, -1 pigment { marble turbulence 0.6 } finish { reflection 0.2 } }
      #include "shapes.inc")");
  }

  // Workers run in another folder, where the scene's relative names mean
  // nothing.
  void ExpectSameBytesOnEachCpuLevel() {
    int levels = 0;
    for (const std::string& level : Words(absl::StrSplit(CPU_LEVELS, ','))) {
      const ProcessOptions options = {"/", {{"TILERAY_CPU", level}}};
      const WorkerProcess worker({"--threads=2"}, options);
      if (worker.address().empty()) {
        EXPECT_THAT(worker.err(), HasSubstr("this CPU runs only"));
        continue;
      }
      ++levels;
      EXPECT_THAT(worker.err(), HasSubstr(level));
      EXPECT_TRUE(GivesTheUndisturbedBytes(
          *Render({"--tile=23", "--workers=" + worker.address()})))
          << level;
      EXPECT_TRUE(GivesTheUndisturbedBytes(*Render({}, options))) << level;
    }
    EXPECT_GT(levels, 0);
  }
};

TEST_F(SampledSceneTest, JitterCrandAndImagesAreTheSameOnEachCpuLevel) {
  WriteScene("");
  ExpectSameBytesOnEachCpuLevel();
}

TEST_F(SampledSceneTest, FocalBlurIsTheSameOnEachCpuLevel) {
  WriteScene("aperture 0.3 focal_point 0 blur_samples 12");
  ExpectSameBytesOnEachCpuLevel();
}

TEST_F(SameBytesTest, FramesSendOnlyTheChunksThatChanged) {
  folder_.Write("scene.pov",
                folder_.Read("scene.pov") +
                    "\nlight_source { <clock * 9, 9, 0> rgb 0.3 }");
  const WorkerProcess first;
  const WorkerProcess second;
  ASSERT_EQ(Render({"--workers=" + first.address()})->Wait(), 0);
  const double whole_scene = Reported(first.address(), "scene_bytes");

  // One frame comes first, so that the others find its chunks there.
  for (const char* frames : {"--clock=0", "--frames=6"}) {
    ASSERT_EQ(Render({frames, "--workers=" + second.address()})->Wait(), 0);
  }
  EXPECT_LT(Reported(second.address(), "scene_bytes"), whole_scene / 4);
  ASSERT_EQ(Render({"--frames=6", "--output=here.ppm"})->Wait(), 0);
  for (const std::string frame : {"1", "4", "6"}) {
    ASSERT_NE(folder_.Read("out" + frame + ".ppm"), "");
    EXPECT_TRUE(folder_.Read("out" + frame + ".ppm") ==
                folder_.Read("here" + frame + ".ppm"));
  }
}

}  // namespace
}  // namespace tileray
