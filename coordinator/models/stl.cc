#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "coordinator/models/formats.h"
#include "coordinator/models/model_builder.h"
#include "coordinator/models/words.h"

namespace tileray {
namespace {

constexpr size_t kTitleBytes = 80;
constexpr size_t kHeaderBytes = kTitleBytes + 4;
// A normal, three corners, and two bytes for the writer's own use.
constexpr size_t kFacetBytes = 50;

template <typename T>
T Load(std::string_view bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

// Two customs put five bits of each channel in a facet's spare bytes. Magics
// has the whole part's colour after COLOR= in the title, red in the low bits,
// and sets the top bit where the part's colour holds. VisCAM has blue in the
// low bits, and sets the top bit where there is a colour.
class FacetColors {
 public:
  explicit FacetColors(std::string_view title) {
    const size_t at = title.find("COLOR=");
    if (at == std::string_view::npos || at + 10 > title.size()) return;
    whole_ = Convert<float>(Load<Vec3<uint8_t>>(title, at + 6)) / 255;
  }

  std::optional<Rgb> operator()(uint16_t bits) const {
    const bool top = (bits & 0x8000) != 0;
    // Writers that know only of the title leave the spare bytes zero.
    if (top == whole_.has_value() || bits == 0) return whole_;
    const Vec3<int> fields = {bits & 31, bits >> 5 & 31, bits >> 10 & 31};
    const Rgb color = Convert<float>(fields) / 31;
    return whole_ ? color : Rgb{color.z, color.y, color.x};
  }

 private:
  std::optional<Rgb> whole_;
};

absl::StatusOr<Model> ReadBinary(std::string_view contents, size_t count) {
  const FacetColors color_of(contents.substr(0, kTitleBytes));
  ModelBuilder builder;
  builder.model().faces.reserve(count);
  builder.model().vertices.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    const size_t start = kHeaderBytes + i * kFacetBytes;
    const auto points = Load<std::array<Vec3f, 3>>(contents, start + 12);
    const std::optional<Rgb> color =
        color_of(Load<uint16_t>(contents, start + 48));
    const uint32_t paint = color ? builder.AddPaint({*color}) : kNoIndex;
    std::array<ModelBuilder::Corner, 3> corners;
    for (int k = 0; k < 3; ++k) {
      corners[k] = {.vertex = builder.AddVertex(points[k]), .paint = paint};
    }
    builder.AddTriangle(corners[0], corners[1], corners[2]);
  }
  return std::move(builder).Finish();
}

bool Is(std::string_view word, const char* keyword) {
  return absl::EqualsIgnoreCase({word.data(), word.size()}, keyword);
}

// After `facet`. Its normal says nothing that the corners do not.
absl::Status ReadFacet(Words& words, std::vector<ModelBuilder::Corner>& corners,
                       ModelBuilder& builder) {
  constexpr int kWordsOfNormal = 4;
  for (int passed = 0; !Is(words.Next(), "outer"); ++passed) {
    if (passed == kWordsOfNormal) return words.Expected("'outer loop'");
  }
  if (!Is(words.Next(), "loop")) return words.Expected("'loop'");
  corners.clear();
  std::string_view word;
  while (Is(word = words.Next(), "vertex")) {
    Vec3f point = {};
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<float> number = ToNumber<float>(words.Next());
      if (!number) return words.Expected("a number");
      point[axis] = *number;
    }
    corners.push_back({builder.AddVertex(point)});
  }
  if (corners.size() < 3) return words.Expected("'vertex'");
  if (!Is(word, "endloop")) return words.Expected("'endloop'");
  if (!Is(words.Next(), "endfacet")) return words.Expected("'endfacet'");
  builder.AddPolygon(corners);
  return absl::OkStatus();
}

absl::StatusOr<Model> ReadText(std::string_view contents) {
  Words words(contents);
  ModelBuilder builder;
  std::vector<ModelBuilder::Corner> corners;
  for (std::string_view word; !(word = words.Next()).empty();) {
    if (!Is(word, "solid")) return words.Expected("'solid'");
    words.RestOfLine();
    while (Is(word = words.Next(), "facet")) {
      const absl::Status facet = ReadFacet(words, corners, builder);
      if (!facet.ok()) return facet;
    }
    if (!Is(word, "endsolid") && !Is(word, "end")) {
      return words.Expected("'facet' or 'endsolid'");
    }
    words.RestOfLine();
  }
  return std::move(builder).Finish();
}

}  // namespace

absl::StatusOr<Model> ReadStl(std::string_view contents) {
  // Binary files may begin with "solid" too, but only they hold a NUL so early.
  if (contents.substr(0, kHeaderBytes + kFacetBytes).find('\0') ==
      std::string_view::npos) {
    return ReadText(contents);
  }
  if (contents.size() < kHeaderBytes) {
    return absl::InvalidArgumentError("it ends within its header");
  }
  const size_t stated = Load<uint32_t>(contents, kTitleBytes);
  const std::string_view facets = contents.substr(kHeaderBytes);
  const size_t held = facets.size() / kFacetBytes;
  // Some writers never go back to fill in the count, and some pad the file.
  if (stated == 0 && facets.size() % kFacetBytes == 0) {
    return ReadBinary(contents, held);
  }
  if (stated == held ||
      (stated < held && facets.find_first_not_of('\0', stated * kFacetBytes) ==
                            std::string_view::npos)) {
    return ReadBinary(contents, stated);
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "its header promises ", stated, " triangles, but it holds ", held));
}

}  // namespace tileray
