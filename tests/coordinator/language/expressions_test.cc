#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/math/scalar_math.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/coordinator/language/evaluate.h"

namespace tileray {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

auto IsAbout(const std::vector<double>& numbers, double tolerance = 1e-6) {
  return Pointwise(DoubleNear(tolerance), numbers);
}

TEST(ArithmeticTest, EdgeCasesOfTheBuiltIns) {
  EXPECT_EQ(FloatOf("int(-3.9)"), -3);
  EXPECT_EQ(FloatOf("int(5e9)"), INT32_MIN);
  EXPECT_EQ(FloatOf("div(-9, 4)"), -2);
  EXPECT_EQ(FloatOf("mod(-9, 4)"), -1);
  EXPECT_EQ(FloatOf("mod(9, 4) + mod(5.5, 2)"), 2.5);
  EXPECT_EQ(FloatOf("-5 / 0"), kInfinity);
  EXPECT_EQ(FloatOf("0 / 0"), kInfinity);
  EXPECT_EQ(FloatOf("acos(3)"), 0);
  EXPECT_EQ(FloatOf(R"(val(" 2.5e2cm") + val("cm"))"), 250);
  EXPECT_EQ(FloatOf("2. * 1e * 1 + .25 + 1e2 + 5.E-1"), 102.75);
  EXPECT_EQ(FloatOf("- -3"), 3);
  EXPECT_EQ(FloatOf("bitwise_or(bitwise_xor(6.9, 3, 8), bitwise_and(3, 6))"),
            15);
  EXPECT_EQ(FloatOf("min(4, 2, 3) * max(1, 7, 5)"), 14);
  EXPECT_THAT(VectorOf("vnormalize(0)"), ElementsAre(0, 0, 0, 0, 0));
}

TEST(ArithmeticTest, EachFunctionOfOneFloatIsItself) {
  const std::pair<const char*, double> expected[] = {{"abs", 0.5},
                                                     {"acos", std::acos(0.5)},
                                                     {"asin", std::asin(0.5)},
                                                     {"asinh", std::asinh(0.5)},
                                                     {"atan", std::atan(0.5)},
                                                     {"atanh", std::atanh(0.5)},
                                                     {"ceil", 1},
                                                     {"cos", std::cos(0.5)},
                                                     {"cosh", std::cosh(0.5)},
                                                     {"degrees", 90 / kPi},
                                                     {"exp", std::exp(0.5)},
                                                     {"floor", 0},
                                                     {"ln", std::log(0.5)},
                                                     {"log", std::log10(0.5)},
                                                     {"radians", kPi / 360},
                                                     {"sin", std::sin(0.5)},
                                                     {"sinh", std::sinh(0.5)},
                                                     {"sqrt", std::sqrt(0.5)},
                                                     {"tan", std::tan(0.5)},
                                                     {"tanh", std::tanh(0.5)}};
  for (const auto& [name, value] : expected) {
    // The loop makes the tracer, not the parser, work out the second.
    EXPECT_THAT(Shown(absl::StrFormat(R"(
        Show(%1$s(0.5))
        #declare F = function(A) { sum(I, 1, 1, %1$s(A * I)) } Show(F(0.5)))",
                                      name)),
                IsAbout({value, value}, 1e-14))
        << name;
  }
}

TEST(ArithmeticTest, WhatHasNoValueIsRefused) {
  for (const char* bad : {"sqrt(-1)", "pow(0, 0)", "atan2(0, 0)", "ln(0)"}) {
    EXPECT_THAT(ParseError(absl::StrCat("#declare A = ", bad, ";")),
                HasSubstr("test.pov:1:"));
  }
}

TEST(ArithmeticTest, LiteralsAreRoundedCorrectly) {
  std::mt19937_64 random(1);
  std::string scene;
  for (int i = 0; i < 2000; ++i) {
    std::string digits = absl::StrCat(random() >> random() % 64);
    digits.insert(random() % digits.size(), ".");
    const double exact = std::strtod(digits.c_str(), nullptr);
    // An exponent takes another path; `<` and `>` are exact.
    absl::StrAppendFormat(
        &scene, "#if (%1$s < %2$.20e | %1$s > %2$.20e) #debug \"%1$s \" #end\n",
        digits, exact);
  }
  EXPECT_EQ(DebugOutput(scene), "");
}

TEST(ArithmeticTest, VectorFunctions) {
  EXPECT_THAT(VectorOf("vcross(x, y) * vdot(<1, 2, 3>, 1) * vlength(<3, 4>)"),
              IsAbout({0, 0, 30, 0, 0}));
  EXPECT_THAT(VectorOf("vrotate(x, <0, 90, 0>)"), IsAbout({0, 0, -1, 0, 0}));
  EXPECT_THAT(VectorOf("vaxis_rotate(x, <2, 2, 2>, 120)"),
              IsAbout({0, 1, 0, 0, 0}));
}

TEST(ComparisonTest, EqualityHasAToleranceAndOrderHasNone) {
  EXPECT_THAT(Shown(R"(Show((1 = 1 + 4e-11)) Show((1 = 1 + 3e-10))
                       Show((1 < 1 + 4e-11)) Show((1 >= 1 + 4e-11))
                       Show(!4e-11) Show(select(-1e-30, 5, 6, 7)))"),
              ElementsAre(1, 0, 1, 1, 1, 5));
}

TEST(ComparisonTest, Precedence) {
  EXPECT_THAT(Shown(R"(Show((1 | 1 & 0)) Show((5 > 4 > 3)) Show((!0 + 2))
                       Show((0 ? 1 : 0 ? 2 : 3)) Show(abs(1 < 2)))"),
              ElementsAre(0, 0, 3, 3, 1));
}

TEST(ComparisonTest, VectorsAndStrings) {
  EXPECT_THAT(VectorOf("(<4, 5, 6> != <4, 0, 6>)"), ElementsAre(0, 1, 0, 0, 0));
  EXPECT_THAT(Shown(R"(Show(("pear" < "peas")) Show(("a" = "b" | "c" = "c"))
                       Show(strcmp("b", "g")) Show(strcmp("ab", "a")))"),
              ElementsAre(1, 1, -5, 'b'));
}

TEST(PromotionTest, AFloatIsRepeatedAsSoonAsItIsRead) {
  EXPECT_THAT(VectorOf("2 + <1, 2>"), ElementsAre(3, 4, 0, 0, 0));
  EXPECT_THAT(VectorOf("<4, 4, 4> * <1, 2>"), ElementsAre(4, 8, 0, 0, 0));
  EXPECT_THAT(VectorOf("u + v * 5 + t * 7"), ElementsAre(1, 5, 0, 7, 0));
  EXPECT_THAT(VectorOf("u + 5 * v + 7 * t"), ElementsAre(1, 5, 0, 0, 0));
  EXPECT_THAT(VectorOf("vrotate(2 + <1, 2>, 0)"), IsAbout({3, 4, 2, 0, 0}));
  EXPECT_THAT(VectorOf("vrotate(<1, 2> + 2, 0)"), IsAbout({3, 4, 0, 0, 0}));
}

TEST(PromotionTest, Colours) {
  const std::string base = "#declare B = rgb <1, 2, 4>;";
  EXPECT_THAT(VectorOf("rgb 2"), ElementsAre(2, 2, 2, 0, 0));
  EXPECT_THAT(VectorOf("colour 2"), ElementsAre(2, 2, 2, 2, 2));
  EXPECT_THAT(VectorOf("color y + 1"), ElementsAre(1, 2, 1, 0, 0));
  EXPECT_THAT(VectorOf("rgbt 2"), ElementsAre(2, 2, 2, 0, 2));
  EXPECT_THAT(VectorOf("rgbf <1, 2, 3, 4>"), ElementsAre(1, 2, 3, 4, 0));
  EXPECT_THAT(VectorOf("rgb B * 3 + 1", base), ElementsAre(4, 7, 13, 1, 1));
  EXPECT_THAT(VectorOf("B alpha 3 red 9", base), ElementsAre(9, 2, 4, 3, 0));
  EXPECT_THAT(VectorOf("color blue 1"), ElementsAre(0, 0, 1, 0, 0));
  EXPECT_NEAR(FloatOf("B.gray", base), 0.297 + 2 * 0.589 + 4 * 0.114, 1e-12);
  EXPECT_THAT(VectorOf("srgbt 0.5"),
              IsAbout({0.214, 0.214, 0.214, 0, 0.5}, 1e-4));
  EXPECT_THAT(ParseError("#version 3.7; #declare C = srgb 1;"),
              HasSubstr("assumed_gamma"));
}

TEST(PromotionTest, OnlyColoursAreKeptInSinglePrecision) {
  EXPECT_EQ(FloatOf("C.x", "#declare C = <0.3, 0, 0, 0, 0>;"), 0.3F);
  EXPECT_EQ(FloatOf("C.x", "#declare C = <0.3, 0, 0, 0>;"), 0.3);
}

TEST(CommaTest, NearlyAllAreOptional) {
  EXPECT_THAT(VectorOf("<4 5 6>"), ElementsAre(4, 5, 6, 0, 0));
  EXPECT_THAT(VectorOf("<4 -5 6 7>"), ElementsAre(-1, 6, 7, 0, 0));
  EXPECT_THAT(VectorOf("<4, 5,>"), ElementsAre(4, 5, 0, 0, 0));
  EXPECT_THAT(Shown(R"(#macro M(A B) A * 10 + B #end
                       #declare R = array[2][2] {{1 2} {3 4}}
                       Show(M(1 2)) Show(M(3, 4,)) Show(pow(3 2)) Show(R[1][0]))"),
              ElementsAre(12, 34, 9, 3));
}

TEST(RandTest, StreamsAreLinearCongruentialAndShareHandles) {
  const auto after = [](uint32_t state, int draws) {
    for (int i = 0; i < draws; ++i) state = 1812433253U * state + 12345U;
    return state / 4294967295.0;
  };
  EXPECT_THAT(Shown(R"(#declare A = seed(77.9); #declare B = seed(-3);
                       #declare C = A;
                       Show(B) Show(rand(A)) Show(rand(B)) Show(rand(C))
                       Show((1 ? rand(A) : rand(A))) Show((0 & rand(A)))
                       Show(rand(0)))"),
              IsAbout({1, after(77, 1), after(-3, 1), after(77, 2),
                       after(77, 3), 0, after(77, 6)},
                      1e-15));
}

TEST(StringTest, NumbersAreFormattedAsInC) {
  EXPECT_EQ(DebugOutput(R"(#debug concat(str(0.5, 0, 0), "|", str(3.5, 0, 0),
      "|", str(-0.01, 0, 1), "|", str(2.718, 7, 2), "|", str(-2.718, -7, 2), "|",
      str(2 / 3, 0, -1), "|", vstr(1, <7, 8, 9>, ":", 0, 0), "|",
      vstr(9, 5, ":", -2, 0)))"),
            "0|4|-0.0|   2.72|-002.72|0.666667|7:8|05:00:00:00:00");
}

