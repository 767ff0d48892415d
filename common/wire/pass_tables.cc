#include "common/wire/pass_tables.h"

#include <algorithm>
#include <numeric>

#include "common/scene/checker.h"
#include "common/scene/indirect.h"

namespace tileray {
namespace {

// The table only says how wide the records are, by which chunks are compressed.
TableId TableFor(SharedPass::Kind kind, size_t bytes) {
  using enum SharedPass::Kind;
  const TableId table = kind == kPhotons       ? kTableOf<PhotonCluster>
                        : kind == kPhotonRadii ? kTableOf<float>
                        : kind == kRadiosity   ? kTableOf<IrradianceSample>
                                               : kTableOf<uint8_t>;
  return bytes % TableRegistry::Get()[table].record_size == 0
             ? table
             : kTableOf<uint8_t>;
}

}  // namespace

std::shared_ptr<const Scene> PassAsTables(std::span<const std::string> results,
                                          SharedPass::Kind kind) {
  auto tables = std::make_shared<Scene>();
  size_t bytes = 0;
  for (const std::string& result : results) {
    tables->Add<uint32_t>(result.size());
    bytes += result.size();
  }
  auto next = tables->table(TableFor(kind, bytes)).Extend(bytes).begin();
  for (const std::string& result : results) {
    next = std::ranges::copy(std::as_bytes(std::span(result)), next).out;
  }
  return tables;
}

std::optional<std::vector<std::string>> PassFromTables(const Scene& tables,
                                                       uint32_t units) {
  const std::span<const uint32_t> sizes = tables.All<uint32_t>();
  std::span<const std::byte> records;
  for (TableId table = 0; table < kTableCount && records.empty(); ++table) {
    if (table != kTableOf<uint32_t>) records = tables.table(table).bytes();
  }
  if (sizes.size() != units || std::accumulate(sizes.begin(), sizes.end(),
                                               size_t{0}) != records.size()) {
    return std::nullopt;
  }
  std::vector<std::string> results;
  for (const uint32_t size : sizes) {
    results.emplace_back(reinterpret_cast<const char*>(records.data()), size);
    records = records.subspan(size);
  }
  return results;
}

}  // namespace tileray
