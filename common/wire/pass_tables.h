// A shared pass's results as tables, so that they travel as a scene does.

#ifndef COMMON_WIRE_PASS_TABLES_H_
#define COMMON_WIRE_PASS_TABLES_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/scene/scene.h"
#include "common/scene/shared_passes.h"

namespace tileray {

// A frame's payloads are its scene, and then each pass's results.
inline constexpr uint32_t kScenePayload = 0;
constexpr uint32_t PayloadOfPass(uint32_t pass) { return pass + 1; }

std::shared_ptr<const Scene> PassAsTables(std::span<const std::string> results,
                                          SharedPass::Kind kind);
// Nothing unless the tables are those of a pass of that many units.
std::optional<std::vector<std::string>> PassFromTables(const Scene& tables,
                                                       uint32_t units);

}  // namespace tileray

#endif  // COMMON_WIRE_PASS_TABLES_H_
