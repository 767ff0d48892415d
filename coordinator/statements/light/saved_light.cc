#include "coordinator/statements/light/saved_light.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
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

// A photon map's records have not changed since version 1.
uint32_t VersionOf(SavedLight kind) {
  return kind == SavedLight::kRadiosity ? 2 : 1;
}

// Version 1 has no walls, and only the samples that the camera sees.
constexpr size_t kVersion1SampleBytes = offsetof(IrradianceSample, walls);

struct Header {
  std::array<char, 16> magic = {};
  uint32_t version = 0;
  SavedLight kind = SavedLight::kRadiosity;
  uint64_t size = 0;
  uint64_t checksum = 0;
};
static_assert(sizeof(Header) == 40 && sizeof(IrradianceSample) == 128 &&
                  kVersion1SampleBytes == 88 && sizeof(PhotonCluster) == 64,
              "Saved files have these layouts");

// The file has the first `stored` bytes of each record, and the rest are zero.
template <typename Record>
bool ReadRecords(std::istream& file, const Header& header, size_t stored,
                 Scene& scene) {
  const std::streamoff size = file.seekg(0, std::ios::end).tellg();
  if (size - sizeof(Header) != header.size || header.size % stored != 0) {
    return false;
  }
  const size_t count = header.size / stored;
  std::byte* bytes =
      scene.table(Record::kTable).Extend(count * sizeof(Record)).data();
  file.seekg(sizeof(Header))
      .read(reinterpret_cast<char*>(bytes),
            static_cast<std::streamsize>(header.size));
  if (!file || XXH64(bytes, header.size, 0) != header.checksum) return false;
  for (size_t i = count; i-- > 0;) {
    std::byte* record = bytes + i * sizeof(Record);
    std::memmove(record, bytes + i * stored, stored);
    std::memset(record + stored, 0, sizeof(Record) - stored);
  }
  return std::ranges::all_of(scene.All<Record>(), &Record::IsSound);
}

bool ReadRecords(std::istream& file, const Header& header, Scene& scene) {
  if (header.kind == SavedLight::kPhotons) {
    return ReadRecords<PhotonCluster>(file, header, sizeof(PhotonCluster),
                                      scene);
  }
  return ReadRecords<IrradianceSample>(
      file, header,
      header.version == 1 ? kVersion1SampleBytes : sizeof(IrradianceSample),
      scene);
}

}  // namespace

std::string SavedLightHeader(SavedLight kind, std::string_view records) {
  const Header header = {kMagic, VersionOf(kind), kind, records.size(),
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
  if (header.version > VersionOf(header.kind)) {
    return refuse("a newer tileray wrote it");
  }
  if (file && header.kind != kind) {
    return refuse(is_map ? "it is a radiosity cache" : "it is a photon map");
  }
  if (!file || !ReadRecords(file, header, scene)) {
    return refuse("it is cut short or damaged");
  }
  return absl::OkStatus();
}

}  // namespace tileray
