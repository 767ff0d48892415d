#include "tests/cluster/benchmark/recording.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <ctime>
#include <numeric>
#include <stdexcept>

#include "common/module/loader.h"
#include "common/scene/indirect.h"
#include "common/system/machine.h"
#include "common/system/parallel.h"
#include "common/wire/pass_tables.h"
#include "common/wire/scene_assembler.h"
#include "common/wire/scene_packer.h"
#include "common/wire/validation.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {
namespace {

// The picture's sides must be multiples of this.
constexpr uint32_t kCell = 16;

double ThreadSeconds() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

double SecondsOf(const auto& step) {
  const double start = ThreadSeconds();
  step();
  return ThreadSeconds() - start;
}

// An interrupt or a page fault would be scaled a thousandfold with the rest, so
// a step that takes much longer than the last one is timed again.
double SteadyTimeOf(const auto& step, double& last_seconds) {
  const double seconds = SecondsOf(step);
  return last_seconds = seconds > 1.5 * last_seconds
                            ? std::min(seconds, SecondsOf(step))
                            : seconds;
}

void OnAllThreads(const auto& body) {
  const int threads = DefaultThreadCount();
  ParallelFor(threads, threads, [&](size_t) { body(); });
}

// The pixels round a tile, for each one in it.
double ApronShare(const Rect& tile) {
  return (2.0 * (tile.width + tile.height) + 4) / tile.Area();
}

// What a slice returns of its unit's result.
std::string_view SamplesIn(Slice slice, std::string_view result) {
  if (slice == Slice()) return result;
  const auto samples = std::as_bytes(slice.Of(
      std::span(reinterpret_cast<const IrradianceSample*>(result.data()),
                result.size() / sizeof(IrradianceSample))));
  return {reinterpret_cast<const char*>(samples.data()), samples.size()};
}

double SecondsToUnpack(const std::shared_ptr<const Scene>& scene) {
  const std::atomic<bool> cancelled = false;
  const ScenePacker packer(scene);
  SceneAssembler assembler =
      SceneAssembler::FromManifest(packer.Manifest(1)).value();
  ChunkCache cache(0);
  const std::vector<uint32_t> missing =
      assembler.Begin(cache, cancelled).value();
  double seconds = 0;
  for (const uint32_t index : missing) {
    const std::string packed = packer.Pack(index);
    seconds += SecondsOf([&] { assembler.Add(index, packed).IgnoreError(); });
  }
  return seconds;
}

}  // namespace

Recording::Recording(const std::string& scene_path, uint32_t width,
                     uint32_t height)
    : settings_{.width = width,
                .height = height,
                .antialiasing = Antialiasing::kMethod1},
      columns_(width / kCell),
      picture_(size_t{3} * width * height, '\0'),
      cells_(columns_ * (height / kCell)) {
  ParseOptions options;
  options.scene_path = scene_path;
  const std::shared_ptr<const Scene> scene = ParseScene(options).value().scene;
  const TracerModule& module = *LoadTracerModule().value();
  std::unique_ptr<Tracer> tracer;
  loading_seconds_.push_back(
      SecondsToUnpack(scene) + SecondsOf([&] {
        ValidateScene(*scene, /*cancelled=*/false).IgnoreError();
        tracer = module.NewTracer(*scene, settings_, 1);
      }));
  RenderSettings plain = settings_;
  plain.antialiasing = Antialiasing::kOff;
  const std::unique_ptr<Tracer> plain_tracer =
      module.NewTracer(*scene, plain, 1);

  for (const SharedPass& pass : PlanSharedPasses(*scene, settings_)) {
    RecordPass(*tracer, pass);
    const std::vector<std::string>& results = passes_.back().results;
    const auto accept = [&](Tracer& taker) {
      if (!taker.AcceptSharedPass(results)) throw std::logic_error(pass.name);
    };
    accept(*plain_tracer);
    loading_seconds_.push_back(
        SecondsToUnpack(PassAsTables(results, pass.kind)) +
        SecondsOf([&] { accept(*tracer); }));
  }
  RecordCells(*tracer, *plain_tracer);
}

void Recording::RecordPass(const Tracer& tracer, const SharedPass& plan) {
  const uint32_t units = plan.units;
  const uint32_t number = passes_.size();
  Pass& pass = passes_.emplace_back(std::vector<std::string>(units),
                                    std::vector<double>(units),
                                    std::vector<double>(units));
  std::atomic<uint32_t> next = 0;
  OnAllThreads([&] {
    const TaskControl control;
    const std::unique_ptr<Painter> painter = tracer.NewPainter();
    double last_seconds = 0;
    double last_looking = 0;
    for (uint32_t unit = next++; unit < units; unit = next++) {
      pass.seconds[unit] = SteadyTimeOf(
          [&] {
            pass.results[unit] =
                painter->RunSharedUnit(number, unit, Slice(), control);
          },
          last_seconds);
      if (!plan.HasSlices()) continue;
      pass.looking_seconds[unit] = std::min(
          pass.seconds[unit],
          SteadyTimeOf(
              [&] { painter->RunSharedUnit(number, unit, {0, 0}, control); },
              last_looking));
    }
  });
}

