#include "common/module/deep_scenes.h"

#include <algorithm>
#include <future>
#include <utility>
#include <vector>

#include "common/scene/objects.h"
#include "common/system/thread.h"

namespace tileray {
namespace {

// With the widest lanes, a level of solids was measured to take 35 kB, and all
// else under 1 MB. The parser may have used 2 MB before it calls.
constexpr size_t kLevelsOnAnyStack = 64;
constexpr size_t kStackForALevel = Thread::kStackBytes / 2 / kLevelsOnAnyStack;

// How deeply groups, clips and bounds lie inside one another.
class Nesting {
 public:
  explicit Nesting(const Scene& scene)
      : scene_(scene),
        groups_(scene.All<Group>().size()),
        limits_(scene.All<Limits>().size()) {}

  size_t Deepest() {
    uint32_t deepest = 0;
    for (const Object& object : scene_.All<Object>()) {
      deepest = std::max(deepest, Of(object));
    }
    return deepest;
  }

 private:
  uint32_t Of(const Object& object) {
    uint32_t depth = 0;
    if (object.shape_table == kTableOf<Group>) {
      uint32_t& known = groups_[object.shape];
      if (known == 0) known = Around(scene_.All<Group>()[object.shape].members);
      depth = known;
    } else if (object.shape_table == kTableOf<Prototype>) {
      depth = Of(scene_[scene_.All<Prototype>()[object.shape].whole]) + 1;
    }
    if (const Limits* limits = scene_.Find(object.limits)) {
      uint32_t& known = limits_[object.limits.index];
      if (known == 0) {
        known =
            std::max(Around(limits->clipped_by), Around(limits->bounded_by));
      }
      depth = std::max(depth, known);
    }
    return depth;
  }

  uint32_t Around(Range<Member> members) {
    uint32_t deepest = 0;
    for (const Member& member : scene_[members]) {
      deepest = std::max(deepest, Of(scene_[member.object]));
    }
    return deepest + 1;
  }

  const Scene& scene_;
  std::vector<uint32_t> groups_;  // 0 until known.
  std::vector<uint32_t> limits_;
};

class DeepStack {
 public:
  explicit DeepStack(const Scene& scene) {
    if (scene.All<Group>().size() + scene.All<Limits>().size() +
            scene.All<Prototype>().size() >
        kLevelsOnAnyStack) {
      levels_ = Nesting(scene).Deepest();
    }
  }

  bool is_needed() const { return levels_ > kLevelsOnAnyStack; }

  template <typename Call>
  auto Run(Call call) const {
    if (!is_needed()) return call();
    std::packaged_task<decltype(call())()> task(std::move(call));
    RunOnLargeStack(Thread::kStackBytes / 2 + levels_ * kStackForALevel,
                    std::ref(task));
    return task.get_future().get();
  }

 private:
  size_t levels_ = 0;
};

class DeepPainter final : public Painter {
 public:
  DeepPainter(std::unique_ptr<Painter> painter, DeepStack stack)
      : painter_(std::move(painter)), stack_(stack) {}

  void PaintTile(const Rect& tile, std::span<std::byte> pixels,
                 const TaskControl& control) override {
    stack_.Run([&] { painter_->PaintTile(tile, pixels, control); });
  }
  std::string RunSharedUnit(uint32_t pass, uint32_t unit, Slice slice,
                            const TaskControl& control) override {
    return stack_.Run(
        [&] { return painter_->RunSharedUnit(pass, unit, slice, control); });
  }
  uint64_t rays() const override { return painter_->rays(); }

 private:
  const std::unique_ptr<Painter> painter_;
  const DeepStack stack_;
};

class DeepTracer final : public Tracer {
 public:
  DeepTracer(std::unique_ptr<Tracer> tracer, DeepStack stack)
      : tracer_(std::move(tracer)), stack_(stack) {}

  std::unique_ptr<Painter> NewPainter() const override {
    return std::make_unique<DeepPainter>(tracer_->NewPainter(), stack_);
  }
  bool AcceptSharedPass(std::span<const std::string> results) override {
    return stack_.Run([&] { return tracer_->AcceptSharedPass(results); });
  }

 private:
  const std::unique_ptr<Tracer> tracer_;
  const DeepStack stack_;
};

class DeepProbe final : public Probe {
 public:
  DeepProbe(std::unique_ptr<Probe> probe, DeepStack stack)
      : probe_(std::move(probe)), stack_(stack) {}

  std::optional<Hit> Trace(Id<Object> object, const Vec3d& origin,
                           const Vec3d& unit_direction) override {
    return stack_.Run(
        [&] { return probe_->Trace(object, origin, unit_direction); });
  }
  bool Inside(Id<Object> object, const Vec3d& point) override {
    return stack_.Run([&] { return probe_->Inside(object, point); });
  }
  void Evaluate(Id<Function> function, std::span<const double> arguments,
                std::span<double> results) override {
    stack_.Run([&] { probe_->Evaluate(function, arguments, results); });
  }

 private:
  const std::unique_ptr<Probe> probe_;
  const DeepStack stack_;
};

}  // namespace

std::unique_ptr<Tracer> DeepSceneGuard::NewTracer(
    const Scene& scene, const RenderSettings& settings, int threads) const {
  const DeepStack stack(scene);
  std::unique_ptr<Tracer> tracer =
      stack.Run([&] { return module_.NewTracer(scene, settings, threads); });
  if (!stack.is_needed()) return tracer;
  return std::make_unique<DeepTracer>(std::move(tracer), stack);
}

std::unique_ptr<Probe> DeepSceneGuard::NewProbe(const Scene& scene) const {
  const DeepStack stack(scene);
  std::unique_ptr<Probe> probe =
      stack.Run([&] { return module_.NewProbe(scene); });
  if (!stack.is_needed()) return probe;
  return std::make_unique<DeepProbe>(std::move(probe), stack);
}

}  // namespace tileray
