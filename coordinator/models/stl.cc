#include <algorithm>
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

void AddFacets(std::string_view facets, const FacetColors& color_of,
               ModelBuilder& builder) {
  for (size_t start = 0; start < facets.size(); start += kFacetBytes) {
    const std::optional<Rgb> color =
        color_of(Load<uint16_t>(facets, start + 48));
    const uint32_t paint = color ? builder.AddPaint({*color}) : kNoIndex;
    const uint32_t a = builder.AddVertex(Load<Vec3f>(facets, start + 12));
    const uint32_t b = builder.AddVertex(Load<Vec3f>(facets, start + 24));
    const uint32_t c = builder.AddVertex(Load<Vec3f>(facets, start + 36));
    builder.AddTriangle({.vertex = a, .paint = paint},
                        {.vertex = b, .paint = paint},
                        {.vertex = c, .paint = paint});
  }
}

bool IsOnlyPadding(std::FILE& file) {
  int byte = 0;
  while (byte == 0) byte = std::fgetc(&file);
  return byte == EOF;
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

}  // namespace

absl::StatusOr<Model> ReadTextStl(std::string_view contents) {
  Words words(contents);
  ModelBuilder builder;
  std::vector<ModelBuilder::Corner> corners;
  for (std::string_view word; !(word = words.Next()).empty();) {
    if (!Is(word, "solid")) return words.Expected("'solid'");
    words.RestOfLine();
    while (Is(word = words.Next(), "facet")) {
      absl::Status facet = ReadFacet(words, corners, builder);
      if (!facet.ok()) return facet;
    }
    if (!Is(word, "endsolid") && !Is(word, "end")) {
      return words.Expected("'facet' or 'endsolid'");
    }
    words.RestOfLine();
  }
  return std::move(builder).Finish();
}

absl::StatusOr<Model> ReadBinaryStl(std::FILE& file, uint64_t size) {
  std::string bytes;
  const auto read = [&](size_t count) {
    bytes.resize(count);
    return std::fread(bytes.data(), 1, count, &file) == count;
  };
  if (size < kHeaderBytes || !read(kHeaderBytes)) {
    return absl::InvalidArgumentError("it ends within its header");
  }
  const FacetColors color_of(std::string_view(bytes).substr(0, kTitleBytes));
  const uint64_t held = (size - kHeaderBytes) / kFacetBytes;
  uint64_t count = Load<uint32_t>(bytes, kTitleBytes);
  // Some writers never go back to fill in the count.
  if (count == 0 && size == kHeaderBytes + held * kFacetBytes) count = held;
  absl::Status miscounted = absl::InvalidArgumentError(absl::StrCat(
      "its header promises ", count, " triangles, but it holds ", held));
  if (count > held) return miscounted;
  if (count > kMaxMeshEntries) return TooManyTriangles();

  ModelBuilder builder;
  builder.model().faces.reserve(count);
  builder.model().vertices.reserve(count);
  constexpr uint64_t kFacetsAtOnce = 2048;
  for (uint64_t done = 0; done < count; done += kFacetsAtOnce) {
    if (!read(std::min(kFacetsAtOnce, count - done) * kFacetBytes)) {
      return absl::InvalidArgumentError("it ends early");
    }
    AddFacets(bytes, color_of, builder);
  }
  if (count < held && !IsOnlyPadding(file)) return miscounted;
  return std::move(builder).Finish();
}

}  // namespace tileray
