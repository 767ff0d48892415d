// Fork and join, for the steps between tasks: building trees, merging shared
// passes and packing scenes. Each call uses up to `threads` threads, its own
// among them, and makes do with fewer if the system has no room. Exceptions
// reach the caller.

#ifndef COMMON_SYSTEM_PARALLEL_H_
#define COMMON_SYSTEM_PARALLEL_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <span>
#include <vector>

namespace tileray {

// Starting a thread takes as long as a few thousand cheap steps.
inline constexpr size_t kItemsWorthAThread = 8192;

inline int ThreadsFor(size_t items, int threads) {
  return static_cast<int>(
      std::clamp<size_t>(items / kItemsWorthAThread, 1, threads));
}

// Calls body(index) for each index below `count`, begun in rising order.
template <typename Body>
void ParallelFor(size_t count, int threads, const Body& body) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) body(index);
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < std::min<size_t>(threads, count); ++i) {
    helpers.push_back(std::async(work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

// The same for a body that takes nanoseconds.
template <typename Body>
void ParallelForCheap(size_t count, int threads, const Body& body) {
  const int runs = ThreadsFor(count, threads);
  ParallelFor(runs, runs, [&](size_t run) {
    const size_t end = count * (run + 1) / runs;
    for (size_t index = count * run / runs; index < end; ++index) body(index);
  });
}

// Calls half(side, its_threads) for the sides 0 and 1.
template <typename Half>
void ParallelHalves(int threads, const Half& half) {
  if (threads == 1) {
    half(0, 1);
    half(1, 1);
    return;
  }
  ParallelFor(2, 2, [&](size_t side) {
    half(side, (threads + static_cast<int>(side)) / 2);
  });
}

// No two items may be equivalent, or their order would depend on `threads`.
template <typename T>
void ParallelSort(std::span<T> items, int threads) {
  threads = ThreadsFor(items.size(), threads);
  if (threads == 1) return std::sort(items.begin(), items.end());
  const size_t half = items.size() / 2;
  std::nth_element(items.begin(), items.begin() + half, items.end());
  ParallelHalves(threads, [&](size_t side, int its_threads) {
    ParallelSort(side == 0 ? items.first(half) : items.subspan(half),
                 its_threads);
  });
}

}  // namespace tileray

#endif  // COMMON_SYSTEM_PARALLEL_H_