TEST(StringTest, FunctionsAndEscapes) {
  EXPECT_EQ(DebugOutput(R"(#debug concat("\"\\\'\u0042%s" chr(67) chr(200)
      substr("tileray", 3, 4) strupr("aZ9") strlwr("aZ9") datetime(1.5)
      datetime(366, " %Y")))"),
            "\"\\'B%sC leraAZ9az92000-01-02 12:00:00Z 2001");
  EXPECT_THAT(
      Shown(R"(Show(strlen("\n\\")) Show(asc("\u03a9")) Show(asc("")))"),
      ElementsAre(2, 0x3A9, 0));
  EXPECT_THAT(ParseError(R"(#debug substr("abc", 2, 3))"), HasSubstr("substr"));
}

TEST(StringTest, TheCharsetDecidesWhatHighBytesAre) {
  const std::string show = "Show(strlen(\"\xC3\xA9\")) Show(asc(\"\xC3\xA9\"))";
  EXPECT_THAT(Shown(show), ElementsAre(2, ' '));
  EXPECT_THAT(Shown("global_settings { charset utf8 }" + show),
              ElementsAre(1, 0xE9));
  EXPECT_THAT(Shown("#version 3.1;" + show), ElementsAre(2, 0xC3));
}

TEST(StringTest, TextCannotCommandTheTerminal) {
  EXPECT_EQ(DebugOutput(R"(#debug concat(chr(27), "[2J\n"))"), " [2J\n");
  EXPECT_THAT(ParseError("/* \x1b[2J */ oops"), Not(HasSubstr("\x1b")));
}

// The entries are on the parabola t^2 and on a line, and out of order.
std::vector<double> SplineAt(const std::string& kind, double t) {
  std::vector<double> point =
      VectorOf(absl::StrCat("S(", t, ")"),
               "#declare S = spline {" + kind +
                   " 3, <9, 3>, 0, <0, 0>, 1, <1, 1>, 2, <7, 7>, 2, <4, 2> }");
  point.resize(2);
  return point;
}

TEST(SplineTest, EachKindInterpolatesItsOwnWay) {
  EXPECT_THAT(SplineAt("", 1.5), IsAbout({2.5, 1.5}));
  EXPECT_THAT(SplineAt("quadratic_spline", 0.5), IsAbout({0.25, 0.5}));
  EXPECT_THAT(SplineAt("quadratic_spline", 2.5), IsAbout({6.25, 2.5}));
  EXPECT_THAT(SplineAt("cubic_spline", 1.5), IsAbout({2.25, 1.5}));
  // Its second derivative is 2.4 at both inner entries.
  EXPECT_THAT(SplineAt("natural_spline", 1.5), IsAbout({2.2, 1.5}));
  EXPECT_THAT(SplineAt("natural_spline", 0.5), IsAbout({0.35, 0.5}));
}

TEST(SplineTest, NothingIsExtrapolated) {
  EXPECT_THAT(SplineAt("natural_spline", -1), IsAbout({0, 0}));
  EXPECT_THAT(SplineAt("linear_spline", 8), IsAbout({9, 3}));
  EXPECT_THAT(SplineAt("cubic_spline", 0.5), IsAbout({1, 1}));
  EXPECT_THAT(SplineAt("cubic_spline", 2.5), IsAbout({4, 2}));
}

TEST(SplineTest, KindCanBeOverriddenAndEntriesAdded) {
  EXPECT_THAT(Shown(R"(#declare A = spline { 0, 0, 2, 4 }
                       #declare B = spline { A 1, <1, 1, 8> }
                       Show(A(0.3, cubic_spline).y) Show(A(1).x)
                       Show(B(0.5, quadratic_spline).x) Show(B(1).z))"),
              IsAbout({2, 2, 0.25, 8}));
}

TEST(ArrayTest, SubscriptsCopiesAndUnsetElements) {
  EXPECT_THAT(Shown(R"(
      #declare A = array[4]; #declare A[2] = 6;
      Show(defined(A[0])) Show(defined(A[2])) Show(A[2.9]) Show(A[2 - 1e-11])
      #declare B = A; #declare B[2] = 1; Show(A[2])
      #undef A[2] Show(defined(A[2]))
      #declare M = array[3.9][5]
      Show(dimensions(M)) Show(dimension_size(M, 1)) Show(dimension_size(M, 3)))"),
              ElementsAre(0, 1, 6, 6, 6, 0, 2, 3, 0));
}

TEST(ArrayTest, ArraysInArraysAreCopiedToo) {
  EXPECT_THAT(Shown(R"(
      #declare A = array[2] { array[1] { 1 }, array[2] { 2, 3 } }
      #declare B = A; #declare B[1][A[0][0]] = A[1][0] + 7;
      Show(A[1][1]) Show(B[1][1]) Show(dimension_size(B[1], 1))
      #declare A = A[1]; Show(A[0]))"),
              ElementsAre(3, 9, 2, 2));
}

TEST(ArrayTest, MistakesAreNamed) {
  const std::string array = "#declare A = array[2];";
  EXPECT_THAT(ParseError(array + "#declare A[2] = 1;"),
              HasSubstr("from 0 to 1, found 2"));
  EXPECT_THAT(ParseError(array + "#declare B = A[0];"),
              HasSubstr("has not been set"));
  EXPECT_THAT(ParseError("#declare A = array[3] { 1, 2 }"),
              HasSubstr("expected 3 items in the array, found 2"));
}

TEST(QueryTest, ExtentsTraceAndInside) {
  EXPECT_THAT(Shown(R"(
      #declare O = difference { box { -2, 2 } sphere { -2 * z, 1 } translate x }
      #declare N = <9, 9, 9>;
      Show(min_extent(O).x) Show(max_extent(O).x)
      Show(trace(O, <1, 0, -7>, 3 * z, N).z) Show(N.z)
      Show(vlength(trace(O, <9, 0, -7>, z, N)) + vlength(N))
      Show(inside(O, x)) Show(inside(O, <1, 0, -1.5>)))"),
              IsAbout({-1, 3, -1, -1, 0, 1, 0}, 1e-5));
}

}  // namespace
}  // namespace tileray
