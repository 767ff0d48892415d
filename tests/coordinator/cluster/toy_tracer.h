// A tracer with shared passes whose every result depends on all earlier ones,
// so that a lost, late or misplaced unit changes the picture.

#ifndef TESTS_COORDINATOR_CLUSTER_TOY_TRACER_H_
#define TESTS_COORDINATOR_CLUSTER_TOY_TRACER_H_

#include <functional>
#include <string>
#include <vector>

#include "common/module/tracer_module.h"
#include "common/scene/shared_passes.h"
#include "coordinator/cluster/frame.h"
#include "gtest/gtest.h"

namespace tileray {

inline std::vector<SharedPass> PlanToyPasses(const Scene& /*scene*/,
                                             const RenderSettings& /*unused*/) {
  return {{"first", 40}, {"empty", 0}, {"last", 9}};
}

class ToyModule final : public TracerModule {
 public:
  // Runs before each unit and tile.
  std::function<void(uint32_t pass, const TaskControl& control)> before =
      [](uint32_t, const TaskControl&) {};

  const char* cpu_level() const override { return "toy"; }
  std::unique_ptr<Probe> NewProbe(const Scene& /*scene*/) const override {
    return nullptr;
  }
  std::unique_ptr<Tracer> NewTracer(const Scene& /*scene*/,
                                    const RenderSettings& /*settings*/,
                                    int /*threads*/) const override {
    return std::make_unique<ToyTracer>(*this);
  }

  // The picture of one thread with no farm.
  static std::vector<std::byte> Picture(const RenderSettings& settings) {
    const ToyModule module;
    const TaskControl never;
    ToyTracer tracer(module);
    for (const SharedPass& pass : PlanToyPasses({}, settings)) {
      std::vector<std::string> results(pass.units);
      for (uint32_t unit = 0; unit < pass.units; ++unit) {
        results[unit] = tracer.NewPainter()->RunSharedUnit(tracer.passes, unit,
                                                           Slice(), never);
      }
      EXPECT_TRUE(tracer.AcceptSharedPass(results));
    }
    std::vector<std::byte> picture(size_t{3} * settings.width *
                                   settings.height);
    tracer.NewPainter()->PaintTile({0, 0, settings.width, settings.height},
                                   picture, never);
    return picture;
  }

 private:
  struct ToyTracer final : Tracer {
    explicit ToyTracer(const ToyModule& module) : module(module) {}

    std::unique_ptr<Painter> NewPainter() const override {
      return std::make_unique<ToyPainter>(*this);
    }
    bool AcceptSharedPass(std::span<const std::string> results) override {
      ++passes;
      for (const std::string& result : results) {
        digest = digest * 31 + std::hash<std::string>()(result);
      }
      return true;
    }

    const ToyModule& module;
    uint32_t passes = 0;
    size_t digest = 0;
  };

  struct ToyPainter final : Painter {
    explicit ToyPainter(const ToyTracer& tracer) : tracer(tracer) {}

    void PaintTile(const Rect& tile, std::span<std::byte> pixels,
                   const TaskControl& control) override {
      tracer.module.before(tracer.passes, control);
      for (size_t i = 0; i < pixels.size(); ++i) {
        const size_t x = tile.left + i / 3 % tile.width;
        const size_t y = tile.top + i / 3 / tile.width;
        pixels[i] =
            static_cast<std::byte>(x + 7 * y + (tracer.digest >> 8 * (i % 3)));
      }
    }
    std::string RunSharedUnit(uint32_t pass, uint32_t unit, Slice slice,
                              const TaskControl& control) override {
      EXPECT_EQ(pass, tracer.passes);
      tracer.module.before(pass, control);
      if (unit == 1) return "";
      // One is too large for a single message to a worker.
      const std::string whole =
          std::string(unit == 2 ? 5 << 20 : 10, 'a' + unit) +
          std::to_string(tracer.digest);
      const std::span<const char> part = slice.Of<char>(whole);
      return {part.begin(), part.end()};
    }
    uint64_t rays() const override { return 0; }

    const ToyTracer& tracer;
  };
};

// Keeps a frame in memory, and checks that no part comes twice.
class MemorySink final : public FrameSink {
 public:
  explicit MemorySink(const RenderSettings& settings)
      : picture(size_t{3} * settings.width * settings.height),
        settings_(settings),
        written_(picture.size()) {}

  Frame NewFrame(std::shared_ptr<const Scene> scene) {
    return {.scene = std::move(scene),
            .settings = settings_,
            .region = {0, 0, settings_.width, settings_.height},
            .sink = this};
  }

  absl::Status OnTile(const Rect& tile, std::span<const std::byte> pixels,
                      const TaskCost& /*cost*/) override {
    before_tile();
    tiles.push_back(tile);
    for (size_t i = 0; i < pixels.size(); ++i) {
      const size_t row = tile.top + i / (3 * tile.width);
      const size_t at =
          3 * (row * settings_.width + tile.left) + i % (3 * tile.width);
      if (written_[at]++ != 0) return absl::InternalError("a pixel came twice");
      picture[at] = pixels[i];
    }
    return tiles.size() < room ? absl::OkStatus() : absl::DataLossError("full");
  }
  absl::Status OnSharedUnit(const SharedUnit& unit,
                            const TaskCost& /*cost*/) override {
    units.push_back(unit);
    return absl::OkStatus();
  }
  void OnEnd(const absl::Status& status) override { ends.push_back(status); }

  std::function<void()> before_tile = [] {};
  size_t room = SIZE_MAX;  // The tile at which it fails.
  std::vector<std::byte> picture;
  std::vector<Rect> tiles;
  std::vector<SharedUnit> units;
  std::vector<absl::Status> ends;

 private:
  RenderSettings settings_;
  std::vector<uint8_t> written_;
};

}  // namespace tileray

#endif  // TESTS_COORDINATOR_CLUSTER_TOY_TRACER_H_
