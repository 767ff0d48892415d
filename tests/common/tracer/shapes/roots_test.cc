#include <algorithm>
#include <random>
#include <vector>

#include "common/math/lane_roots.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

// With `padding` leading zeros.
std::vector<Double> WithRoots(const std::vector<double>& roots,
                              int padding = 0) {
  std::vector<Double> terms = {1};
  for (const double root : roots) {
    terms.insert(terms.begin(), 0);
    for (size_t i = 0; i + 1 < terms.size(); ++i) {
      terms[i] -= terms[i + 1] * root;
    }
  }
  terms.resize(terms.size() + padding, 0);
  return terms;
}

void ExpectRoots(const std::vector<Double>& terms,
                 const std::vector<double>& expected, double reach,
                 double tolerance) {
  Double roots[kMaxDegree];
  ASSERT_EQ(AllRoots(terms, -reach, reach, Mask(true), roots), expected.size());
  Double after = -reach;
  for (size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(roots[i][0], expected[i], tolerance);
    Double next = 0;
    ASSERT_TRUE(All(
        FirstRoot(terms, {0, -reach, reach, after, reach}, Mask(true), next)));
    EXPECT_EQ(next[0], roots[i][0]);
    after = next;
  }
}

TEST(RootsTest, FindsEveryRootOfRandomPolynomialsInOrder) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> gap(0.1, 0.6);
  for (int trial = 0; trial < 240; ++trial) {
    std::vector<double> roots = {-2 + gap(random)};
    while (static_cast<int>(roots.size()) <= trial % 12) {
      roots.push_back(roots.back() + gap(random));
    }
    ExpectRoots(WithRoots(roots, trial % 5 / 3), roots, 10, 1e-6);
  }
}

TEST(RootsTest, TellsCloseRootsApart) {
  const std::vector<double> roots = {-1, 0.5, 0.50001, 2};
  ExpectRoots(WithRoots(roots), roots, 3, 1e-9);
}

TEST(RootsTest, FindsRootsOfVeryDifferentSizes) {
  const std::vector<double> roots = {-2e5, 1e-3, 1, 3e4};
  ExpectRoots(WithRoots(roots), roots, 1e7, 1e-7);
}

TEST(RootsTest, FlatMiddleAndNearMissGiveNoFalseRoots) {
  ExpectRoots({-1, 0, 0, 0, 1}, {-1, 1}, 2, 1e-12);
  ExpectRoots({1 + 1e-9, 0, -2, 0, 1}, {}, 2, 0);
}

}  // namespace
}  // namespace tileray
