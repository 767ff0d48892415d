// How finished pixels become a file.

#ifndef COORDINATOR_OPTIONS_PICTURE_FORMAT_H_
#define COORDINATOR_OPTIONS_PICTURE_FORMAT_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "common/math/gamma.h"
#include "common/scene/render_settings.h"

namespace tileray {

enum class FileType { kPng, kPpm, kTga, kPackedTga, kBmp, kJpeg, kExr, kHdr };

enum class Dither {
  kBayer2,
  kBayer3,
  kBayer4,
  kDiffusion1D,
  kDiffusion2D,
  kFloydSteinberg,
  // Those of POV-Ray 3.8.
  kBlueNoise,
  kCrossedBlueNoise,  // Red and blue take the opposite thresholds to green.
  kAtkinson,
  kBurkes,
  kJarvisJudiceNinke,
  kTwoRowSierra,
  kSierra,
  kStucki,
};

// The distances that the lowest and the highest level of a PNG file stand for.
struct DepthRange {
  float near = 0;
  float far = 0;
};

struct PictureFormat {
  static PictureFormat OfDepths(FileType type) {
    return {.type = type, .bits = 16, .grey = true};
  }

  FileType type = FileType::kPng;
  int bits = 8;  // For each channel.
  bool alpha = false;
  bool grey = false;
  bool dithered = false;
  Dither dither = Dither::kFloydSteinberg;
  int jpeg_quality = 85;
  bool as_text = false;  // For PPM.
  // Allows fewer bits and grey PNG of any depth, and picks levels by their
  // light.
  bool for_povray_38 = false;
  // What the colours of a scene with no gamma of its own are taken to mean.
  GammaCurve display_gamma = GammaCurve::Srgb();
  // For a file of depths. If there is none, its own depths give it.
  std::optional<DepthRange> depth_range;

  bool HoldsLight() const {
    return type == FileType::kExr || type == FileType::kHdr;
  }
  // The same, less whatever the file type cannot hold.
  PictureFormat Attainable() const;
  // What the tracer must give for it.
  SampleType TileSamples() const;
  absl::Status CheckSize(const RenderSettings& settings) const;
};

absl::Status CheckHoldsDepths(std::optional<FileType> type);

// With its dot.
const char* ExtensionOf(FileType type);
// These two ignore case. The letters are those of the switch +F.
std::optional<FileType> FileTypeOfExtension(const std::string& extension);
std::optional<FileType> FileTypeOfLetter(char letter);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_PICTURE_FORMAT_H_
