#include "coordinator/progress/json.h"

#include <nlohmann/json.hpp>

#include "common/identity/identity.h"

namespace tileray {
namespace {

using Json = nlohmann::ordered_json;

// File names need not be UTF-8.
std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json WorkersJson(const std::vector<WorkerSnapshot>& workers) {
  Json list = Json::array();
  for (const WorkerSnapshot& worker : workers) {
    list.push_back({{"address", worker.address},
                    {"tiles", worker.tiles},
                    {"pixels", worker.pixels},
                    {"busy_seconds", worker.busy_seconds},
                    {"rays", worker.rays},
                    {"threads", worker.threads},
                    {"cpu_level", worker.cpu_level},
                    {"scene_bytes", worker.scene_bytes},
                    {"state", worker.state}});
  }
  return list;
}

}  // namespace

std::string ToJson(const Report& report) {
  uint64_t rays = 0;
  for (const WorkerSnapshot& worker : report.workers) rays += worker.rays;
  Json failures = Json::array();
  for (const FrameFailure& failure : report.failures) {
    failures.push_back({{"frame", failure.name}, {"error", failure.message}});
  }
  const Json json = {{"version", TilerayVersion()},
                     {"scene", report.scene},
                     {"output", report.output},
                     {"width", report.width},
                     {"height", report.height},
                     {"seconds",
                      {{"parse", report.phases.parse},
                       {"render", report.phases.render},
                       {"write", report.phases.write},
                       {"total", report.total_seconds}}},
                     {"rays", rays},
                     {"resumed_pixels", report.resumed_pixels},
                     {"frames_rendered", report.frames_rendered},
                     {"frames_skipped", report.frames_skipped},
                     {"failures", failures},
                     {"workers", WorkersJson(report.workers)}};
  return Dump(json, 2) + "\n";
}

std::string ToJson(const ViewState& state) {
  const ProgressState& progress = state.progress;
  const Json json = {{"title", state.title},
                     {"width", state.width},
                     {"height", state.height},
                     {"version", state.version},
                     {"rows", state.rows},
                     {"ended", state.ended},
                     {"now", state.now},
                     {"frames", progress.frames},
                     {"frames_done", progress.frames_done},
                     {"pixels", progress.pixels},
                     {"pixels_done", progress.pixels_done},
                     {"phase", progress.phase},
                     {"seconds_left", progress.seconds_left.value_or(-1)},
                     {"workers", WorkersJson(state.workers)}};
  return Dump(json, -1);
}

}  // namespace tileray
