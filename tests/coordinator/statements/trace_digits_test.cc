// `trace` and the vector functions give the very digits that POV-Ray 3.7 gives
// on x86-64. Every expected figure is its output for the same text.

#include <string>

#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// A checksum of the last bits of the points and normals that 50 rays find.
std::string DigestOfHits(const std::string& object) {
  return DebugOutput("#declare O = " + object + R"(
      #macro LowBits(V)
        <mod(V.x * 1e18, 997), mod(V.y * 1e18, 997), mod(V.z * 1e18, 997)>
      #end
      #declare N = <0, 0, 0>;
      #declare P = <0, 0, 0>;
      #declare R = seed(1);
      #for (I, 1, 50)
        #declare Aim = <rand(R), rand(R), rand(R)> - 0.5;
        #declare From = 4 * vnormalize(<rand(R), rand(R), rand(R)> - 0.5);
        #declare Hit = trace(O, From, Aim - From, N);
        #declare P = P + LowBits(Hit) + LowBits(N);
      #end
      #debug vstr(3, P, " ", 0, 0))");
}

std::string Digits(const std::string& vector, const std::string& before = "") {
  return DebugOutput(before + "#debug vstr(3, " + vector + R"(, " ", 0, 18))");
}

std::string NormalFromAbove(const std::string& object) {
  return Digits("N", "#declare O = " + object + R"(
      #declare N = <0, 0, 0>;
      #declare P = trace(O, <0.2, 2, 0>, -y, N);)");
}

TEST(TraceDigitsTest, CylindersAndCones) {
  EXPECT_EQ(DigestOfHits("cylinder { -y, y, 0.7 }"), "12646 5375 631");
  EXPECT_EQ(
      DigestOfHits("cylinder { <-0.6, 0.2, 0.1>, <0.5, -0.3, 0.4>, 0.8 }"),
      "4613 15913 -4137");
  EXPECT_EQ(
      DigestOfHits("cone { <-0.6, 0.2, 0.1>, 0.3, <0.5, -0.3, 0.4>, 0.9 }"),
      "-11836 -372 4034");
  EXPECT_EQ(DigestOfHits("cone { -z, 0.9, z, -0.4 open }"), "-477 2869 5847");
  EXPECT_EQ(DigestOfHits("cone { x, 0.6, -x, 0.6 rotate <64, 7, 12> scale <1, "
                         "0.7, 1.3> translate 0.1 }"),
            "-4954 7984 3716");
}

TEST(TraceDigitsTest, Spheres) {
  EXPECT_EQ(
      DigestOfHits("sphere { 0.1, 0.9 rotate 40 scale -1.1 translate 0.2 }"),
      "-1855 11450 1100");
  EXPECT_EQ(
      DigestOfHits(
          "sphere { 0.1, 0.9 translate 0.1 scale <1, 0.6, 1.2> rotate 25 }"),
      "-1867 3545 5346");
}

TEST(TraceDigitsTest, Planes) {
  EXPECT_EQ(DigestOfHits("plane { <1, 2, 3>, 0.1 translate 0.1 rotate 33 scale "
                         "<1, 0.6, 1.2> }"),
            "15689 40833 6287");
  EXPECT_EQ(DigestOfHits("plane { y, 0.1 translate 0.1 transform { rotate 20 } "
                         "translate 0.1 }"),
            "-12282 45631 2351");
}

TEST(TraceDigitsTest, Boxes) {
  EXPECT_EQ(
      DigestOfHits("box { -0.7, 0.6 translate 0.1 scale <1.1, -0.9, 1> }"),
      "-3776 8608 -1016");
  EXPECT_EQ(
      DigestOfHits(
          "box { -0.7, 0.6 scale 1.1 rotate <10, 20, 30> translate 0.1 }"),
      "-4004 996 -885");
}

TEST(TraceDigitsTest, MatricesAndGroups) {
  EXPECT_EQ(
      DigestOfHits("cylinder { -y, y, 0.7 matrix <0.9, 0.1, 0.2, -0.3, 1.1, "
                   "0.15, 0.05, 0.25, 0.8, 0.13, -0.17, 0.21> rotate 15 }"),
      "1537 -189 -1144");
  EXPECT_EQ(DigestOfHits("difference { box { -0.8, 0.8 translate 0.03 } "
                         "cylinder { -x, x, 0.5 rotate 11 * y } sphere { y, "
                         "0.6 } translate 0.1 rotate 35 scale 1.1 }"),
            "165 8906 4079");
}

TEST(TraceDigitsTest, NormalsHaveTheSameDustAndSignsOfZero) {
  EXPECT_EQ(NormalFromAbove("cylinder { -z, z, 0.5 }"),
            "0.400000000000000022 0.916515138991168099 -0.000000000000000112");
  EXPECT_EQ(NormalFromAbove("cylinder { z, -z, 0.5 }"),
            "0.400000000000000133 0.916515138991168099 0.000000000000000000");
  EXPECT_EQ(NormalFromAbove("cylinder { -y, y, 0.5 }"),
            "0.000000000000000000 1.000000000000000000 -0.000000000000000061");
  EXPECT_EQ(
      NormalFromAbove("box { -1, 1 inverse }"),
      "-0.000000000000000000 -1.000000000000000000 -0.000000000000000000");
}

TEST(TraceDigitsTest, AnyNumberOfTransformsPlacesTheShape) {
  EXPECT_EQ(Digits("trace(O, 0, x)", R"(
      #declare O = sphere { 2 * x, 1 }
      #for (I, 1, 100) #declare O = object { O translate x } #end)"),
            "101.000000000000000000 0.000000000000000000 0.000000000000000000");
}

TEST(TraceDigitsTest, VectorFunctions) {
  EXPECT_EQ(Digits("vnormalize(<3, 5, 11>)"),
            "0.240965798670749659 0.401609664451249460 0.883541261792748722");
  EXPECT_EQ(Digits("vrotate(<1, 2, 3>, <64, 7, 83>)"),
            "1.973267742822928605 1.139904877600596000 2.967630584347868972");
  EXPECT_EQ(Digits("vaxis_rotate(<1, 2, 3>, <3, 5, 11>, 37)"),
            "0.639542241078542628 1.992747832473496850 3.101603101308808341");
  EXPECT_EQ(Digits("<radians(3), radians(13), radians(99)>"),
            "0.052359877559829890 0.226892802759262852 1.727875959474386214");
  EXPECT_EQ(
      Digits("<degrees(0.3), degrees(1.7), degrees(5)>"),
      "17.188733853924695438 97.402825172239943186 286.478897565411614323");
}

}  // namespace
}  // namespace tileray
