#include "common/wire/validation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/scene/checker.h"
#include "common/scene/objects.h"
#include "common/scene/world.h"

namespace tileray {
namespace {

// A few records that each refer twice to the next unfold into billions. The
// tracer unfolds objects in memory, and anything else in time.
constexpr double kUnfoldedObjects = 1 << 26;
constexpr double kUnfoldedForEachObject = 64;
constexpr double kUnfoldedOthers = 1e10;

// Overlapping ranges would make checking quadratic.
constexpr uint64_t kSteps = 1 << 28;
constexpr uint64_t kStepsForEachRecord = 64;
constexpr uint32_t kRangeWorthRemembering = 16;

bool IsOfObjects(TableId table) {
  return table == kTableOf<Object> || table == kTableOf<Member> ||
         table == kTableOf<Group> || table == kTableOf<Limits>;
}

class SceneChecker final : public Checker {
 public:
  SceneChecker(const Scene& scene, const std::atomic<bool>& cancelled)
      : scene_(scene), cancelled_(cancelled) {
    for (TableId table = 0; table < kTableCount; ++table) {
      const TableInfo& info = TableRegistry::Get()[table];
      if (info.name == nullptr) continue;
      counts_[table] = scene.table(table).bytes().size() / info.record_size;
      steps_left_ += kStepsForEachRecord * counts_[table];
      if (info.check != nullptr) reaches_[table].resize(counts_[table]);
    }
  }

  absl::Status CheckAll() {
    Require(counts_[kTableOf<World>] == 1, "one world");
    for (TableId table = 0; table < kTableCount; ++table) {
      for (size_t i = 0; i < reaches_[table].size() && status_.ok(); ++i) {
        Visit(table, i);
      }
    }
    return status_;
  }

  const Scene& scene() const override { return scene_; }

  bool Require(bool holds, const char* what) override {
    if (!holds && status_.ok()) {
      status_ = absl::InvalidArgumentError(
          absl::StrCat("the scene is unsound: expected ", what, " in its ",
                       TableRegistry::Get()[checking_].name));
    }
    return status_.ok();
  }

  bool LinkRecords(TableId table, uint32_t first, uint32_t count) override {
    if (!Require(
            table < kTableCount && uint64_t{first} + count <= counts_[table],
            "indices that are in range")) {
      return false;
    }
    if (reaches_[table].empty()) {
      // A record that links to indices goes through them itself.
      return table != kTableOf<Vec3<uint32_t>> || Spend(count);
    }
    const Reach reach = VisitRange(table, first, count);
    linked_.depth = std::max(linked_.depth, reach.depth);
    const bool adds_up = IsOfObjects(table) == (IsOfObjects(checking_) ||
                                                checking_ == kTableOf<World>);
    if (adds_up) linked_.unfolded += reach.unfolded;
    return status_.ok();
  }

 private:
  // What lies below a record, itself included.
  struct Reach {
    static constexpr int32_t kUnseen = 0;
    static constexpr int32_t kOpen = -1;

    int32_t depth = kUnseen;
    float unfolded = 0;
  };

  bool Spend(uint64_t steps) {
    if (cancelled_) status_.Update(absl::CancelledError());
    if (!Require(steps <= steps_left_, "fewer overlapping lists")) return false;
    steps_left_ -= steps;
    return true;
  }

  Reach VisitRange(TableId table, uint32_t first, uint32_t count) {
    const std::tuple key(table, first, count);
    const bool remember = count >= kRangeWorthRemembering;
    if (remember && ranges_.contains(key)) return ranges_[key];
    if (!Spend(count)) return {};
    int32_t depth = 0;
    double unfolded = 0;
    for (uint32_t i = first; i < first + count && status_.ok(); ++i) {
      const Reach reach = Visit(table, i);
      depth = std::max(depth, reach.depth);
      unfolded += reach.unfolded;
    }
    const Reach reach = {depth, static_cast<float>(unfolded)};
    if (remember) ranges_[key] = reach;
    return reach;
  }

  Reach Visit(TableId table, size_t index) {
    Reach& reach = reaches_[table][index];
    if (reach.depth != Reach::kUnseen) {
      Require(reach.depth != Reach::kOpen, "no cycle");
      return reach;
    }
    if (!Require(open_ < kMaxLinkDepth, "shallower nesting")) return {};

    reach.depth = Reach::kOpen;
    const TableId outer_table = std::exchange(checking_, table);
    const Reach outer_linked = std::exchange(linked_, {});
    ++open_;
    const TableInfo& info = TableRegistry::Get()[table];
    info.check(&scene_.table(table).bytes()[index * info.record_size], *this);
    --open_;
    reach = {linked_.depth + 1, linked_.unfolded + 1};
    Require(reach.depth <= kMaxLinkDepth, "shallower nesting");
    Require(reach.unfolded <= UnfoldedLimit(table), "fewer repetitions");
    checking_ = outer_table;
    linked_ = outer_linked;
    return reach;
  }

  double UnfoldedLimit(TableId table) const {
    return IsOfObjects(table) || table == kTableOf<World>
               ? kUnfoldedObjects +
                     kUnfoldedForEachObject * counts_[kTableOf<Object>]
               : kUnfoldedOthers;
  }

  const Scene& scene_;
  const std::atomic<bool>& cancelled_;
  std::array<uint64_t, kTableCount> counts_ = {};
  std::array<std::vector<Reach>, kTableCount> reaches_;
  std::map<std::tuple<TableId, uint32_t, uint32_t>, Reach> ranges_;
  uint64_t steps_left_ = kSteps;
  absl::Status status_;

  // Of the record that is being checked.
  TableId checking_ = kTableOf<World>;
  Reach linked_;
  int open_ = 0;
};

absl::Status Expect(bool holds, const char* what) {
  return holds ? absl::OkStatus()
               : absl::InvalidArgumentError(absl::StrCat("expected ", what));
}

}  // namespace

absl::Status ValidateScene(const Scene& scene,
                           const std::atomic<bool>& cancelled) {
  return SceneChecker(scene, cancelled).CheckAll();
}

absl::Status ValidateSettings(const RenderSettings& settings) {
  absl::Status status;
  for (const uint32_t side : {settings.width, settings.height}) {
    status.Update(Expect(side >= 1 && side <= kMaxPictureSide,
                         "a picture of a sane size"));
  }
  status.Update(Expect(settings.antialiasing <= Antialiasing::kMethod3 &&
                           settings.antialias_depth >= 1 &&
                           settings.antialias_depth <= kMaxAntialiasDepth,
                       "a known kind of anti-aliasing"));
  status.Update(Expect(
      settings.sample_type <= SampleType::kDepth && settings.alpha <= 1 &&
          settings.file_gamma.kind <= GammaCurve::Kind::kBt2020,
      "a known kind of pixel"));
  for (const float number :
       {settings.antialias_threshold, settings.antialias_gamma, settings.jitter,
        settings.antialias_confidence, settings.file_gamma.exponent}) {
    status.Update(Expect(std::isfinite(number), "finite settings"));
  }
  return status;
}

absl::Status ValidateTile(const Rect& tile, const RenderSettings& settings) {
  const auto fits = [](uint64_t start, uint64_t length, uint64_t limit) {
    return length >= 1 && length <= kMaxTileSide && start + length <= limit;
  };
  return Expect(fits(tile.left, tile.width, settings.width) &&
                    fits(tile.top, tile.height, settings.height),
                "a tile of a sane size within the picture");
}

}  // namespace tileray
