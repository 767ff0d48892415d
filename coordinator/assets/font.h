// The outlines and spacing of a font's characters.

#ifndef COORDINATOR_ASSETS_FONT_H_
#define COORDINATOR_ASSETS_FONT_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/math/bounds.h"
#include "common/scene/curved_shapes.h"

namespace tileray {

// In ems, from the pen's place on the baseline.
struct Glyph {
  std::vector<Curve> curves;
  Bounds box;  // Of its control points, laid out as by Curve::Box.
  double left_bearing = 0;
  double advance = 0;
};

class Font {
 public:
  // The first font of a TrueType or OpenType file or collection.
  static absl::StatusOr<std::unique_ptr<Font>> Read(std::string contents);
  virtual ~Font() = default;

  // 0 for a character that the font lacks. Unless `unicode`, its Macintosh
  // encoding comes first.
  virtual uint32_t GlyphIndex(char32_t character, bool unicode) = 0;
  // Each is read once.
  virtual absl::StatusOr<std::shared_ptr<const Glyph>> GlyphAt(
      uint32_t index) = 0;
  virtual double Kerning(uint32_t left, uint32_t right) = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_ASSETS_FONT_H_
