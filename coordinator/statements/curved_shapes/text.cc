#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/scene/curved_shapes.h"
#include "coordinator/assets/font.h"
#include "coordinator/language/files/scene_files.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/asset_cache.h"
#include "coordinator/statements/curved_shapes/statements.h"
#include "coordinator/statements/extents.h"

namespace tileray {
namespace {

using enum Keyword;

struct Letter {
  std::shared_ptr<const Glyph> glyph;
  Vec2d pen;
};

// Text is a prism, and so lies in x and z until it is placed.
class TextDraft final : public ShapeDraft {
 public:
  TextDraft(std::vector<Letter> letters, double depth, bool walls_face_out)
      : letters_(std::move(letters)),
        walls_face_out_(walls_face_out),
        prism_{.bottom = Min(depth, 0.0),
               .top = Max(depth, 0.0),
               .bottom_facing = static_cast<int16_t>(depth < 0 ? 1 : -1),
               .top_facing = static_cast<int16_t>(depth < 0 ? -1 : 1),
               .only_caps = static_cast<uint16_t>(depth < 0)} {}

  ShapeRef Emit(SceneBuilder& builder) const override {
    std::vector<Figure> figures;
    for (const Letter& letter : letters_) {
      if (letter.glyph->curves.empty()) continue;
      figures.push_back({letter.pen, builder.Once(letter.glyph, [&] {
                           return AddOutline(builder, *letter.glyph);
                         })});
    }
    if (figures.empty()) return {};
    Prism record = prism_;
    record.figures = builder.InternAll<Figure>(figures);
    return builder.Intern(record);
  }
  Bounds Extent(const Affine& to_world) const override {
    if (letters_.empty()) return Bounds::Everything();
    Bounds box;
    for (const Letter& letter : letters_) {
      box.Add(prism_.Sweep(letter.glyph->box, letter.pen));
    }
    box.low.y -= 1e-6;
    box.high.y += 1e-6;
    return InFloats(box).Mapped(to_world);
  }
  bool GrowsAtEveryTransform() const override { return true; }
  bool ObeysBounds() const override { return true; }

 private:
  Id<Outline> AddOutline(SceneBuilder& builder, const Glyph& glyph) const {
    std::vector<Curve> curves = glyph.curves;
    if (walls_face_out_) {
      std::ranges::reverse(curves);
      for (Curve& curve : curves) curve = curve.Part(1, 0);
    }
    return builder.Add(Outline{builder.AddAll<Curve>(curves)});
  }

  std::vector<Letter> letters_;
  bool walls_face_out_;
  Prism prism_;
};

std::string ParseFontName(Parser& parser) {
  if (!parser.Accept(kInternal)) {
    parser.Expect(kTtf);
    return parser.ParseFileName();
  }
  switch (parser.ParseInt()) {
    case 1:
      return "timrom.ttf";
    case 2:
      return "cyrvetic.ttf";
    case 3:
      return "crystal.ttf";
    default:
      return "povlogo.ttf";
  }
}

// By path.
absl::StatusOr<std::vector<Letter>> LayOut(Font& font, std::u32string_view text,
                                           bool unicode, const Vec3d& spacing) {
  std::vector<Letter> letters;
  Vec2d pen = {0, 0};
  uint32_t previous = 0;
  for (const char32_t character : text) {
    const uint32_t index = font.GlyphIndex(character, unicode);
    absl::StatusOr<std::shared_ptr<const Glyph>> glyph = font.GlyphAt(index);
    if (!glyph.ok()) return glyph.status();
    pen.x += letters.empty() ? -(*glyph)->left_bearing
                             : font.Kerning(previous, index);
    letters.push_back({*glyph, pen});
    pen = {pen.x + (*glyph)->advance + spacing.x, pen.y + spacing.y};
    previous = index;
  }
  return letters;
}

}  // namespace

ParsedShape ParseTextShape(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  const std::optional<std::string> path =
      parser.FindFile(ParseFontName(parser), {".ttf", ".ttc"}, "font");
  parser.AcceptComma();
  const std::u32string text = parser.ParseString();
  parser.AcceptComma();
  const double depth = parser.ParseFloat();
  parser.AcceptComma();
  const Vec3d spacing = parser.ParseVector3();
  if (parser.failed()) return {};

  const auto refuse = [&](const absl::Status& status) {
    parser.FailAt(place, absl::StrCat("cannot read the font ", *path, ": ",
                                      status.message()));
    return ParsedShape();
  };
  std::shared_ptr<Font>& font = context.assets.fonts[*path];
  if (font == nullptr) {
    absl::StatusOr<std::string> contents = parser.files().Read(*path);
    if (!contents.ok()) return refuse(contents.status());
    absl::StatusOr<std::unique_ptr<Font>> read =
        Font::Read(*std::move(contents));
    if (!read.ok()) return refuse(read.status());
    font = *std::move(read);
  }
  absl::StatusOr<std::vector<Letter>> letters =
      LayOut(*font, text, parser.charset() == kUtf8, spacing);
  if (!letters.ok()) return refuse(letters.status());

  constexpr Affine kUpright = {.y = {0, 0, 1}, .z = {0, 1, 0}};
  // POV-Ray tilts all text by this much.
  return {std::make_shared<TextDraft>(*std::move(letters), depth,
                                      parser.ForPovray38()),
          Transform{kUpright, kUpright}.Then(
              Transform::Rotation({0.001, 0.001, 0.001}))};
}

}  // namespace tileray
