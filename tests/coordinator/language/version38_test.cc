// What POV-Ray 3.8 adds to the language. Expected values are those of its
// beta 2, except where a test says that this is accepted here alone.

#include <fstream>
#include <numbers>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "coordinator/language/files/search.h"
#include "coordinator/language/tokens/keyword_sets.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/coordinator/language/evaluate.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(DictionaryTest, KeysAreWordsOrStrings) {
  EXPECT_THAT(Shown(R"(
    #declare D = dictionary { .a: 1, ["b c"]: <2, 3>, [concat("d", "e")]: "s" .a: 4, }
    #declare a = 7;
    Show(D.a) Show(D["a"]) Show(D["b c"].y) Show(strlen(D.de)))"),
              ElementsAre(4, 4, 3, 1));
}

TEST(DictionaryTest, EntriesComeAndGo) {
  EXPECT_THAT(Shown(R"(
    #declare D = dictionary;
    Show(defined(D.a))
    #declare D.a = dictionary;
    #declare D.a["b"] = array[2] { 1, dictionary { .c: 5 } }
    Show(defined(D.a)) Show(D.a.b[1].c) Show(defined(D.a.q))
    #undef D.a
    Show(defined(D.a)) Show(defined(D.a.b[1]["c"])))"),
              ElementsAre(0, 1, 5, 0, 0, 0));
}

TEST(DictionaryTest, AssignmentCopiesAndArgumentsRefer) {
  EXPECT_THAT(Shown(R"(
    #declare D = dictionary { .a: 1, .inner: dictionary { .b: 2 } }
    #declare E = D;
    #declare E.inner.b = 9;
    #macro Set(P) #declare P = 5; #end
    #macro Add(P) #local P.c = 6; #end
    Set(D.a) Add(D)
    #declare D.self = D;
    Show(D.inner.b) Show(D.a) Show(D.c) Show(E.a) Show(D.self.c) Show(defined(D.self.self)))"),
              ElementsAre(2, 5, 6, 1, 6, 0));
}

TEST(DictionaryTest, EntriesStandWhereNamesDo) {
  EXPECT_THAT(Shown(R"(
    #declare D = dictionary { .f: function(x) { 2 * x }, .k: 3, .N: x,
      .s: spline { 0, 1 1, 2 }, .p: pigment { rgb 1 }, .o: sphere { 0, 1 } }
    #declare G = function { D.f(x) * D.k }
    #declare Hit = trace(D.o, 2 * y, -y, D.N);
    object { D.o pigment { D.p } }
    Show(G(4, 0, 0)) Show(D.s(0.5).x) Show(D.N.y))"),
              ElementsAre(24, 1.5, 1));
}

TEST(DictionaryTest, MistakesAreNamed) {
  EXPECT_THAT(ParseError("#declare D = dictionary; #declare A = D.b;"),
              HasSubstr("an element that has not been set"));
  EXPECT_THAT(ParseError("#declare D = 1; #declare D.b = 1;"),
              HasSubstr("'D' is not a dictionary"));
  EXPECT_THAT(ParseError("#declare D = dictionary { a: 1 }"),
              HasSubstr("expected a key"));
  EXPECT_THAT(ParseError("#declare D = dictionary; #declare D[1] = 1;"),
              HasSubstr("expected a string"));
}

TEST(DictionaryTest, DeepNestingIsFreed) {
  EXPECT_THAT(Shown(R"(
    #macro Deepen(D, N)
      #declare D.next = array { dictionary }
      #if (N > 0) Deepen(D.next[0], N - 1) #end
    #end
    #declare Root = dictionary;
    Deepen(Root, 900) #undef Root Show(1))"),
              ElementsAre(1));
}

TEST(DictionaryTest, FilesAreReadIntoEntries) {
  const ScratchFolder folder;
  std::ofstream(folder.path() + "/data.txt") << "1, 2, 3";
  ParseOptions options;
  options.library_paths = options.rights.readable_folders = {folder.path()};
  EXPECT_THAT(Shown(R"(
    #declare D = dictionary;
    #fopen F "data.txt" read #read(F, D.a D["b"], mixed)
    Show(D.a) Show(D.b) Show(mixed))",
                    options),
              ElementsAre(1, 2, 3));
}

TEST(GrowingArrayTest, AnyAccessMakesItGrow) {
  EXPECT_THAT(Shown(R"(
    #declare A = array;
    Show(dimension_size(A, 1)) Show(dimensions(A))
    #declare A[3] = 1; Show(dimension_size(A, 1))
    #ifdef (A[7]) #end Show(dimension_size(A, 1))
    #declare B = array mixed { 1, "a" x, }
    #declare C = B;
    #declare C[4] = 2;
    Show(dimension_size(B, 1)) Show(dimension_size(C, 1)))"),
              ElementsAre(0, 1, 4, 8, 3, 5));
}

