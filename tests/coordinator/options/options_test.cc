#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "coordinator/options/command_line.h"
#include "coordinator/options/frame_plan.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using Words = std::vector<std::string>;

class OptionsTest : public testing::Test {
 protected:
  OptionsTest() {
    std::filesystem::current_path(folder_.path());
    // Keeps this machine's POV-Ray settings out.
    setenv("POVINI", folder_.Write("defaults.ini", "").c_str(), 1);
    unsetenv("TILERAY_WORKERS");
    unsetenv("TILERAY_THREADS");
  }
  ~OptionsTest() override { std::filesystem::current_path(former_folder_); }

  // Why the call is refused, or else nothing.
  std::string Refusal(const Words& call) {
    absl::StatusOr<RunOptions> run = ParseCommandLine(call);
    if (!run.ok()) return std::string(run.status().message());
    run_ = *std::move(run);
    const absl::StatusOr<std::vector<FramePlan>> plans = PlanFrames(run_);
    plans_ = plans.value_or(std::vector<FramePlan>());
    return std::string(plans.status().message());
  }
  // The first frame's plan.
  FramePlan Plan(const Words& call) {
    EXPECT_EQ(Refusal(call), "");
    return plans_.at(0);
  }
  template <typename Get>
  auto OfEachFrame(const Words& call, Get get) {
    Plan(call);
    std::vector<decltype(get(plans_[0]))> values;
    values.reserve(plans_.size());
    for (const FramePlan& plan : plans_) values.push_back(get(plan));
    return values;
  }
  Words Outputs(const Words& call) {
    return OfEachFrame(call, [](const FramePlan& plan) { return plan.output; });
  }
  std::vector<double> Clocks(const Words& call) {
    return OfEachFrame(call,
                       [](const FramePlan& plan) { return plan.clock.clock; });
  }

  const std::filesystem::path former_folder_ = std::filesystem::current_path();
  ScratchFolder folder_;
  RunOptions run_;
  std::vector<FramePlan> plans_;
};

TEST_F(OptionsTest, OwnDefaults) {
  const FramePlan plan = Plan({"tileray", "rooms/room.pov"});
  EXPECT_EQ(plan.output, "rooms/room.ppm");
  EXPECT_EQ(plan.settings, RenderSettings());
  EXPECT_EQ(plan.region, (Rect{0, 0, 800, 600}));
  EXPECT_EQ(plan.options->parse.default_max_trace_level, 6);
  EXPECT_FALSE(plan.clock.clock_on);
}

TEST_F(OptionsTest, PovRayDefaultsByEitherName) {
  for (const Words& call : {Words{"tileray", "povray", "room.pov"},
                            Words{"/opt/bin/povray", "+Iroom"}}) {
    const FramePlan plan = Plan(call);
    EXPECT_EQ(plan.output, "room.png");
    EXPECT_EQ(plan.options->parse.default_max_trace_level, 5);
  }
}

TEST_F(OptionsTest, BothCommandLinesReachTheSameSettings) {
  const FramePlan own =
      Plan({"tileray", "--antialias=0.1", "a.pov", "64", "48", "--output",
            "b.png", "--antialias-method=2", "--antialias_depth=4", "--alpha",
            "--bits=16", "--gamma=2.2", "--quality=5", "--region=2,4,10,20"});
  const FramePlan povray = Plan(
      {"povray", "a.pov", "+w64", "+H48", "+A0.1", "+AM2", "+R4", "+UA",
       "+FN16", "file_gamma=2.2", "+Q5", "+SC3", "+EC12", "+SR5", "+ER24"});
  EXPECT_EQ(own.settings, povray.settings);
  EXPECT_EQ(own.region, povray.region);
  EXPECT_EQ(own.settings.antialiasing, Antialiasing::kMethod2);
  EXPECT_EQ(own.settings.antialias_threshold, 0.1F);
  EXPECT_EQ(own.settings.BytesPerPixel(), 8);
}

TEST_F(OptionsTest, FlagsRepeatAndOverrideTheEnvironment) {
  setenv("TILERAY_WORKERS", "127.0.0.1:1", 1);
  setenv("TILERAY_THREADS", "3", 1);
  const FramePlan plan =
      Plan({"tileray", "a.pov", "--library_path=x", "--library_path=y,z",
            "--declare=A=1", "--declare=B=0.12345678", "--threads=5",
            "--wait=forever"});
  EXPECT_THAT(plan.options->parse.library_paths, ElementsAre("x", "y,z"));
  EXPECT_THAT(plan.options->parse.declarations,
              ElementsAre(Pair("B", 0.123457), Pair("A", 1)));
  EXPECT_EQ(run_.farm.threads, 5);
  EXPECT_EQ(run_.farm.wait_seconds, kInfinity);

  Plan({"povray", "a.pov"});
  EXPECT_EQ(run_.farm.workers, "127.0.0.1:1");
  EXPECT_EQ(run_.farm.threads, 3);
}

