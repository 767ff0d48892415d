#include "coordinator/output/peek.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "coordinator/output/checkpoint.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

struct SavedTiles {
  Spool spool;
  Look look;
  std::vector<JournalTile> tiles;
  std::string digest;  // Of the journal.
};

// Nothing if it has no pixels, or has just been published.
absl::StatusOr<std::optional<SavedTiles>> ReadTiles(const fs::path& path) {
  // A tile's pixels are written before its record, and never change after.
  absl::StatusOr<File> file = File::Open(
      fs::path(path).replace_extension(".spool"), O_RDONLY | O_NONBLOCK);
  const absl::StatusOr<std::string> bytes =
      file.ok() ? ReadPlainFile(path) : file.status();
  if (absl::IsNotFound(bytes.status())) return std::nullopt;
  if (!bytes.ok()) return bytes.status();
  const std::optional<Journal> journal = ParseJournal(*bytes);
  if (!journal) {
    return absl::FailedPreconditionError(
        absl::StrCat(path.string(), " is of a later release"));
  }
  const std::optional<RenderSettings> layout = Spool::LayoutOf(*file);
  if (!layout) return std::nullopt;
  Spool spool(*std::move(file), *layout);
  absl::StatusOr<std::vector<JournalTile>> tiles = spool.Sound(journal->tiles);
  if (!tiles.ok()) return tiles.status();
  if (tiles->empty()) return std::nullopt;
  const Look usual = {.region = {0, 0, layout->width, layout->height},
                      .file_gamma = GammaCurve::Srgb(),
                      .display_gamma = GammaCurve::Srgb()};
  return SavedTiles{std::move(spool), journal->look.value_or(usual),
                    *std::move(tiles), Digest(*bytes)};
}

absl::StatusOr<SavedTiles> ReadLatestTiles(const std::string& picture) {
  const std::string folder = Workspace::FolderFor(picture);
  std::vector<std::pair<fs::file_time_type, fs::path>> journals;
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) {
    return absl::NotFoundError(absl::StrCat("found no unfinished render of ",
                                            picture, ": cannot read ", folder,
                                            ": ", error.message()));
  }
  for (const fs::path& path : entries) {
    if (path.extension() != ".journal") continue;
    journals.emplace_back(fs::last_write_time(path, error), path);
  }
  std::ranges::sort(journals, std::greater());
  for (const auto& [time, path] : journals) {
    absl::StatusOr<std::optional<SavedTiles>> saved = ReadTiles(path);
    if (!saved.ok()) return saved.status();
    if (std::optional<SavedTiles>& found = *saved) return *std::move(found);
  }
  return absl::NotFoundError(
      absl::StrCat("the render of ", picture, " has saved no pixels yet"));
}

// With as much of the spool's depth and alpha as a file of `type` holds.
PictureDescription Describe(const SavedTiles& saved, FileType type) {
  RenderSettings settings = saved.spool.settings();
  if (settings.IsDepth()) {
    return {settings, PictureFormat::OfDepths(type), saved.look.region};
  }
  const PictureFormat wanted = {
      .type = type,
      .bits = settings.sample_type == SampleType::k16Bit ? 16 : 8,
      .alpha = settings.alpha != 0,
      .display_gamma = saved.look.display_gamma};
  settings.file_gamma = saved.look.file_gamma;
  if (wanted.TileSamples() != settings.sample_type) {
    settings.sample_type = SampleType::kFloat;
  }
  return {settings, wanted.Attainable(), saved.look.region,
          saved.look.working_gamma};
}

// From encoded levels with straight alpha to the tracer's floats.
std::string ToLight(std::string_view pixels, const SavedTiles& saved) {
  const RenderSettings& layout = saved.spool.settings();
  const bool is_wide = layout.sample_type == SampleType::k16Bit;
  std::vector<float> light(pixels.size() / (is_wide ? 2 : 1));
  const auto byte = [&](size_t at) { return static_cast<uint8_t>(pixels[at]); };
  const auto level = [&](size_t i) {
    return is_wide ? (byte(2 * i) * 256 + byte(2 * i + 1)) / 65535.0
                   : byte(i) / 255.0;
  };
  // The tracer takes the values of a scene with no gamma for sRGB.
  const GammaCurve curve =
      saved.look.working_gamma.kind == GammaCurve::Kind::kUnknown
          ? GammaCurve::Srgb()
          : saved.look.file_gamma;
  const size_t channels = layout.alpha != 0 ? 4 : 3;
  for (size_t at = 0; at < light.size(); at += channels) {
    const double alpha = channels == 4 ? level(at + 3) : 1;
    for (size_t i = 0; i < channels; ++i) {
      light[at + i] = static_cast<float>(
          i == 3 ? alpha : curve.Decode(level(at + i)) * alpha);
    }
  }
  return std::string(AsText(std::as_bytes(std::span(light))));
}

// Through a checkpoint of its own, so that the file appears whole, and holds
// nothing of tiles that are half written.
absl::Status Write(const SavedTiles& saved, const PictureDescription& picture,
                   const std::string& output, int threads) {
  Checkpoint::Resumed unused;
  const absl::StatusOr<std::unique_ptr<Checkpoint>> copy = Checkpoint::Open(
      output, Digest(saved.digest + ExtensionOf(picture.format.type)),
      {.tracer = ThisRelease()}, picture, unused);
  if (!copy.ok()) return copy.status();
  const RenderSettings& layout = saved.spool.settings();
  std::string pixels;
  for (const JournalTile& tile : saved.tiles) {
    pixels.resize(tile.area.Area() * layout.BytesPerPixel());
    absl::Status status = saved.spool.Read(tile.area, pixels);
    if (layout.sample_type != picture.settings.sample_type) {
      pixels = ToLight(pixels, saved);
    }
    if (status.ok()) status = (*copy)->AddTile(tile.area, pixels);
    if (!status.ok()) return status;
  }
  return (*copy)->Publish(picture, threads);
}

}  // namespace

absl::StatusOr<std::string> Peek(const PeekOptions& options, int threads) {
  std::error_code error;
  if (fs::equivalent(Workspace::FolderFor(options.picture),
                     Workspace::FolderFor(options.output), error)) {
    return absl::InvalidArgumentError(absl::StrCat(
        options.output, " is the render's own picture; choose another name"));
  }
  const absl::StatusOr<SavedTiles> saved = ReadLatestTiles(options.picture);
  if (!saved.ok()) return saved.status();
  const PictureDescription picture = Describe(*saved, options.type);
  absl::Status status = picture.format.CheckSize(picture.settings);
  if (picture.settings.IsDepth()) status.Update(CheckHoldsDepths(options.type));
  status.Update(CheckWritable(options.output));
  if (status.ok()) status = Write(*saved, picture, options.output, threads);
  if (!status.ok()) return status;
  uint64_t pixels = 0;
  for (const JournalTile& tile : saved->tiles) pixels += tile.area.Area();
  return absl::StrFormat("%s: %dx%d, %d%% of %s", options.output,
                         picture.settings.width, picture.settings.height,
                         100 * pixels / std::max(pixels, picture.region.Area()),
                         options.picture);
}

}  // namespace tileray
