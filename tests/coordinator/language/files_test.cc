#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/language/files/search.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/coordinator/language/evaluate.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

// The scene is in one folder, and is rendered from another.
class FilesTest : public testing::Test {
 protected:
  FilesTest() {
    for (const char* name : {"scene", "current", "outside"}) {
      fs::create_directory(folder_ / name);
    }
    fs::current_path(folder_ / "current");
    options_.scene_path = folder_ / "scene/main.pov";
    options_.rights.writable_folders = {folder_ / "scene", "."};
  }
  ~FilesTest() override { fs::current_path(original_folder_); }

  std::string Output(const std::string& scene) {
    return DebugOutput(scene, options_);
  }
  std::string Error(const std::string& scene) {
    return ParseError(scene, options_);
  }
  std::string ErrorOfWriting(const std::string& name) {
    return Error("#fopen F \"" + name +
                 R"(" write #write (F, "new") #fclose F)");
  }

  fs::path original_folder_ = fs::current_path();
  ScratchFolder folder_;
  ParseOptions options_;
};

TEST_F(FilesTest, NamesAreForgiven) {
  folder_.Write("scene/Tools/Néw Bits.INC", "#debug \"a\" #include \"next\"");
  folder_.Write("scene/Tools/next.inc", "#debug \"b\"");
  EXPECT_EQ(Output(R"(#include "tools\nÉw bits.inc")"), "ab");
  EXPECT_EQ(Output("#include \".\\\\TOOLS/n\xE9w bits\""), "ab");
  EXPECT_EQ(Output(R"(#declare N = "tools\néw bits.inc" #include N)"), "ab");
}

TEST_F(FilesTest, TheCurrentFolderComesFirstAndLibrariesAfterTheScene) {
  options_.library_paths = {folder_ / "outside"};
  for (const char* name : {"outside", "scene", "current"}) {
    folder_.Write(absl::StrCat(name, "/a.inc"),
                  absl::StrCat("#debug \"", name, "\""));
    EXPECT_EQ(Output("#include \"a.inc\""), name);
  }
}

TEST_F(FilesTest, FilesThatDifferOnlyInCaseNeedAnExactName) {
  folder_.Write("scene/part.inc", "#debug \"lower\"");
  folder_.Write("scene/PART.inc", "#debug \"upper\"");
  EXPECT_EQ(Output("#include \"PART.inc\""), "upper");
  EXPECT_THAT(Error("#include \"Part.inc\""), HasSubstr("only in letter case"));
}

TEST_F(FilesTest, AnExactNameAnywhereComesFirst) {
  options_.library_paths = {folder_ / "outside"};
  folder_.Write("current/Part.inc", "#debug \"near\"");
  folder_.Write("outside/part.inc", "#debug \"exact\"");
  EXPECT_EQ(Output("#include \"part.inc\""), "exact");
  EXPECT_EQ(Output("#include \"part\""), "exact");
  EXPECT_EQ(Output("#include \"PART.inc\""), "near");
}

TEST_F(FilesTest, OnlyPlainFilesAreFound) {
  fs::create_directory(folder_ / "scene/folder.inc");
  EXPECT_THAT(Error("#include \"folder.inc\""),
              HasSubstr("cannot find the include 'folder.inc'"));
  folder_.Write("scene/there.txt", "");
  EXPECT_THAT(Shown(R"(Show(file_exists("there.txt")) Show(file_exists("no")))",
                    options_),
              ElementsAre(1, 0));
}

TEST_F(FilesTest, FilesAsPeopleSaveThem) {
  folder_.Write("scene/a.inc",
                "\xEF\xBB\xBF// caf\xE9\r\n#debug \"x\r\ny\" // mac\r"
                "#debug \"z\"\x1A");
  EXPECT_EQ(Output("#include \"a.inc\""), "x\nyz");
  folder_.Write("scene/wide.inc", std::string("\xFF\xFE#\0", 4));
  EXPECT_THAT(Error("#include \"wide.inc\""), HasSubstr("UTF-16"));
}

TEST_F(FilesTest, CharactersThatOnlyLookRightAreNamed) {
  EXPECT_THAT(Error("#declare A = \u22121;"), HasSubstr("minus sign"));
  EXPECT_THAT(Error("#declare A = \u200B1;"), HasSubstr("space of no width"));
  EXPECT_THAT(Error("#include \u201Da\u201D"), HasSubstr("curly quote"));
}

TEST_F(FilesTest, AnIncludeHasAScopeAndMayLeaveAnIfOpen) {
  folder_.Write("scene/a.inc", "#local A = 2; #declare B = A; #if (1)");
  EXPECT_THAT(Shown("#declare A = 1; #include \"a.inc\" Show(A) #end Show(B)",
                    options_),
              ElementsAre(1, 2));
}

TEST_F(FilesTest, ErrorsShowTheChainOfIncludes) {
  folder_.Write("scene/a.inc", "\n  #include \"b.inc\"");
  folder_.Write("scene/b.inc", "\xEF\xBB\xBF oops");
  EXPECT_THAT(Error("#version 3.7;\n#include \"a.inc\""),
              testing::ContainsRegex("b.inc:1:2: .*included from .*a.inc:2:3\n"
                                     "  included from .*main.pov:2:1"));
  folder_.Write("scene/self.inc", "#include \"self.inc\"");
  EXPECT_THAT(Error("#include \"self.inc\""), HasSubstr("limit of"));
}

// Every kind of token comes to lie across the edges of windows and batches.
TEST_F(FilesTest, ALongFileReadsLikeAShortOne) {
  constexpr int kLines = 6000;
  std::string text = "#declare A = array[1] { 0 } #declare V = <0, 0, 0>;\n";
  for (int i = 0; i < kLines; ++i) {
    absl::StrAppend(&text, "#declare A[0] = A[0] + strlen(\"abc\");",
                    Repeat("#if (0) x #end ", i % 3),
                    Repeat("#debug \"\"", i % 5),
                    "# declare V = (V + <1, -2.5, 3>).x * x; /*",
                    std::string(i % 1000 == 0 ? 70'000 : i % 7, '*'), "*/ //",
                    std::string(i % 1000 == 1 ? 70'000 : 0, '/'), "\n");
  }
  folder_.Write("scene/long.inc", text);
  EXPECT_THAT(Shown("#include \"long.inc\" Show(A[0]) Show(V.x)", options_),
              ElementsAre(3 * kLines, kLines));
  folder_.Write("scene/long.inc", text + "   oops");
  EXPECT_THAT(Error("#include \"long.inc\""), HasSubstr("long.inc:6002:4:"));
}

TEST_F(FilesTest, WhatIsWrittenCanBeReadBack) {
  EXPECT_THAT(Shown(R"(
      #fopen F "data.txt" write #write (F, 2 / 3, ",", <1, -2e-9>, ",") #fclose F
      #fopen F "data.txt" append #write (F, "\"text\",", -7654321) #fclose F
      #fopen F "data.txt" read
      #read (F, A, B, C) Show(A) Show(B.y) Show(strlen(C)) Show(defined(F))
      #declare R = array[1] #read (F, R[0]) Show(R[0]) Show(defined(F)))",
                    options_),
              ElementsAre(0.666667, -2e-9, 4, 1, -7654320, 0));
  EXPECT_EQ(folder_.Read("current/data.txt"),
            "0.666667,<1,-2e-09>,\"text\",-7.65432e+06");
}

TEST_F(FilesTest, BinaryWordsAreRoundedAndClamped) {
  Output(R"(#fopen F "a.df3" write
            #write (F, uint8 <65.4, 300>, uint16be 16706, sint16le -2,
                    sint32be 1e20) #fclose F)");
  EXPECT_EQ(folder_.Read("current/a.df3"),
            "A\xFF"
            "AB\xFE\xFF\x7F\xFF\xFF\xFF");
}

TEST_F(FilesTest, AnIncludeThatTheSceneRewritesIsReadAfresh) {
  EXPECT_EQ(Output(R"(#for (I, 1, 3)
      #fopen F "made.inc" write #write (F, "#debug \"", I, "\"") #fclose F
      #include "made.inc" #end)"),
            "123");
}

TEST_F(FilesTest, WritingIsAllowedUnderTheNamedFolders) {
  fs::create_directory(folder_ / "scene/out");
  fs::create_directory_symlink(folder_ / "scene/out", folder_ / "current/link");
  EXPECT_EQ(ErrorOfWriting("../scene/out/a.txt"), "");
  EXPECT_EQ(ErrorOfWriting("link/b.txt"), "");
  EXPECT_THAT(folder_.List("scene/out"), ElementsAre("a.txt", "b.txt"));
}

TEST_F(FilesTest, WritingIsRefusedElsewhere) {
  const std::string kept = folder_.Write("outside/kept", "old");
  folder_.Write("scene-two/kept", "old");
  folder_.Write("current/.git/config", "old");
  fs::create_symlink(kept, "to-file");
  fs::create_symlink(folder_ / "outside/new", "to-nothing");
  fs::create_symlink(".git/config", "to-hidden");
  fs::create_directory_symlink(folder_ / "outside", "to-folder");
  fs::create_hard_link(kept, "hard");
  for (const std::string& name : std::vector<std::string>{
           kept, "../outside/new", "..\\outside\\new", "../scene-two/kept",
           "to-file", "to-nothing", "to-hidden", "to-folder/new",
           "to-folder/../new", "hard", ".profile", ".git/config", "..", ""}) {
    EXPECT_THAT(ErrorOfWriting(name), HasSubstr("cannot write")) << name;
  }
  EXPECT_THAT(folder_.List("outside"), ElementsAre("kept"));
  EXPECT_EQ(folder_.Read("outside/kept"), "old");
  EXPECT_EQ(folder_.Read("current/.git/config"), "old");
}

TEST(StandardIncludesTest, EveryOneParses) {
  const std::vector<std::string> folders = StandardIncludeFolders();
  if (folders.empty()) GTEST_SKIP() << "povray-includes is not installed";
  int count = 0;
  for (const auto& entry : fs::directory_iterator(folders[0])) {
    if (entry.path().extension() != ".inc") continue;
    const std::string name = entry.path().filename();
    EXPECT_EQ(ParseError("#include \"stdinc.inc\" #include \"" + name + "\""),
              "");
    ++count;
  }
  EXPECT_GT(count, 20);
}

}  // namespace
}  // namespace tileray