TEST_F(OptionsTest, WrongCallsNameTheirCause) {
  const std::pair<Words, const char*> calls[] = {
      {{"tileray"}, "no scene"},
      {{"tileray", "a.pov", "800", "600", "3"}, "WIDTH HEIGHT"},
      {{"tileray", "a.pov", "0", "600"}, "width 0: expected a number from 1"},
      {{"tileray", "a.pov", "--wrkers=a"}, "--wrkers=a: unknown flag"},
      {{"tileray", "a.pov", "--tile=-1"}, "--tile"},
      {{"tileray", "a.pov", "--threads=many"}, "expected a whole number"},
      {{"tileray", "a.pov", "--wait=nan"}, "--wait"},
      {{"tileray", "a.pov", "--output"}, "expected a value"},
      {{"tileray", "a.pov", "--output=a.xyz"}, "one of the formats"},
      {{"tileray", "a.pov", "70000", "1", "--format=jpg"}, "at most 65500"},
      {{"tileray", "a.pov", "--region=1,0,4294967295,1"}, "not within"},
      {{"tileray", "a.pov", "--frames=999999999"}, "at most 1000000 frames"},
      {{"tileray", "a/x.pov", "b/x.pov", "--output=c/"}, "both be written"},
      {{"povray", "a.pov", "+Z"}, "+Z: unknown switch"},
      {{"povray", "a.pov", "Widht=3"}, "Widht=3: unknown option"},
      {{"povray", "a.pov", "+A0,3"}, "a point"},
      {{"povray", "a.pov", "+FX"}, "file types"},
      {{"povray", "a.pov", "+W8", "+EC9"}, "not within"},
      {{"povray", "a.pov", "Declare=A=1+2"}, "NAME=NUMBER"},
      {{"povray", "a.pov", "Pre_Frame_Command=make x"}, "shell-out"},
      {{"povray", "missing"}, "missing: no such"},
  };
  for (const auto& [call, cause] : calls) {
    EXPECT_THAT(Refusal(call), HasSubstr(cause)) << call.back();
  }
}

TEST_F(OptionsTest, OutputNames) {
  const std::pair<const char*, const char*> names[] = {
      {"+Oout/", "out/b.png"},
      {"+Ox.tga", "x.tga.png"},
      {"+Ox.PNG", "x.PNG.png"},
      {"+Ox.png", "x.png"},
      {"+O\"x y\"", "x y.png"},
      {"+Ox;y -z", "x;y -z.png"},
      {"+FC", "a/b.tga"},
      {"-F", ""},
      {"+O-", "-"}};
  for (const auto& [option, name] : names) {
    EXPECT_EQ(Plan({"povray", "+Ia/b.pov", option}).output, name);
  }
  EXPECT_EQ(Plan({"tileray", "a.pov", "--output=X.JPEG"}).output, "X.JPEG");
  EXPECT_EQ(plans_[0].format.type, FileType::kJpeg);
  EXPECT_THAT(
      Outputs({"tileray", "b.pov", "a.pov", "--output=m.mp4"}),
      ElementsAre("m.mp4.frames/frame1.png", "m.mp4.frames/frame2.png"));
  EXPECT_EQ(
      Plan({"tileray", "a.pov", "--output=m.mp4", "--format=jpg"}).format.type,
      FileType::kPng);
}

TEST_F(OptionsTest, RegionsByFraction) {
  EXPECT_EQ(Plan({"povray", "a.pov", "+W100", "+H10", "+SC0.25", "+EC0.7",
                  "+SR1", "+ER1"})
                .region,
            (Rect{25, 0, 45, 10}));
}

