// Errors and warnings lead to the cure.

#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/language/files/search.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/coordinator/language/evaluate.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::vector<std::string> WarningsOf(const std::string& scene,
                                    ParseOptions options = {}) {
  std::vector<std::string> warnings;
  options.warning = [&](std::string_view text) { warnings.emplace_back(text); };
  EXPECT_EQ(ParseError(scene + " sphere { 0, 1 }", options), "");
  return warnings;
}

TEST(MissingBraceTest, OfAnInnerBlock) {
  EXPECT_THAT(ParseError("#version 3.7;\n"
                         "sphere {\n"
                         "  0, 1\n"
                         "  texture {\n"
                         "    pigment { rgb 1 }\n"
                         "}\n"
                         "camera { }\n"),
              EndsWith("\n  the sphere at test.pov:2:1 is still open"
                       "\n  by the indentation, a '}' is missing after line 5, "
                       "to close the texture at test.pov:4:3"));
}

TEST(MissingBraceTest, OfAOneLineBlock) {
  EXPECT_THAT(
      ParseError("#version 3.7;\r\n"
                 "union {\r\n"
                 "\tsphere { 0, 1 pigment { rgb 1 }\r\n"
                 "\t// }\r\n"
                 "\tbox { 0, 1 }\r\n"
                 "}\r\n"),
      EndsWith("\n  the sphere at test.pov:3:2 is still open"
               "\n  by the indentation, a '}' is missing after line 3"));
}

TEST(MissingBraceTest, OfAGroupThatSwallowsTheRest) {
  EXPECT_THAT(
      ParseError("#version 3.7;\n"
                 "union\n"
                 "{\n"
                 "  union {\n"
                 "  sphere { 0, 1 }\n"
                 "  }\n"
                 "#if (1)\n"
                 "  merge {\n"
                 "    box { 0, 1 }\n"
                 "  box { 1, 2 }\n"
                 "#end\n"
                 "}\n"
                 "sphere { 0, 1 }\n"),
      AllOf(HasSubstr("found the end of the file"),
            HasSubstr("the union at test.pov:2:1 is still open"),
            EndsWith("after line 9, to close the merge at test.pov:8:3")));
}

TEST(MissingBraceTest, InAnIncludeOrAMacro) {
  const ScratchFolder folder;
  std::ofstream(folder.path() + "/part.inc")
      << "#macro Ball()\n  sphere {\n    0, 1\n#end\n#declare A = 1;\n";
  ParseOptions options;
  options.library_paths = options.rights.readable_folders = {folder.path()};
  EXPECT_THAT(
      ParseError("#include \"part.inc\" Ball() camera { }", options),
      AllOf(HasSubstr("part.inc:2:3 is still open"), EndsWith("after line 3")));
}

TEST(MissingBraceTest, IsNotBlamedForATypo) {
  EXPECT_THAT(ParseError("sphere {\n0, 1\npigmnet { rgb 1 } }"),
              Not(HasSubstr("still open")));
}

TEST(UndeclaredNameTest, NamesTheStandardInclude) {
  if (StandardIncludeFolders().empty()) GTEST_SKIP() << "no standard includes";
  EXPECT_THAT(ParseError("background { color Red }"),
              AllOf(HasSubstr("'Red', which is not declared; it comes with "
                              "#include \"colors.inc\""),
                    Not(HasSubstr("did you mean"))));
  EXPECT_THAT(ParseError("sphere { 0, 1 texture { T_Stone8 } }"),
              HasSubstr("#include \"stones1.inc\""));
  EXPECT_THAT(ParseError("isosurface { function { f_noise3d(x, y, z) } }"),
              HasSubstr("#include \"functions.inc\""));
  EXPECT_THAT(ParseError("sphere { 0, 1 Reorient_Trans(x, y) }"),
              HasSubstr("#include \"transforms.inc\""));
  EXPECT_THAT(ParseError("#declare Reed = 1; #declare A = Red;"),
              HasSubstr("\"colors.inc\"; did you mean 'Reed'?"));
}

TEST(UndeclaredNameTest, NamesTheFork) {
  EXPECT_THAT(ParseError("#version unofficial MegaPov 1.21;"),
              HasSubstr("asks for MegaPOV or UberPOV"));
  EXPECT_THAT(
      ParseError("motion_blur { sphere { 0, 1 } }"),
      HasSubstr(
          "'motion_blur', which is not declared; that is a word of MegaPOV"));
  EXPECT_THAT(ParseError("#set A = 1;"),
              HasSubstr("'#set'; that is a word of MegaPOV"));
  EXPECT_THAT(ParseError("sphere { 0, 1 blink 0, 1 }"),
              HasSubstr("a word of UberPOV"));
  EXPECT_EQ(FloatOf("glow", "#declare glow = 2;"), 2);
}

