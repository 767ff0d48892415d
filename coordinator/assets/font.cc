#include "coordinator/assets/font.h"

#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <freetype/tttables.h>
#include <freetype/tttags.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

// POV-Ray ignores the length of the table of outlines, and one of its own fonts
// states too little. This lets the table run to the end of the file.
void LengthenGlyphTable(std::string& file) {
  constexpr size_t kHeaderSize = 12;
  constexpr size_t kEntrySize = 16;
  const auto number_at = [&](size_t offset, int bytes) {
    size_t number = 0;
    for (int i = 0; i < bytes; ++i) {
      number = number << 8 | static_cast<uint8_t>(file[offset + i]);
    }
    return number;
  };
  if (file.size() < kHeaderSize || file.starts_with("ttcf")) return;
  const size_t end =
      std::min(kHeaderSize + number_at(4, 2) * kEntrySize, file.size());
  for (size_t at = kHeaderSize; at + kEntrySize <= end; at += kEntrySize) {
    const size_t start = number_at(at + 8, 4);
    if (file.compare(at, 4, "glyf") != 0 || start > file.size()) continue;
    const size_t length = std::max(file.size() - start, number_at(at + 12, 4));
    for (int i = 0; i < 4; ++i) {
      file[at + 12 + i] = static_cast<char>(length >> (24 - 8 * i));
    }
  }
}

// Turns FreeType's outlines into curves.
class Pen {
 public:
  // Points are moved right by `shift` and then multiplied by `scale`.
  static bool Draw(FT_Outline& outline, double shift, double scale,
                   std::vector<Curve>& curves) {
    using Point = const FT_Vector*;
    const FT_Outline_Funcs strokes = {
        .move_to = [](Point to, void* pen) { return Of(pen).MoveTo(to); },
        .line_to = [](Point to, void* pen) { return Of(pen).LineTo(to); },
        .conic_to = [](Point a, Point to,
                       void* pen) { return Of(pen).ConicTo(a, to); },
        .cubic_to = [](Point a, Point b, Point to,
                       void* pen) { return Of(pen).CubicTo(a, b, to); },
        // Doubling keeps the implied midpoints exact.
        .shift = 1};
    Pen pen(shift, scale, curves);
    return FT_Outline_Decompose(&outline, &strokes, &pen) == 0;
  }

 private:
  Pen(double shift, double scale, std::vector<Curve>& curves)
      : shift_(shift), scale_(scale), curves_(curves) {}
  static Pen& Of(void* pen) { return *static_cast<Pen*>(pen); }

  Vec2d Place(const FT_Vector* point) const {
    return {(0.5 * point->x + shift_) * scale_, 0.5 * point->y * scale_};
  }
  int Add(const Curve& curve) {
    const Vec2d end = {curve.x.end, curve.y.end};
    if (end != at_ || curve.Degree() > 1) curves_.push_back(curve);
    at_ = end;
    return 0;
  }
  int MoveTo(const FT_Vector* to) {
    at_ = Place(to);
    return 0;
  }
  int LineTo(const FT_Vector* to) {
    const Vec2d end = Place(to);
    return Add({{at_.x, end.x}, {at_.y, end.y}});
  }
  int ConicTo(const FT_Vector* control, const FT_Vector* to) {
    const Vec2d middle = Place(control);
    const Vec2d end = Place(to);
    return Add({{at_.x, end.x, at_.x - 2 * middle.x + end.x},
                {at_.y, end.y, at_.y - 2 * middle.y + end.y}});
  }
  int CubicTo(const FT_Vector* first, const FT_Vector* second,
              const FT_Vector* to) {
    const Vec2d a = Place(first);
    const Vec2d b = Place(second);
    const Vec2d end = Place(to);
    return Add({Cubic::Bezier(at_.x, a.x, b.x, end.x),
                Cubic::Bezier(at_.y, a.y, b.y, end.y)});
  }

  double shift_, scale_;
  std::vector<Curve>& curves_;
  Vec2d at_ = {0, 0};
};

