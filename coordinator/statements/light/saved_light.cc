#include "coordinator/statements/light/saved_light.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <span>
#include <sstream>

#include "absl/strings/str_cat.h"
#include "common/scene/indirect.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tileray {
namespace {

constexpr std::array<char, 16> kMagic = {"tileray light\r\n"};
constexpr uint32_t kVersion = 1;

struct Header {
  std::array<char, 16> magic = {};
  uint32_t version = 0;
  SavedLight kind = SavedLight::kRadiosity;
  uint64_t size = 0;
  uint64_t checksum = 0;
};
static_assert(sizeof(Header) == 40 && sizeof(IrradianceSample) == 88 &&
                  sizeof(PhotonCluster) == 64,
              "Saved files have these layouts");

template <typename Record>
bool ReadRecords(std::istream& file, const Header& header, Scene& scene) {
  const std::streamoff size = file.seekg(0, std::ios::end).tellg();
  if (size - sizeof(Header) != header.size ||
      header.size % sizeof(Record) != 0) {
    return false;
  }
  const std::span<std::byte> bytes =
      scene.table(Record::kTable).Extend(header.size);
  file.seekg(sizeof(Header))
      .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  return file.good() &&
         XXH64(bytes.data(), bytes.size(), 0) == header.checksum &&
         std::ranges::all_of(scene.All<Record>(), &Record::IsSound);
}

}  // namespace

std::string SavedLightHeader(SavedLight kind, std::string_view records) {
  const Header header = {kMagic, kVersion, kind, records.size(),
                         XXH64(records.data(), records.size(), 0)};
  return {reinterpret_cast<const char*>(&header), sizeof(header)};
}

absl::Status LoadLight(SceneFiles& files, const std::string& path,
                       SavedLight kind, Scene& scene) {
  const bool is_map = kind == SavedLight::kPhotons;
  const auto refuse = [&](absl::string_view why) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot load the ", is_map ? "photon map" : "radiosity cache", " '",
        path, "': ", why));
  };
  absl::StatusOr<std::string> contents = files.Read(path);
  if (!contents.ok()) return refuse(contents.status().message());
  std::istringstream file(*std::move(contents));
  Header header;
  file.read(reinterpret_cast<char*>(&header), sizeof(header));
  if (header.magic != kMagic) {
    return refuse(
        "tileray did not write it. POV-Ray's files have another format: "
        "save it again with tileray");
  }
  if (header.version > kVersion) return refuse("a newer tileray wrote it");
  if (file && header.kind != kind) {
    return refuse(is_map ? "it is a radiosity cache" : "it is a photon map");
  }
  if (!file || !(is_map ? ReadRecords<PhotonCluster>(file, header, scene)
                        : ReadRecords<IrradianceSample>(file, header, scene))) {
    return refuse("it is cut short or damaged");
  }
  return absl::OkStatus();
}

}  // namespace tileray
