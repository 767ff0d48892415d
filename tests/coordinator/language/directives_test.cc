#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/coordinator/language/evaluate.h"

namespace tileray {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Directives run straight from the file, and from a stored block in a loop.
class BothWaysTest : public testing::TestWithParam<bool> {
 protected:
  static std::vector<double> Run(const std::string& scene) {
    return Shown(GetParam() ? "#for (Once, 1, 1) " + scene + " #end" : scene);
  }
};
INSTANTIATE_TEST_SUITE_P(Stored, BothWaysTest, testing::Bool());

TEST_P(BothWaysTest, SkippedTextIsOnlyTokenised) {
  EXPECT_THAT(Run(R"(
      #if (4e-11) } ] nonsense( $ "#end" /* #else /* #end */ */ // #end
        #while (1) #if (1) #else #end #end
      #elseif (0) Show(1) #elseif (2) Show(2) #elseif (3) Show(3)
      #else Show(4) #end
      # /* apart */ ifndef (Missing) Show(5) # end
      #ifdef (clock) Show(6) #else Show(7) #end)"),
              ElementsAre(2, 5, 7));
}

TEST_P(BothWaysTest, SwitchFallsThroughUntilBreak) {
  const auto run = [](const std::string& value) {
    return Run("#switch (" + value + R"()
        #case (1) Show(1)
        #range (3, 4) Show(3) #if (1) #break #end Show(99)
        #case (8) Show(8)
        #else Show(0) #end)");
  };
  EXPECT_THAT(run("1 + 4e-11"), ElementsAre(1, 3));
  EXPECT_THAT(run("4"), ElementsAre(3));
  EXPECT_THAT(run("4 + 4e-11"), ElementsAre(0));
  EXPECT_THAT(run("8"), ElementsAre(8, 0));
  EXPECT_THAT(Run("#switch (2) Show(5) #case (1) Show(6) #end"),
              ElementsAre(5));
}

TEST_P(BothWaysTest, DirectivesSpliceTokensInsideExpressions) {
  EXPECT_THAT(Run(R"(
      #declare A = <1, #if (0) 2 #else 5 #end, 3>; Show(A.y)
      Show((2 #for (I, 1, 3) * I #end))
      #declare B = #if (0) 1; #else 8; #end Show(B)
      Show(min(#for (I, 2, 4) 12 / I, #end 9))
      Show((3 * #if (1) 2 + #end 1)))"),
              ElementsAre(5, 12, 8, 3, 7));
}

TEST_P(BothWaysTest, Loops) {
  EXPECT_THAT(Run(R"(
      #declare N = 0; #for (I, 0, 0.3, 0.1) #declare N = N + 1; #end Show(N)
      #declare L = 2; #for (I, 1, L) #declare L = 9; #end Show(I)
      #for (I, 6, 0, -1) Show(I) #declare I = I - 3; #end
      #for (I, 7, 1) Show(99) #end Show(I)
      #declare I = 0;
      #while (1)
        #switch (I) #case (0) Show(-1) #break #else Show(-2) #end
        #declare I = I + 1;
        #if (I = 2) #break #end
      #end
      #while (0) Show(99) #end)"),
              ElementsAre(4, 3, 6, 2, 7, -1, -2));
}

TEST_P(BothWaysTest, AMacroIsARunOfTokens) {
  EXPECT_THAT(Run(R"(
      #macro Plus(A, B) A + B #end #macro Over() / #end #macro Two() 7, 8 #end
      Show(Plus(2, 3) * 10) Show(-Plus(2, 3)) Show(Plus(1 + 1, 3))
      Show((8 Over() 2)) Show(<Two(), 9>.y)
      #macro Begin() union { sphere { 0, 1 } #end
      #macro Finish(Shift) translate Shift } #end
      #declare O = Begin() box { 0, 2 } Finish(5 * x) Show(max_extent(O).x))"),
              ElementsAre(32, 1, 5, 4, 8, 7));
}

TEST(MacroTest, AVariableOrElementAloneIsPassedByReference) {
  EXPECT_THAT(Shown(R"(
      #macro Put(P) #declare P = 5; #end #macro Loc(P) #local P = 6; #end
      #macro Via(P) Put(P) #end #macro Name() A #end
      #declare A = 0; Put(A) Show(A)      #declare A = 0; Put((A)) Show(A)
      #declare A = 0; Put(A + 0) Show(A)  #declare A = 0; Loc(A) Show(A)
      #declare A = 0; Via(A) Show(A)      #declare A = 0; Put(Name()) Show(A)
      #declare A = 1; Show(Name() * 3)
      #declare R = array[2] { "a", "b" } Put(R[1]) Show(R[1]) Show(R[1] * 2))"),
              ElementsAre(5, 0, 0, 6, 5, 5, 3, 5, 10));
}

TEST(MacroTest, LocalsCanBeReturned) {
  EXPECT_THAT(Shown(R"(
      #macro Fib(N)
        #if (N < 2) #local R = N; #else #local R = Fib(N - 1) + Fib(N - 2); #end
        R
      #end
      #macro List() #local R = array[2] { 3, 4 } R #end
      #macro Word() #local R = "four" R #end
      #macro Sign(N) #if (N < 0) -1 #break #end 1 #end
      #declare L = List()
      Show(Fib(10)) Show(L[1]) Show(strlen(Word())) Show((Sign(-5))))"),
              ElementsAre(55, 4, 4, -1));
}

TEST(MacroTest, WhatIsInUseSurvivesBeingUndefined) {
  EXPECT_THAT(Shown(R"(
      #macro Self() #undef Self #macro Self() Show(2) #end Show(1) #end
      Self() Self()
      #macro Drop(P) #undef A #declare R = 0; Show(P) #end
      #declare A = 3; Drop(A)
      #declare A = 0; #declare R = array[1] { 4 } Drop(R[0])
      #macro Late(P) #declare P = texture {} #end
      #declare A = 0; Late(A) sphere { 0, 1 texture { A } })"),
              ElementsAre(1, 2, 3, 4));
}

TEST(ScopeTest, NamesAreLookedUpAlongTheCalls) {
  EXPECT_THAT(Shown(R"(
      #declare A = 1;
      #macro Inner() Show(A) #declare A = A * 2; #declare Fresh = 9; #end
      #macro Outer() #local A = 3; Inner() Show(A) #undef A Show(A) #end
      Outer() Show(A) Show(Fresh)
      #macro Maker() #macro Made() 7 #end #end
      Show(defined(Made)) Maker() Show(Made()))"),
              ElementsAre(3, 6, 1, 1, 9, 0, 7));
}

TEST(DeclareTest, BeforeVersion35TheSemicolonIsOptional) {
  EXPECT_THAT(Shown(R"(#version 3.1
      #declare A = 2 #declare B = A * 3 Show(B)
      #declare C = 9
      -4 Show(C)
      #while (A < 5) #declare A = A + 1 #end Show(A))"),
              ElementsAre(6, 5, 5));
  EXPECT_THAT(
      ParseError("#declare A = 2 #declare B = 3;"),
      HasSubstr("expected ';' after the declared value, found '#declare'"));
}

TEST(DeclareTest, ANameIsBoundBeforeTheNextDirectiveRuns) {
  EXPECT_THAT(Shown(R"(
      #declare T = texture { pigment { rgb 1 } } #ifdef (T) Show(1) #end
      #declare deprecated once "old" O = box { 0, 1 } #ifdef (O) Show(2) #end
      #declare N = 2; #declare P = sphere { 0, N #declare N = 5; translate N }
      Show(max_extent(P).x))"),
              ElementsAre(1, 2, 7));
}

TEST(VersionTest, AStrayHashIsPassedOver) {
  EXPECT_THAT(Shown("#sphere { 0, 1 #} ##declare A = 2; #Show(A)"),
              ElementsAre(2));
}

TEST(VersionTest, OldSyntax) {
  EXPECT_THAT(Shown(R"(Show(version) #version 1.0
      #declare P = <4 -5 6> #version 2.0 Show(P.y)
      declare R = 3
      #declare O = composite { object { sphere { 0, R } } object { box { 3, 4 } } }
      Show(min_extent(O).x)
      #macro Newer() #version 3.5; #end Newer() Show(version))"),
              ElementsAre(3.7, -5, -3, 3.5));
  EXPECT_THAT(ParseError("#version 3.9;"), HasSubstr("needs version 3.9"));
}

TEST(OptionsTest, TheSceneSeesThem) {
  ParseOptions options;
  options.width = 33;
  options.declarations = {{"A", 1.23456789}, {"A", 2}, {"image_height", 5}};
  options.frame = {.clock_on = true, .clock = 0.1, .frame_number = 4};
  EXPECT_THAT(Shown(R"(Show(A) Show(image_width) Show(image_height) Show(clock)
                       Show(clock_on) Show(frame_number))",
                    options),
              ElementsAre(1.23457, 33, 5, 0.1F, 1, 4));
  options.scene_path = "some/where.pov";
  EXPECT_EQ(DebugOutput("#debug input_file_name", options), "where.pov");
}

TEST(MessageTest, AnErrorShowsItsPlaceLineAndCallers) {
  EXPECT_EQ(ParseError("#version 3.7;\r\n"
                       "#macro Ball(R)\r\n"
                       "\tsphere { 0, R * }\r\n"
                       "#end\r\n"
                       "#for (I, 1, 2) Ball(I) #end"),
            "test.pov:3:18: expected a number, found '}'\n"
            "  \tsphere { 0, R * }\n"
            "  \t                ^\n"
            "  in the macro 'Ball', called at test.pov:5:16");
}

TEST(MessageTest, NearMissesGetASuggestion) {
  EXPECT_THAT(ParseError("shpere { 0, 1 }"),
              HasSubstr("did you mean 'sphere'?"));
  EXPECT_THAT(ParseError("sphere { 0, 1 Translate x }"),
              HasSubstr("did you mean 'translate'?"));
  EXPECT_THAT(ParseError("#declare Height = 1; sphere { 0, Heigth }"),
              HasSubstr("did you mean 'Height'?"));
  EXPECT_THAT(ParseError("#inclde \"a\""),
              HasSubstr("did you mean '#include'?"));
  EXPECT_THAT(ParseError("Qwertyuiop"), Not(HasSubstr("did you mean")));
}

TEST(MessageTest, BrokenStructureIsNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"#if (1)", "#if has no #end"},
      {"#if (0)", "#if has no #end"},
      {"#macro M() #if (1) #end", "#macro has no #end"},
      {"#while (1) \"#end", "string never ends"},
      {"#end", "#end belongs to no"},
      {"#for (I, 1, 2) #else #end", "#else belongs to no"},
      {"#break", "#break is in no"},
      {"/* /* */", "comment never ends"},
      {"#for (I, 1, 2, 0) #end", "must not be zero"},
      {"#macro M(A) #end M()", "takes 1 arguments, found 0"},
      {"#macro M() 1) #end #if (M() #end", "same macro"},
      {"#declare size = 1;", "found 'size'"},
      {"#error \"too big\\n\"", "#error: too big"},
      {"sphere\xC2\xA0{ 0, 1 }", "no-break space"}};
  for (const auto& [scene, message] : cases) {
    EXPECT_THAT(ParseError(scene), HasSubstr(message)) << scene;
  }
}

TEST(MessageTest, APlaceWarnsOnce) {
  std::vector<std::string> warnings;
  ParseOptions options;
  options.warning = [&](std::string_view text) { warnings.emplace_back(text); };
  ParseText("#for (I, 1, 9) #declare A = 1 / 0; #end", options);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("warning: division by zero")));
}

TEST(LimitTest, WhatIsPastALimitIsRefused) {
  constexpr int kDeep = 200'000;
  const std::string scenes[] = {
      "#declare A = " + Repeat("(", kDeep),
      "#declare A = " + Repeat("-", kDeep),
      "#declare A = " + Repeat("<", kDeep),
      "#declare A = (" + Repeat("1 ? 1 : ", kDeep),
      "#declare A = " + Repeat("array[1] {", kDeep),
      "#declare A = " + Repeat("transform {", kDeep),
      "#declare A = function {" + Repeat("sin(", kDeep),
      "#declare A = array[1] { 0 } #declare B = " + Repeat("A[", kDeep),
      "#debug " + Repeat("concat(", kDeep),
      Repeat("#declare A = ", kDeep),
      Repeat("#if (1) ", kDeep),
      Repeat("union {", kDeep),
      Repeat("a", 300),
      "#macro M() M() #end M()",
      "#macro M(A) M((M(A))) #end M(1)",
      "#declare A = array[1e6][1e6];",
      "#declare S = \"ab\" #while (1) #declare S = concat(S, S) #end",
      "#debug str(1, 1e9, 0)",
      "#declare A = array[1]; #while (1) #declare A = array[1] { A } #end",
      R"(#declare F = function { #for (I, 1, 999) sin(x + I) + #end 0 }
         #declare G = function { #for (I, 1, 1e9) F(y * I, 0, 0) + #end 0 })"};
  for (const std::string& scene : scenes) {
    EXPECT_THAT(ParseError(scene), HasSubstr("limit of"))
        << scene.substr(0, 60);
  }
}

TEST(LimitTest, LongChainsOfCallersAreShortened) {
  EXPECT_LT(ParseError("#macro M() M() #end M()").size(), 2000);
}

TEST(LimitTest, DeepButReasonableScenesAreRead) {
  EXPECT_EQ(FloatOf(Repeat("(", 300) + "7" + Repeat(")", 300)), 7);
  EXPECT_THAT(Shown("#macro M(N) #if (N > 0) M(N - 1) #end #end M(900)"),
              IsEmpty());
}

}  // namespace
}  // namespace tileray
