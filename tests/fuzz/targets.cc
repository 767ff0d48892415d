#include "tests/fuzz/targets.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/module/loader.h"
#include "common/scene/checker.h"
#include "common/scene/shared_passes.h"
#include "common/system/thread.h"
#include "common/wire/scene_assembler.h"
#include "common/wire/scene_packer.h"
#include "common/wire/validation.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {
namespace {

const std::atomic<bool> never_cancelled = false;

struct Damage {
  enum Kind : uint8_t {
    kSet,
    kAdd,
    kFlip,
    kCutTable,
    kChunk,
    kManifest,
    kKinds
  };

  uint8_t kind;
  uint8_t table;  // Among those that are not empty.
  uint16_t place;
  uint32_t value;
};

absl::StatusOr<ParsedScene> Parse(const std::string& name,
                                  std::optional<std::string> text) {
  ParseOptions options;
  options.scene_path = TILERAY_KEYWORD_SCENES "/" + name;
  options.scene_text = std::move(text);
  // Some checks run only for someone who listens.
  options.warning = [](std::string_view) {};
  return ParseScene(options);
}

// A sound scene may ask for hours of work, so only one that ignores being
// cancelled counts as a hang.
void Draw(const Scene& scene) {
  const RenderSettings settings = {.width = 10, .height = 8};
  const auto tracer = LoadTracerModule().value()->NewTracer(scene, settings, 1);
  TaskControl control;
  const Ticker patience(/*period_seconds=*/0.2, [&] { control.Cancel(); });
  uint32_t pass_number = 0;
  for (const SharedPass& pass : PlanSharedPasses(scene, settings)) {
    std::vector<std::string> results;
    const auto painter = tracer->NewPainter();
    while (results.size() < pass.units && !control.Cancelled()) {
      results.push_back(painter->RunSharedUnit(pass_number, results.size(),
                                               Slice(), control));
    }
    if (control.Cancelled() || !tracer->AcceptSharedPass(results)) return;
    ++pass_number;
  }
  const Rect whole = {0, 0, settings.width, settings.height};
  std::vector<std::byte> pixels(whole.Area() * settings.BytesPerPixel());
  tracer->NewPainter()->PaintTile(whole, pixels, control);
}

const Scene& SoundScene(uint8_t number) {
  static const auto& scenes = *[] {
    auto* all = new std::vector<std::shared_ptr<const Scene>>;
    for (const char* name : {"surfaces.pov", "patterns.pov", "shapes.pov",
                             "world.pov", "images.pov", "light.pov"}) {
      all->push_back(Parse(name, std::nullopt).value().scene);
    }
    return all;
  }();
  return *scenes[number % scenes.size()];
}

void DamageTable(TableId id, const Damage& damage,
                 std::vector<std::byte>& bytes) {
  if (bytes.size() < sizeof(uint32_t)) return;
  const size_t offset = damage.place % (bytes.size() / 4) * 4;
  uint32_t word;
  std::memcpy(&word, &bytes[offset], sizeof(word));
  if (damage.kind == Damage::kSet) word = damage.value;
  if (damage.kind == Damage::kAdd) word += static_cast<int8_t>(damage.value);
  if (damage.kind == Damage::kFlip) word ^= 1U << (damage.value % 32);
  std::memcpy(&bytes[offset], &word, sizeof(word));
  if (damage.kind == Damage::kCutTable) {
    bytes.resize(offset - offset % TableRegistry::Get()[id].record_size);
  }
}

std::shared_ptr<const Scene> Damaged(const Scene& sound,
                                     std::span<const Damage> damages) {
  std::vector<TableId> used;
  for (TableId id = 0; id < kTableCount; ++id) {
    if (!sound.table(id).bytes().empty()) used.push_back(id);
  }
  auto scene = std::make_shared<Scene>();
  for (const TableId id : used) {
    const std::span<const std::byte> source = sound.table(id).bytes();
    std::vector<std::byte> bytes(source.begin(), source.end());
    for (const Damage& damage : damages) {
      if (used[damage.table % used.size()] == id)
        DamageTable(id, damage, bytes);
    }
    std::ranges::copy(bytes, scene->table(id).Extend(bytes.size()).begin());
  }
  return scene;
}

absl::Status Load(const ScenePacker& packer, std::span<const Damage> damages) {
  proto::SceneManifest manifest = packer.Manifest(/*threads=*/1);
  for (const Damage& damage : damages) {
    if (damage.kind != Damage::kManifest || manifest.tables().empty()) continue;
    auto& table =
        *manifest.mutable_tables(damage.table % manifest.tables_size());
    if (damage.place % 2 == 0) {
      table.set_table(damage.value);
    } else {
      table.set_size(damage.value);
    }
  }
  absl::StatusOr<SceneAssembler> assembler =
      SceneAssembler::FromManifest(manifest);
  if (!assembler.ok()) return assembler.status();
  ChunkCache cache(/*capacity_bytes=*/0);
  const auto missing = assembler->Begin(cache, never_cancelled);
  if (!missing.ok()) return missing.status();
  for (const uint32_t chunk : *missing) {
    std::string packed = packer.Pack(chunk % packer.chunk_count());
    for (const Damage& damage : damages) {
      if (damage.kind != Damage::kChunk || damage.table != chunk) continue;
      packed[damage.place % packed.size()] = static_cast<char>(damage.value);
    }
    const auto added = assembler->Add(chunk, std::move(packed));
    if (!added.ok()) return added.status();
  }
  const auto scene = assembler->Finish(never_cancelled);
  if (!scene.ok()) return scene.status();
  const absl::Status sound = ValidateScene(**scene, never_cancelled);
  if (sound.ok()) Draw(**scene);
  return sound;
}

// As in the programs, with their stack.
template <typename Body>
absl::Status OnThread(const Body& body) {
  absl::Status status;
  {
    const Thread thread([&] { status = body(); });
  }
  return status;
}

}  // namespace

absl::Status TryParser(std::string_view text) {
  return OnThread([&] {
    const auto parsed = Parse("fuzzed.pov", std::string(text));
    if (!parsed.ok()) return parsed.status();
    const absl::Status valid = ValidateScene(*parsed->scene, never_cancelled);
    if (!valid.ok()) {
      std::fprintf(stderr, "%s\n", valid.ToString().c_str());
      std::abort();
    }
    Draw(*parsed->scene);
    return absl::OkStatus();
  });
}

absl::Status TrySceneLoader(std::string_view damage) {
  if (damage.empty()) return absl::InvalidArgumentError("no scene is picked");
  std::vector<Damage> damages((damage.size() - 1) / sizeof(Damage));
  for (size_t i = 0; i < damages.size(); ++i) {
    std::memcpy(&damages[i], &damage[1 + i * sizeof(Damage)], sizeof(Damage));
    damages[i].kind %= Damage::kKinds;
  }
  return OnThread([&] {
    return Load(ScenePacker(Damaged(SoundScene(damage[0]), damages)), damages);
  });
}

}  // namespace tileray