TEST_F(OptionsTest, AnimationClocksAndNumbers) {
  EXPECT_THAT(Clocks({"povray", "a.pov", "+KFF3", "+KI2", "+KF4", "+K9"}),
              ElementsAre(2, 3, 4));
  EXPECT_THAT(Clocks({"tileray", "a.pov", "--frames=4", "--cyclic"}),
              ElementsAre(0, 0.25, 0.5, 0.75));
  EXPECT_THAT(Clocks({"povray", "a.pov", "+K0.1"}), ElementsAre(0.1F));
  EXPECT_THAT(Clocks({"povray", "a.pov", "+KFF1", "+KI5"}), ElementsAre(5));
  EXPECT_THAT(Outputs({"povray", "a.pov", "+KFF9", "+KC", "+SF4", "+STP3"}),
              ElementsAre("a04.png", "a07.png"));
  EXPECT_THAT(Outputs({"povray", "a.pov", "+KFF10", "+SF0.3", "+EF0.5"}),
              ElementsAre("a03.png", "a04.png", "a05.png"));
  EXPECT_THAT(Outputs({"tileray", "a.pov", "--frames=0..100", "--subset=7"}),
              ElementsAre("a007.ppm"));
}

TEST_F(OptionsTest, LaterSettingsWinAndSectionsAddToTheStart) {
  folder_.Write("defaults.ini", "Width=1\nHeight=2\nQuality=3\n+Llib");
  folder_.Write("lib/sizes.ini",
                "Height=20\n[Big, AA]\n+W300 +A ; +W9\n[small]\nWidth=30\n");
  const FramePlan plan =
      Plan({"povray", "+H7", "sizes[big, aa]", "a.pov", "+Lb"});
  EXPECT_EQ(plan.region, (Rect{0, 0, 300, 20}));
  EXPECT_EQ(plan.settings.quality, 3);
  EXPECT_EQ(plan.settings.antialiasing, Antialiasing::kMethod1);
  EXPECT_THAT(plan.options->parse.library_paths, ElementsAre("lib", "b"));
  EXPECT_EQ(Plan({"povray", "sizes[none]", "a.pov"}).region,
            (Rect{0, 0, 1, 20}));
}

TEST_F(OptionsTest, IniFilesAsPeopleAndProgramsSaveThem) {
  for (const char* text : {
           "Input_File_Name=\"in/my room.pov\"\nWidth=32\nHeight=24\n",
           "\xEF\xBB\xBFinput_file_name = in/my room.pov\r\nWIDTH =32\r\n+h24",
           "; caf\xE9's\rInput_File_Name='in\\my room.pov'\r+W32\t+H24\r\x1A",
           ("Input_File_Name=“in/my room.pov”\n"
            "Width\u00A0=\u00A032\nHeight=24\u00A0"),
           "#\nInput_File_Name=in/my room.pov  # ok\n+W32 +H24 #3",
           "Input_File_Name=in/my room.pov Width=32.0 Height=24.97 ; \"\n",
           "+I\"in/my room.pov\" Width=32;\nHeight=24\nPost_Frame_Command=\n",
       }) {
    folder_.Write("a.ini", text);
    const FramePlan plan = Plan({"povray", "a"});
    EXPECT_EQ(plan.output, "in/my room.png") << text;
    EXPECT_EQ(plan.region, (Rect{0, 0, 32, 24})) << text;
  }
}

TEST_F(OptionsTest, BadIniFilesAreRefusedWithTheirPlace) {
  folder_.Write("a.ini", "+W3\r\n\r\nHeight=tall\r\n");
  EXPECT_THAT(Refusal({"povray", "a.ini"}), HasSubstr("a.ini:3: Height=tall"));
  folder_.Write("a.ini", std::string("\xFF\xFE+\0W\0", 6));
  EXPECT_THAT(Refusal({"povray", "a.ini"}), HasSubstr("UTF-16"));
  folder_.Write("a.ini", "Include_Ini=a.ini");
  EXPECT_THAT(Refusal({"povray", "a.ini"}), HasSubstr("too often"));
}

TEST_F(OptionsTest, IniFilesFindTheSceneBesideThem) {
  folder_.Write("f/1.ini", "Input_File_Name=s.pov\nOutput_File_Name=out\n+W5");
  folder_.Write("f/s.pov", "");
  EXPECT_EQ(Plan({"povray", "f/1.ini"}).options->parse.scene_path, "f/s.pov");

  folder_.Write("s.pov", "");
  EXPECT_EQ(Plan({"povray", "f/1.ini"}).options->parse.scene_path, "s.pov");
  const FramePlan plan = Plan({"tileray", "f/1.ini"});
  EXPECT_EQ(plan.options->parse.scene_path, "f/s.pov");
  EXPECT_EQ(plan.output, "f/out.png");
  EXPECT_EQ(plan.settings.width, 5);
}