class FreeTypeFont final : public Font {
 public:
  explicit FreeTypeFont(std::string file) : file_(std::move(file)) {
    LengthenGlyphTable(file_);
    if (FT_Init_FreeType(&library_) != 0) return;
    FT_New_Memory_Face(library_, reinterpret_cast<const FT_Byte*>(file_.data()),
                       static_cast<FT_Long>(file_.size()), 0, &face_);
  }
  FreeTypeFont(const FreeTypeFont&) = delete;
  FreeTypeFont& operator=(const FreeTypeFont&) = delete;
  ~FreeTypeFont() override { FT_Done_FreeType(library_); }

  bool HasOutlines() const {
    return face_ != nullptr && FT_IS_SCALABLE(face_) && face_->units_per_EM > 0;
  }

  uint32_t GlyphIndex(char32_t character, bool unicode) override {
    constexpr char32_t kSymbolPage = 0xF000;
    // Platform 0 is Unicode, 1 Macintosh and 3 Windows.
    for (const int platform :
         unicode ? std::array{0, 3, 1} : std::array{1, 3, 0}) {
      for (FT_CharMap map : std::span(face_->charmaps, face_->num_charmaps)) {
        if (map->platform_id != platform || FT_Set_Charmap(face_, map) != 0) {
          continue;
        }
        uint32_t index = FT_Get_Char_Index(face_, character);
        if (index == 0 && map->encoding == FT_ENCODING_MS_SYMBOL) {
          index = FT_Get_Char_Index(face_, kSymbolPage + character);
        }
        if (index != 0) return index;
      }
    }
    return 0;
  }

  absl::StatusOr<std::shared_ptr<const Glyph>> GlyphAt(
      uint32_t index) override {
    std::shared_ptr<const Glyph>& known = glyphs_[index];
    if (known != nullptr) return known;
    const auto damaged = [&] {
      return absl::DataLossError(absl::StrCat("glyph ", index, " is damaged"));
    };
    if (FT_Load_Glyph(face_, index, FT_LOAD_NO_SCALE) != 0) return damaged();
    FT_BBox box;
    FT_Outline_Get_CBox(&face_->glyph->outline, &box);
    // FreeType puts the left side that the glyph's header states at its
    // bearing. Where the outline reaches farther, POV-Ray puts that there.
    const double bearing = LeftBearing(index, box.xMin);
    const double shift = std::max(bearing - box.xMin, 0.0);
    const double scale = 1.0 / face_->units_per_EM;
    Glyph glyph = {.box = {Vec3d{bearing, 0, 1.0 * box.yMin} * scale,
                           Vec3d{box.xMax + shift, 0, 1.0 * box.yMax} * scale},
                   .left_bearing = bearing * scale,
                   .advance = face_->glyph->metrics.horiAdvance * scale};
    if (!Pen::Draw(face_->glyph->outline, shift, scale, glyph.curves)) {
      return damaged();
    }
    return known = std::make_shared<Glyph>(std::move(glyph));
  }

  double Kerning(uint32_t left, uint32_t right) override {
    FT_Vector kerning = {0, 0};
    FT_Get_Kerning(face_, left, right, FT_KERNING_UNSCALED, &kerning);
    return static_cast<double>(kerning.x) / face_->units_per_EM;
  }

 private:
  // As the font states it; FreeType tells only what it measures.
  double LeftBearing(uint32_t index, FT_Pos measured) const {
    const auto* header = static_cast<const TT_HoriHeader*>(
        FT_Get_Sfnt_Table(face_, FT_SFNT_HHEA));
    if (header == nullptr) return measured;
    const FT_Long pairs = header->number_Of_HMetrics;
    const FT_Long offset = index < pairs ? 4 * index + 2 : 2 * (pairs + index);
    FT_Byte bytes[2];
    FT_ULong size = sizeof(bytes);
    if (FT_Load_Sfnt_Table(face_, TTAG_hmtx, offset, bytes, &size) != 0) {
      return measured;
    }
    return static_cast<int16_t>(bytes[0] << 8 | bytes[1]);
  }

  std::string file_;
  FT_Library library_ = nullptr;
  FT_Face face_ = nullptr;
  std::map<uint32_t, std::shared_ptr<const Glyph>> glyphs_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Font>> Font::Read(std::string contents) {
  auto font = std::make_unique<FreeTypeFont>(std::move(contents));
  if (!font->HasOutlines()) {
    return absl::InvalidArgumentError("it is damaged, or no TrueType font");
  }
  return font;
}

}  // namespace tileray
