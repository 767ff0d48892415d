#include "common/pool/fair_share.h"

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

Share Greedy(const char* user, Priority priority = Priority::kNormal) {
  return {.user = user, .priority = priority, .wants_more = true};
}

// The part of the CPUs' time that each gets in so many turns.
std::vector<double> Play(std::vector<Share>& players, int cpus, int turns) {
  std::vector<Share*> shares;
  int free = cpus;
  for (Share& share : players) {
    shares.push_back(&share);
    free -= share.cpus;
  }
  std::vector<double> parts(players.size());
  for (int turn = 0; turn < turns; ++turn) {
    Apportion(shares);
    while (Share* taker = NextToServe(shares)) {
      if (free > 0) {
        --free;
      } else if (Share* giver = NextToYield(shares, *taker)) {
        --giver->cpus;
      } else {
        break;
      }
      ++taker->cpus;
    }
    for (size_t i = 0; i < parts.size(); ++i) {
      parts[i] += 1.0 * players[i].cpus / cpus / turns;
    }
    Charge(shares, kTurnSeconds);
  }
  return parts;
}

auto AreNear(const std::vector<double>& parts, double tolerance = 0.005) {
  return Pointwise(DoubleNear(tolerance), parts);
}

class FairShareTest : public testing::TestWithParam<int> {};

TEST_P(FairShareTest, TenJobsOfAUserGetOneShare) {
  std::vector<Share> players(10, Greedy("ann"));
  players.push_back(Greedy("bob"));
  std::vector<double> expected(10, 0.05);
  expected.push_back(0.5);
  EXPECT_THAT(Play(players, GetParam(), 2000), AreNear(expected));
}

TEST_P(FairShareTest, PrioritiesWeighUsers) {
  std::vector<Share> players = {Greedy("ann", Priority::kLow), Greedy("bob"),
                                Greedy("cat", Priority::kHigh)};
  EXPECT_THAT(Play(players, GetParam(), 2000),
              AreNear({1 / 81.0, 16 / 81.0, 64 / 81.0}));
}

TEST_P(FairShareTest, PrioritiesDivideAUsersShare) {
  std::vector<Share> players = {Greedy("ann", Priority::kLow), Greedy("ann"),
                                Greedy("bob")};
  EXPECT_THAT(Play(players, GetParam(), 2000),
              AreNear({1 / 34.0, 16 / 34.0, 0.5}));
}

TEST_P(FairShareTest, NewcomerHasItsShareAtOnceAndNoMore) {
  std::vector<Share> players = {Greedy("ann"), {.user = "bob"}};
  EXPECT_THAT(Play(players, GetParam(), 2000), AreNear({1, 0}));
  players[1].wants_more = true;
  EXPECT_THAT(Play(players, GetParam(), 10), AreNear({0.5, 0.5}, 0.11));
}

INSTANTIATE_TEST_SUITE_P(Cpus, FairShareTest, testing::Values(1, 2, 7, 64));

}  // namespace
}  // namespace tileray
