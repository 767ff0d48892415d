#include "common/scene/functions.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/coordinator/language/evaluate.h"

namespace tileray {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

double Call(const std::string& function, const std::string& arguments) {
  return FloatOf("F(" + arguments + ")", "#declare F = function" + function);
}

size_t InstructionCount(const std::string& before, const std::string& body) {
  return ParseText(before + " isosurface { function {" + body + "} }")
      ->All<Instruction>()
      .size();
}

TEST(FunctionTest, HasRulesOfItsOwn) {
  EXPECT_EQ(Call("(A B) { A = B }", "0, 4e-11"), 0);
  EXPECT_EQ(Call("{ x | y & z }", "1, 1, 0"), 1);
  EXPECT_EQ(Call("{ u - v * x / z }", "8, 3, 4"), 2);
  EXPECT_EQ(Call("{ x / y }", "-1, 0, 0"), -INFINITY);
  EXPECT_EQ(Call("{ select(x, 1, 2, 3) + select(y, 10, 20) }", "0, 0, 0"), 22);
  EXPECT_EQ(Call("{ max(x < 1, 2 > y) + mod(z, 4) }", "0, 5, -7"), -2);
}

TEST(FunctionTest, WhatIsNotANumberCountsAsGreater) {
  for (const std::string nan : {"acos(x)", "acos(2)"}) {
    const auto with = [&](const std::string& before, const std::string& after) {
      return Call(absl::StrCat("{", before, nan, after, "}"), "2, 0, 0");
    };
    for (const std::string order : {">", ">=", "<", "<="}) {
      EXPECT_EQ(with("", order + "y"), order[0] == '>') << nan << order;
      EXPECT_EQ(with("y" + order, ""), order[0] == '>') << order << nan;
    }
    EXPECT_EQ(with("select(", ", 1, 2, 3)"), 3);
  }
}

TEST(FunctionTest, CapturesValuesAndSplicesMacros) {
  EXPECT_THAT(Shown(R"(
      #declare K = 2; #declare R = array[1] { 5 } #macro A() 0 #end
      #macro Plus() + R[0] #end
      #declare F = function(A) { A * K Plus() #for (I, 1, 2) + I #end }
      #declare K = 100; Show(F(10))
      #macro Twice(G, P) G(G(P)) #end Show(Twice(F, 0)))"),
              ElementsAre(28, 24));
}

TEST(FunctionTest, SumsAndProducts) {
  EXPECT_EQ(Call("(N) { prod(I, 1, N, I) }", "6"), 720);
  EXPECT_EQ(Call("(N) { sum(I, 0.5, N, I) }", "3"), 4.5);
  EXPECT_EQ(Call("(N) { sum(I, 1, N, sum(J, 1, I, I * J)) }", "3"), 25);
  // What the empty loop shares with the rest is still worked out.
  EXPECT_EQ(Call("(N) { sum(I, 1, 0, N * N) + prod(I, 1, 0, 7) + N * N }", "3"),
            10);
  EXPECT_EQ(Call("(N) { sum(I, 1, N, 1) }", "1e30"), Function::kMaxLoopPasses);
}

TEST(FunctionTest, VectorAndPatternFunctions) {
  EXPECT_THAT(Shown(R"(
      #declare T = function { transform { scale 2 rotate 90 * z translate x } }
      #declare S = function { spline { 0, <0, 0, 0>, 2, <2, 4, 6> } }
      #declare P = function { pigment { checker rgb x, rgb z } }
      #declare G = function { pattern { gradient y } }
      #declare All = function {
        T(x, y, z).x + S(y).z + P(x, y, z).blue + P(0.5, 0.5, 0.5).gray
        + G(x, y / 2, z) + S(0.25).y }
      Show(T(1, 0, 0).y) Show(S(1).z) Show(P(1.5, 0.5, 0.5).blue)
      Show(G(0, 0.25, 0)) Show(All(1.5, 0.5, 0.5)))"),
              Pointwise(DoubleNear(1e-4),
                        {2.0, 3.0, 1.0, 0.25, 1.5 + 1 + 0.297 + 0.25 + 0.5}));
}

TEST(FunctionTest, MistakesAreNamed) {
  const std::string vector = "#declare T = function { transform { scale 2 } }";
  EXPECT_THAT(ParseError("#declare F = function(A) { A + x }"),
              HasSubstr("one of the function's parameters, found 'x'"));
  EXPECT_THAT(ParseError(vector + "#declare A = T(1, 2);"),
              HasSubstr("takes 3 arguments, found 2"));
  EXPECT_THAT(ParseError(vector + "#declare F = function { T(x, y, z) }"),
              HasSubstr("a component"));
  EXPECT_THAT(ParseError("#declare F = function { internal(99) }"),
              HasSubstr("no such internal function"));
}

TEST(FunctionTest, ConstantsAreFoldedAndNothingIsComputedTwice) {
  const std::string f = "#declare F = function(A, B) { sin(A) * pow(B, 3) }";
  EXPECT_EQ(InstructionCount(f, "x + F(1, 2)"), 1);
  EXPECT_EQ(InstructionCount(f, "F(x, 2) / F(x, 2)"), 3);
}

std::string RandomExpression(std::mt19937& random, int depth) {
  const char* leaves[] = {"x", "y", "z", "0", "1", "2", "0.3", "-1.5"};
  const char* forms[] = {"(%1$s + %2$s)",
                         "(%1$s - %2$s)",
                         "(%1$s * %2$s)",
                         "(%1$s * %2$s)",
                         "min(%1$s, %2$s)",
                         "max(%1$s, %2$s)",
                         "(-%1$s + sqrt(abs(%2$s)))",
                         "(%1$s / (3 + abs(%2$s)))",
                         "(pow(%1$s, 2) - %2$s)",
                         "select(y, %1$s, %2$s)"};
  if (depth == 0) return leaves[random() % std::size(leaves)];
  const std::string a = RandomExpression(random, depth - 1);
  const std::string b = RandomExpression(random, random() % depth);
  std::string text;
  EXPECT_TRUE(absl::FormatUntyped(
      &text, absl::UntypedFormatSpec(forms[random() % std::size(forms)]),
      {absl::FormatArg(a), absl::FormatArg(b)}));
  return text;
}

// Three implementations: expressions, the graph, and the tracer's machine.
TEST(FunctionTest, CompiledCodeAgreesWithPlainExpressions) {
  std::mt19937 random(7);
  for (int i = 0; i < 100; ++i) {
    const std::string body = RandomExpression(random, 6);
    std::string plain = body;
    for (size_t at = 1; at < plain.size(); ++at) {
      if (plain[at] >= 'x' && plain[at - 1] != 'a') plain[at] -= 'x' - 'A';
    }
    const std::vector<double> values = Shown(absl::StrFormat(R"(
        #declare A = 0.7; #declare B = -1.2; #declare C = 0.4;
        #declare F = function { %s }
        #declare G = function { sum(I, 1, 2, F(x, y * I, z)) - F(x, y * 2, z) }
        Show(%s) Show(F(A, B, C)) Show(G(A, B, C)) Show(F(A, B * 2, C)))",
                                                             body, plain));
    ASSERT_EQ(values.size(), 4) << body;
    EXPECT_EQ(values[1], values[0]) << body;
    EXPECT_EQ(values[2], (values[0] + values[3]) - values[3]) << body;
  }
}

TEST(FunctionTest, InternalFunctionsGiveWhatPovRayGives) {
  struct Case {
    int number;
    const char* arguments;
    double value;  // From POV-Ray 3.7.0.10.
  };
  const Case cases[] = {
#include "tests/coordinator/language/internal_values.inc"
  };
  for (const auto& [number, arguments, value] : cases) {
    EXPECT_NEAR(Call(absl::StrCat("{ internal(", number, ") }"), arguments),
                value, 1e-8)
        << "internal(" << number << ")";
  }
}

}  // namespace
}  // namespace tileray
