// Tiles that would take hours end when they are cancelled. The test's own time
// limit is what fails if one does not.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "common/module/tracer_module.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// Returns once the thread has computed for long enough to be within the loop.
void AwaitWork(std::jthread& thread) {
  constexpr int64_t kNanoseconds = 50'000'000;
  clockid_t clock = 0;
  ASSERT_EQ(pthread_getcpuclockid(thread.native_handle(), &clock), 0);
  timespec used = {};
  while (clock_gettime(clock, &used) == 0 && used.tv_sec == 0 &&
         used.tv_nsec < kNanoseconds) {
    std::this_thread::yield();
  }
}

class CancellationTest : public testing::TestWithParam<const char*> {};

TEST_P(CancellationTest, EndsATileThatWouldTakeHours) {
  const std::shared_ptr<const Scene> scene =
      ParseText(std::string("camera { location -3 * z angle 10 } "
                            "#default { pigment { rgb 1 } } ") +
                GetParam());
  const RenderSettings settings = {.width = 8, .height = 8};
  const std::unique_ptr<Tracer> tracer =
      TilerayTracerModule()->NewTracer(*scene, settings, 1);
  TaskControl control;
  std::atomic<bool> was_cut_short = false;
  std::jthread thread([&] {
    std::vector<std::byte> pixels(64 * settings.BytesPerPixel());
    tracer->NewPainter()->PaintTile({0, 0, 8, 8}, pixels, control);
    was_cut_short = control.Cancelled();
  });
  AwaitWork(thread);
  control.Cancel();
  thread.join();
  EXPECT_TRUE(was_cut_short);
}

INSTANTIATE_TEST_SUITE_P(
    Loops, CancellationTest,
    testing::Values(
        "isosurface { function { 3 + floor(x) } max_gradient 1e12 accuracy "
        "1e-9 "
        "}",
        "isosurface { function { sum(i, 1, 1e7, 2 + sin(i * x)) } max_gradient "
        "1e12 }",
        "julia_fractal { <-0.1, 0, 0, 0> hypercomplex max_iteration 100000 "
        "precision 1000000 inverse clipped_by { sphere { 9, 99 } } }",
        "plane { z, 0 pigment { average pigment_map { #for (I, 1, 250) [1 "
        "mandel 16000000 scale 99 + I] #end } } finish { ambient 1 } }",
        "light_source { 9 rgb 1 area_light x, y, 999, 999 } plane { y, 8 "
        "hollow pigment { rgbt 0.9 } } box { -1, 1 hollow pigment { rgbt 1 } "
        "interior { media { scattering { 1, 0.1 } samples 9999 } } }",
        "light_source { 9 rgb 1 } box { -1, 1 hollow pigment { rgbt 1 } "
        "interior { media { scattering { 1, 0.1 } intervals 4096 samples 16384 "
        "density { bozo } } } }",
        "global_settings { subsurface { samples 65536, 65536 } } #for (I, 1, "
        "99) light_source { -9 rgb 1 area_light x, y, 99, 99 } #end sphere { "
        "0, 1 finish { subsurface { translucency 1 } } }"));

}  // namespace
}  // namespace tileray