TEST(GrowingArrayTest, ItemsStayWhereTheyAre) {
  EXPECT_THAT(Shown(R"(
    #declare A = array { 1 }
    #macro Grow(First) #declare A[5000] = 2; #declare First = 3; #end
    Grow(A[0])
    #declare A[1] = defined(A[20000]);
    Show(A[0]) Show(A[1]))"),
              ElementsAre(3, 0));
}

TEST(GrowingArrayTest, HasLimits) {
  EXPECT_THAT(ParseError("#declare A = array; #declare A[-1] = 1;"),
              HasSubstr("expected a subscript from 0"));
  EXPECT_THAT(ParseError("#declare A = array; #declare A[1e9] = 1;"),
              HasSubstr("expected a subscript from 0"));
}

TEST(OptionalTest, ItemsMayBeLeftOut) {
  EXPECT_THAT(Shown(R"(
    #declare A = array optional { 1, , Missing, 4, }
    #declare B = array[3] optional { 1, Missing, }
    Show(dimension_size(A, 1)) Show(defined(A[1])) Show(defined(A[2])) Show(A[3])
    Show(B[0]) Show(defined(B[2])))"),
              ElementsAre(4, 0, 0, 4, 1, 0));
  EXPECT_THAT(ParseError("#declare A = array[2] { 1, Missing }"),
              HasSubstr("'Missing', which is not declared"));
}

TEST(OptionalTest, AnOmittedParameterLetsAnOuterNameShow) {
  EXPECT_THAT(Shown(R"(
    #macro M(A, optional B) Show(defined(local.B) + 2 * defined(B)) #end
    M(1, ) M(1, Missing) M(1, 2)
    #declare B = 1;
    M(1, )
    #macro N(optional A, B) Show(B + defined(local.A)) #end
    N(, 5) N(0, 5))"),
              ElementsAre(0, 0, 3, 2, 5, 6));
  EXPECT_THAT(ParseError("#macro N(optional A, B) #end N(1)"),
              HasSubstr("takes 2 arguments, found 1"));
}

TEST(ScopeTest, LocalAndGlobalChooseTheBinding) {
  EXPECT_THAT(Shown(R"(
    #declare A = 1;
    #macro M()
      #local A = 2;
      Show(global.A) Show(local.A)
      #declare global["A"] = 3;
      #declare local.B = 4;
      #declare global.C = array { 9 }
      Show(A) Show(global.C[0])
    #end
    M() Show(A) Show(defined(B)) Show(local.C[0])
    #macro N() #local A = 5; #undef global.A Show(A) #end
    N() Show(defined(A)))"),
              ElementsAre(1, 2, 2, 9, 3, 0, 9, 5, 0));
}

