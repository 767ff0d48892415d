#include "common/scene/checker.h"

#include <cstdio>
#include <cstdlib>

namespace tileray {

const TableRegistry& TableRegistry::Get() {
  static const TableRegistry registry = [] {
    TableRegistry all;
    all.Add<uint8_t>("bytes");
    all.Add<uint16_t>("short integers");
    all.Add<uint32_t>("integers");
    all.Add<float>("floats");
    all.Add<double>("doubles");
    all.Add<Vec2f>("float pairs");
    all.Add<Vec2d>("double pairs");
    all.Add<Vec3f>("float vectors");
    all.Add<Vec3d>("double vectors");
    all.Add<Vec3<uint32_t>>("index triples");
    all.Add<Transform>("transforms");
    AddObjectTables(all);
    AddBasicShapeTables(all);
    AddCurvedShapeTables(all);
    AddTextureTables(all);
    AddFunctionTables(all);
    AddWorldTables(all);
    AddMediaTables(all);
    AddIndirectTables(all);
    return all;
  }();
  return registry;
}

void TableRegistry::Add(TableId table, const TableInfo& info) {
  if (tables_[table].name != nullptr) {
    std::fprintf(stderr, "tables of %s and %s share a number\n",
                 tables_[table].name, info.name);
    std::abort();
  }
  tables_[table] = info;
}

}  // namespace tileray