TEST_F(OptionsTest, SavedOptionsGiveTheSamePlan) {
  const FramePlan plan = Plan({"povray", "+Imy room.pov", "+W9", "+A0.2", "-J",
                               "+FP12", "Declare=A=2", "+KFF3", "+Oa;b"});
  folder_.Write("again.ini", plan.options->as_ini);
  const FramePlan again = Plan({"povray", "again"});
  EXPECT_EQ(again.settings, plan.settings);
  EXPECT_EQ(again.output, "a;b1.ppm");
  EXPECT_EQ(again.format.bits, 12);
  EXPECT_THAT(again.options->parse.declarations, ElementsAre(Pair("A", 2)));
}

TEST_F(OptionsTest, OptionsForTheWindowAndForTuningDoNothing) {
  const FramePlan plan = Plan({"povray",
                               "a.pov",
                               "+D0T",
                               "+P",
                               "+X100",
                               "+MB3",
                               "+BM2",
                               "+BS8",
                               "+SP8",
                               "+EP2",
                               "+HR",
                               "-UR",
                               "+SU",
                               "+RP3",
                               "+C",
                               "+UF",
                               "+R5",
                               "Pause_When_Done=True",
                               "BSP_MaxDepth=3",
                               "Max_Image_Buffer_Memory=1"});
  EXPECT_EQ(plan.settings, RenderSettings());
}

TEST_F(OptionsTest, SubsetStaysWithinTheAnimation) {
  EXPECT_THAT(Outputs({"povray", "a.pov", "+KFI4", "+KFF6", "+SF2", "+EF8"}),
              ElementsAre("a4.png", "a5.png", "a6.png"));
  EXPECT_THAT(
      Outputs({"tileray", "a.pov", "--frames=3", "--cyclic", "--subset=3..4"}),
      ElementsAre("a3.ppm"));
  for (const char* subset : {"--subset=7", "--subset=1..3"}) {
    EXPECT_THAT(Refusal({"tileray", "a.pov", "--frames=4..6", subset}),
                HasSubstr("none of the frames, which are 4 to 6"));
  }
}

TEST_F(OptionsTest, SubsetAndStepPickFromManyFiles) {
  const auto with = [](const Words& flags) {
    Words call = {"tileray", "a.pov", "b.pov", "c.pov", "d.pov"};
    call.insert(call.end(), flags.begin(), flags.end());
    return call;
  };
  EXPECT_THAT(Outputs(with({"--subset=3..9"})), ElementsAre("c.ppm", "d.ppm"));
  EXPECT_THAT(Outputs(with({"--subset=2..4", "--step=2", "--output=m.png"})),
              ElementsAre("m2.png", "m4.png"));
  EXPECT_THAT(Outputs(with({"--subset=2", "--frames=3"})),
              ElementsAre("a2.ppm", "b2.ppm", "c2.ppm", "d2.ppm"));
  EXPECT_THAT(Refusal(with({"--subset=5"})), HasSubstr("1 to 4"));
}

TEST_F(OptionsTest, NumberedFilesInAShellsOrderGoByValue) {
  const auto order = [&](const std::string& names) {
    const Words call = absl::StrSplit("tileray --output=m.mp4 " + names, ' ');
    return absl::StrJoin(OfEachFrame(call, std::mem_fn(&FramePlan::Name)), " ");
  };
  EXPECT_EQ(order("f1.pov f10.pov f11.pov f2.pov"),
            "f1.pov f2.pov f10.pov f11.pov");
  // As locales sort them.
  EXPECT_EQ(order("f10.pov f1.pov f2.pov"), "f1.pov f2.pov f10.pov");
  EXPECT_EQ(order("1_a.pov 10_a.pov 2_a.pov"), "1_a.pov 2_a.pov 10_a.pov");
  EXPECT_EQ(order("title.pov 1/f10 1/f9 10/f1 2/f1 end.pov"),
            "title.pov 1/f9 1/f10 2/f1 10/f1 end.pov");
  EXPECT_EQ(order("t0.25.pov t0.5.pov t10.0.pov t2.0.pov"),
            "t0.25.pov t0.5.pov t2.0.pov t10.0.pov");
  EXPECT_EQ(order("take1.1.pov take1.10.pov take1.2.pov"),
            "take1.1.pov take1.2.pov take1.10.pov");
  for (const char* own :
       {"f10.pov f9.pov f8.pov", "f2.pov f1.pov", "f1.pov f2.pov f1.pov"}) {
    EXPECT_EQ(order(own), own);
  }
}

}  // namespace
}  // namespace tileray
