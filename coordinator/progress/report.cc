#include "coordinator/progress/report.h"

#include <nlohmann/json.hpp>

#include "common/identity/identity.h"

namespace tileray {
namespace {

using Json = nlohmann::ordered_json;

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
  // File names need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace tileray