// A pause of the whole machine outlasts SteadyTimeOf(), and would become the
// cell that all workers wait for. So the dearest are timed again afterwards.
void Recording::RecordCells(const Tracer& tracer, const Tracer& plain_tracer) {
  std::vector<uint32_t> order(cells_.size());
  std::iota(order.begin(), order.end(), 0);
  TimeCells(order, tracer, plain_tracer);
  std::ranges::sort(order, std::greater(),
                    [&](uint32_t i) { return cells_[i].whole; });
  TimeCells(std::span(order).first(order.size() / 1000), tracer, plain_tracer);
}

void Recording::TimeCells(std::span<const uint32_t> chosen,
                          const Tracer& tracer, const Tracer& plain_tracer) {
  std::atomic<uint32_t> next = 0;
  OnAllThreads([&] {
    const TaskControl control;
    const std::unique_ptr<Painter> painter = tracer.NewPainter();
    const std::unique_ptr<Painter> plain_painter = plain_tracer.NewPainter();
    double usual_centre = 0;
    double usual_whole = 0;
    std::string pixels(3 * kCell * kCell, '\0');
    for (uint32_t turn = next++; turn < chosen.size(); turn = next++) {
      const uint32_t i = chosen[turn];
      const Rect cell = {i % columns_ * kCell, i / columns_ * kCell, kCell,
                         kCell};
      const auto time_per_pixel = [&](Painter& timed, double& usual) {
        return SteadyTimeOf(
                   [&] {
                     timed.PaintTile(cell,
                                     std::as_writable_bytes(std::span(pixels)),
                                     control);
                   },
                   usual) /
               cell.Area();
      };
      const double centre = time_per_pixel(*plain_painter, usual_centre);
      const double with_apron = time_per_pixel(*painter, usual_whole);
      const double whole =
          std::max(centre, with_apron - centre * ApronShare(cell));
      if (whole < cells_[i].whole) cells_[i] = {centre, whole};
      for (size_t y = 0; y < kCell; ++y) {
        std::copy_n(
            &pixels[3 * kCell * y], 3 * kCell,
            &picture_[3 * ((cell.top + y) * settings_.width + cell.left)]);
      }
    }
  });
}

std::string Recording::Result(const Task& task) const {
  if (!task.IsTile())
    return std::string(
        SamplesIn(task.slice, passes_[task.pass].results[task.unit]));
  const Rect& tile = task.tile;
  std::string pixels;
  for (size_t y = tile.top; y < tile.top + tile.height; ++y) {
    pixels.append(picture_, 3 * (y * settings_.width + tile.left),
                  3 * tile.width);
  }
  return pixels;
}

double Recording::Seconds(const Task& task) const {
  if (!task.IsTile()) {
    const Pass& pass = passes_[task.pass];
    const std::string& result = pass.results[task.unit];
    const double share =
        result.empty()
            ? 1
            : 1.0 * SamplesIn(task.slice, result).size() / result.size();
    return std::lerp(pass.looking_seconds[task.unit], pass.seconds[task.unit],
                     share);
  }
  const Rect& tile = task.tile;
  const auto shared = [](uint32_t start, uint32_t length, uint32_t cell) {
    return std::min(start + length, (cell + 1) * kCell) -
           std::max(start, cell * kCell);
  };
  double seconds = 0;
  for (uint32_t y = tile.top / kCell; y * kCell < tile.top + tile.height; ++y) {
    for (uint32_t x = tile.left / kCell; x * kCell < tile.left + tile.width;
         ++x) {
      const Cell& cell = cells_[y * columns_ + x];
      seconds += (cell.whole + cell.centre * ApronShare(tile)) *
                 shared(tile.left, tile.width, x) *
                 shared(tile.top, tile.height, y);
    }
  }
  return seconds;
}

double Recording::TotalSeconds() const {
  double seconds = 0;
  for (const Cell& cell : cells_) {
    seconds += cell.whole + cell.centre * ApronShare({0, 0, 64, 64});
  }
  seconds *= kCell * kCell;
  for (const Pass& pass : passes_) {
    seconds =
        std::accumulate(pass.seconds.begin(), pass.seconds.end(), seconds);
  }
  return seconds;
}

}  // namespace tileray