TEST(ScopeTest, ALocalOutlivesItsMacroAsAnArgument) {
  EXPECT_THAT(Shown(R"(
    #macro Make(V) #local R = V * 2; local.R #end
    #macro Both(A, B) Show(A) Show(B) #end
    Both(Make(1), Make(2))
    #macro Forget(P) #undef local.P #end
    #declare K = 7; Forget(K) Show(K))"),
              ElementsAre(2, 4, 7));
}

TEST(TupleTest, NamesAreSetInTurn) {
  EXPECT_THAT(Shown(R"(
    #macro Pair() #local P = 1; (P, "ab") #end
    #declare (A, S) = Pair()
    #declare (B, , C) = (2, 0, 3);
    #declare (B, C) = (C, B);
    #declare R = array[1]; #declare D = dictionary; #declare E = 7;
    #declare (R[0], D.a, optional E, optional F) = (4, 5, , Missing);
    Show(A) Show(strlen(S)) Show(B) Show(C) Show(R[0]) Show(D.a) Show(E) Show(defined(F)))"),
              ElementsAre(1, 2, 3, 3, 4, 5, 7, 0));
  EXPECT_THAT(ParseError("#declare (A, B) = (1, 2, 3);"),
              HasSubstr("2 values"));
}

TEST(TupleTest, FromAVectorOrAnArray) {
  EXPECT_THAT(Shown(R"(
    #declare <A, B, C> = 1 + <1, 2>;
    #declare <A, B> = <B, A>;
    #declare <, , , , E> = 5;
    #declare {F, , G} = array { 6, 7, 8, 9 }
    Show(A) Show(B) Show(C) Show(E) Show(F) Show(G))"),
              ElementsAre(3, 2, 0, 5, 6, 8));
  EXPECT_THAT(ParseError("#declare {A, B} = array { 1 }"),
              HasSubstr("no item 1"));
  EXPECT_THAT(ParseError("#declare <A, B, C, D, E, F> = 1;"),
              HasSubstr("at most 5"));
}

TEST(NewWordsTest, TauAndGrey) {
  EXPECT_EQ(FloatOf("tau"), 2 * std::numbers::pi);
  EXPECT_EQ(FloatOf("F(1, 0, 0)", "#declare F = function { x * tau }"),
            2 * std::numbers::pi);
  EXPECT_EQ(FloatOf("defined(tau)"), 0);
  EXPECT_EQ(
      ParseError(
          "global_settings { hf_grey_16 radiosity { grey_threshold 0.5 } }"),
      "");
}

TEST(NewWordsTest, EachMayBeAScenesOwnName) {
  std::vector<std::string> names = {"grey", "grey_threshold", "hf_grey_16"};
  for (const Keyword word : keywords::kUnreservedList)
    names.push_back(KeywordName(word));
  for (const std::string& name : names) {
    EXPECT_THAT(Shown(absl::StrReplaceAll(R"(
      #ifndef (@) #declare @ = <1, 2, 3>; #end
      #macro M(A, @) Show(@) #end
      #declare F = function(@) { 2 * @ }
      Show(@.y) M(0, 4) Show(F(3))
      #declare @ = array[1] { 5 } Show(@[0])
      #for (@, 7, 7) Show(@) #end
      #undef @
      #macro @() 8 #end Show(@()))",
                                          {{"@", name}})),
                ElementsAre(2, 4, 6, 5, 7, 8))
        << name;
  }
}

TEST(Version38Test, ChangesEnneper) {
  const std::string enneper = "#declare F = function { internal(18) }";
  EXPECT_NEAR(FloatOf("F(0.3, 0.4, 0.5, 1)", enneper), 0.005371, 1e-6);
  EXPECT_THAT(
      Shown("#version 3.8;" + enneper +
            "Show(F(0.3, 0.4, 0.5, 1)) Show(F(0.3, 0.4, -0.5, 2)) Show(F(0.3, "
            "0.4, -0.05, 1))"),
      ElementsAre(DoubleNear(-0.381007, 1e-6), DoubleNear(-0.497494, 1e-6),
                  DoubleNear(-0.232354, 1e-6)));
}

TEST(Version38Test, KeepsMoreDigitsOfWhatTheUserDeclares) {
  ParseOptions options;
  options.declarations = {{"Seed", 12345678}};
  EXPECT_THAT(Shown("#version 3.7; Show(Seed)", options),
              ElementsAre(12345700));
  EXPECT_THAT(Shown("#version 3.8; Show(Seed)", options),
              ElementsAre(12345678));
}

TEST(Version38Test, ComesFromTheSceneOrTheOptions) {
  ParseOptions options;
  options.version = 3.8;
  EXPECT_THAT(Shown("Show(version) #version 3.71; Show(version)", options),
              ElementsAre(3.8, 3.71));
}

TEST(Version38Test, ObeysEscapesInFileNames) {
  const ScratchFolder folder;
  std::ofstream(folder.path() + "/A.inc") << "1";
  ParseOptions options;
  options.library_paths = options.rights.readable_folders = {folder.path()};
  EXPECT_THAT(Shown(R"(#version 3.7; Show(file_exists("\u0041.inc"))
                       #version 3.8; Show(file_exists("\u0041.inc")))",
                    options),
              ElementsAre(0, 1));
}

TEST(Version38Test, PrefersItsOwnIncludes) {
  const std::vector<std::string> standard = {"/a/povray-3.7/include",
                                             "/a/povray-3.8/include"};
  const std::vector<std::string> of_user = {standard[0], "mine"};
  EXPECT_THAT(LibraryFolders(of_user, standard, false),
              ElementsAre(standard[0], "mine", standard[0], standard[1]));
  EXPECT_THAT(LibraryFolders(of_user, standard, true),
              ElementsAre("mine", standard[1], standard[0], standard[0]));
}

TEST(Version38Test, MaxExtentGivesTheSizeOfARaster) {
  const ScratchFolder folder;
  using std::string_literals::operator""s;
  std::ofstream(folder.path() + "/a.df3") << "\0\3\0\2\0\1"s << "abcdef";
  std::ofstream(folder.path() + "/a.ppm") << "P6 2 1 255 abcdef";
  ParseOptions options;
  options.library_paths = options.rights.readable_folders = {folder.path()};
  EXPECT_THAT(Shown(R"(
    #declare D = density { density_file df3 "a.df3" }
    #declare N = normal { bump_map { ppm "a.ppm" } }
    Show5(max_extent(D)) Show5(max_extent(N)))",
                    options),
              ElementsAre(3, 2, 1, 0, 0, 2, 1, 0, 0, 0));
}

}  // namespace
}  // namespace tileray
