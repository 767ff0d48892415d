// Scenes from text to pixels, in this process and on this thread.

#ifndef TESTS_SUPPORT_SCENES_H_
#define TESTS_SUPPORT_SCENES_H_

#include <cstdint>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "common/math/color.h"
#include "common/scene/render_settings.h"
#include "common/scene/scene.h"
#include "coordinator/statements/parse_scene.h"
#include "gtest/gtest.h"

namespace tileray {

// Unless `text` has a #version, each of these reads it as a scene of version
// 3.7 with assumed_gamma 1, named test.pov.

// If the scene is refused, the test fails and the result is an empty scene.
std::shared_ptr<const Scene> ParseText(std::string_view text,
                                       ParseOptions options = {});
// Why the scene is refused; empty if it is not.
std::string ParseError(std::string_view text, ParseOptions options = {});
// What the scene's #debug directives write.
std::string DebugOutput(std::string_view text, ParseOptions options = {});

// Linear and unclipped.
struct TestPicture {
  Rgb At(uint32_t x, uint32_t y) const { return pixels[y * width + x]; }

  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<Rgb> pixels;
  std::vector<float> alphas;  // Only if the settings ask for them.
};

// The sample type in `settings` is ignored.
TestPicture RenderScene(const Scene& scene, RenderSettings settings);
TestPicture RenderText(std::string_view text, uint32_t width, uint32_t height);
// The colour straight ahead of the camera.
Rgb CenterColor(std::string_view text);

// EXPECT_TRUE(IsNear(CenterColor("..."), {1, 0, 0}));
testing::AssertionResult IsNear(const Rgb& actual, const Rgb& expected,
                                float tolerance = 1e-3F);

template <typename T>
void PrintTo(const Vec3<T>& v, std::ostream* out) {
  *out << '<' << v.x << ", " << v.y << ", " << v.z << '>';
}

}  // namespace tileray

#endif  // TESTS_SUPPORT_SCENES_H_