TEST(MissingIncludeTest, NamesTheFlag) {
  EXPECT_THAT(
      ParseError("#include \"nowhere.inc\""),
      AllOf(HasSubstr("the current folder"), HasSubstr("--library_path")));
}

TEST(DeclaredByUserTest, WarnsOfANameThatTheSceneLacks) {
  ParseOptions options;
  options.declarations = {
      {"Raduis", 2}, {"Raduis", 3}, {"Used", 1}, {"Later", 1}};
  EXPECT_THAT(
      WarningsOf(
          "#ifndef (Radius) #declare Radius = Used; #end #if (0) Later #end",
          options),
      ElementsAre("test.pov: warning: 'Raduis' was declared for this scene, "
                  "which never uses it; did you mean 'Radius'?"));
}

TEST(DeprecatedTest, WarnsWhereANameIsUsed) {
  const std::string old =
      "#version 3.7; #declare deprecated A = 1;\n"
      "#declare deprecated once \"use C\" B = array[1] { 2 }\n";
  EXPECT_THAT(
      WarningsOf(old + "#ifdef (A) #end #macro M(A) #local K = A; #end M(1)"),
      IsEmpty());
  EXPECT_THAT(
      WarningsOf(old + "#declare K = A + B[0];\n#declare K = A + B[0];"),
      ElementsAre("test.pov:3:14: warning: 'A' is deprecated",
                  "test.pov:3:18: warning: 'B' is deprecated: use C",
                  "test.pov:4:14: warning: 'A' is deprecated"));
}

TEST(DeprecatedTest, NamesStillWork) {
  EXPECT_THAT(Shown(R"(
    #declare (V, deprecated A) = (x, 1);
    #declare deprecated F = function(x) { 2 * x }
    #declare deprecated R = array[1] { 3 }
    #declare deprecated T = texture { pigment { rgb 1 } }
    #macro Set(P) #declare P = 4; #end
    #declare R[0] = R[0] + A;
    #declare G = function { F(x) + A }
    sphere { 0, 1 texture { T } }
    Set(A) Show(A) Show(F(1)) Show(R[0]) Show(G(2, 0, 0)) Show(global.A))"),
              ElementsAre(4, 2, 4, 5, 4));
}

// A rippled ring, with its keyword on line 2.
std::string Ring(const std::string& options) {
  return "#version 3.7; camera { location <3, 3, -6> look_at 0 angle 40 } "
         "background { rgb 1 }\n"
         "isosurface\n{ function { pow(sqrt(x*x + z*z) - 1, 2) + y*y - 0.1 + "
         "0.05*sin(6*atan2(z, x)) }"
         " contained_by { box { -1.6, 1.6 } } " +
         options + " }";
}

TEST(MaxGradientTest, TheValueInTheWarningClosesTheHoles) {
  const std::vector<std::string> warnings =
      WarningsOf(Ring("max_gradient 1.1"));
  ASSERT_THAT(warnings,
              ElementsAre(HasSubstr(
                  "test.pov:2:1: warning: max_gradient 1.1 is too low")));
  const std::string advice =
      warnings[0].substr(warnings[0].rfind("max_gradient"));
  EXPECT_THAT(WarningsOf(Ring(advice)), IsEmpty());
  const auto pixels = [](const std::string& options) {
    return RenderText(Ring(options), 120, 90).pixels;
  };
  EXPECT_TRUE(pixels(advice) == pixels("max_gradient 20")) << advice;
  EXPECT_FALSE(pixels("max_gradient 1.1") == pixels("max_gradient 20"));
}

TEST(MaxGradientTest, IsSilentWhereNoRayIsLost) {
  EXPECT_THAT(WarningsOf(Ring("evaluate 1, 1.2, 0.9")), IsEmpty());
  EXPECT_THAT(WarningsOf("#declare Unused = isosurface { function { 9 * (x*x + "
                         "y*y + z*z) - 1 } }"),
              IsEmpty());
  EXPECT_THAT(WarningsOf("isosurface { function { sqrt(x*x + y*y + z*z) - 0.5 "
                         "} contained_by { sphere { 0, 1 } } }"),
              IsEmpty());
}

TEST(VersionWarningTest, WhereTheDefaultsMaySurprise) {
  EXPECT_THAT(
      WarningsOf("#version 3.71;"),
      ElementsAre(HasSubstr("only '#version 3.8' brings its defaults")));
  EXPECT_THAT(
      WarningsOf("#version 3.8; #default { finish { phong 1 } } #version 3.7;"),
      ElementsAre(HasSubstr("no longer changes the defaults")));
  EXPECT_THAT(WarningsOf("#version 3.8; #version 3.7;"), IsEmpty());
}

}  // namespace
}  // namespace tileray
