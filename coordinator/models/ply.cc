#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/models/formats.h"
#include "coordinator/models/model_builder.h"
#include "coordinator/models/ply_header.h"
#include "coordinator/models/words.h"

namespace tileray {
namespace {

using Corner = ModelBuilder::Corner;
using Element = PlyHeader::Element;
using Encoding = PlyHeader::Encoding;
using Type = PlyHeader::Type;

// The numbers after the header, in any encoding.
class PlyNumbers {
 public:
  // `words` is just after `end_header`.
  PlyNumbers(const Words& words, Encoding encoding, bool lines_end_in_crlf)
      : words_(words), encoding_(encoding) {
    words_.RestOfLine();
    bytes_ = words_.unread();
    const bool is_crlf = lines_end_in_crlf && bytes_.starts_with("\r\n");
    bytes_.remove_prefix(std::min<size_t>(is_crlf ? 2 : 1, bytes_.size()));
  }

  std::optional<double> Next(Type type) {
    if (encoding_ == Encoding::kText) return ToNumber<double>(words_.Next());
    if (bytes_.size() < type.bytes) return std::nullopt;
    uint64_t bits = 0;
    for (int i = 0; i < type.bytes; ++i) {
      const int at = encoding_ == Encoding::kBigEndian ? i : type.bytes - 1 - i;
      bits = bits << 8 | static_cast<uint8_t>(bytes_[at]);
    }
    bytes_.remove_prefix(type.bytes);
    if (type.kind == Type::kUnsigned) return static_cast<double>(bits);
    if (type.kind == Type::kSigned) {
      const int spare = 64 - 8 * type.bytes;
      return static_cast<double>(static_cast<int64_t>(bits << spare) >> spare);
    }
    return type.bytes == 8 ? std::bit_cast<double>(bits)
                           : std::bit_cast<float>(static_cast<uint32_t>(bits));
  }

  // Why Next() gave nothing.
  absl::Status Missing(const std::string& row) const {
    return encoding_ == Encoding::kText
               ? words_.Expected(absl::StrCat("a number of ", row))
               : absl::InvalidArgumentError(absl::StrCat("it ends in ", row));
  }

  bool AtEnd() {
    if (encoding_ == Encoding::kText) return !ToNumber<double>(words_.Next());
    return bytes_.find_first_not_of({"\0\r\n ", 4}) == std::string_view::npos;
  }

 private:
  Words words_;
  std::string_view bytes_;
  Encoding encoding_;
};

// One row of an element after another, with its properties found by name.
class Row {
 public:
  using Names = std::initializer_list<std::string_view>;
  using Values = std::vector<double>;

  explicit Row(const Element& element)
      : element_(element), values_(element.properties.size()) {
    color_ = {Scalar({"red", "diffuse_red", "r"}),
              Scalar({"green", "diffuse_green", "g"}),
              Scalar({"blue", "diffuse_blue", "b"})};
    if (!AllThere(color_)) return;
    const Type type = element.properties[color_.x - values_.data()].type;
    full_color_ = type.kind == Type::kReal ? 1 : type.bytes == 2 ? 65535 : 255;
  }

  // Null if there is none. What they point to changes with each Read().
  const Values* Scalar(Names names) const { return Find(names, false); }
  const Values* List(Names names) const { return Find(names, true); }
  static bool AllThere(const Vec3<const Values*>& three) {
    return three.x != nullptr && three.y != nullptr && three.z != nullptr;
  }
  static Vec3f Vector(const Vec3<const Values*>& three) {
    return Convert<float>(
        Vec3d{three.x->front(), three.y->front(), three.z->front()});
  }

  std::optional<Rgb> Color() const {
    if (!AllThere(color_)) return std::nullopt;
    return Vector(color_) / full_color_;
  }

  absl::Status Read(PlyNumbers& numbers) {
    ++number_;
    for (size_t i = 0; i < values_.size(); ++i) {
      const PlyHeader::Property& property = element_.properties[i];
      const std::optional<double> length =
          property.length ? numbers.Next(*property.length) : 1;
      if (!length) return numbers.Missing(Name());
      values_[i].clear();
      while (static_cast<double>(values_[i].size()) < *length) {
        const std::optional<double> value = numbers.Next(property.type);
        if (!value) return numbers.Missing(Name());
        values_[i].push_back(*value);
      }
    }
    return absl::OkStatus();
  }

  std::string Name() const {
    return absl::StrCat(std::string(element_.name), " ", number_, " of ",
                        element_.count);
  }

 private:
  const Values* Find(Names names, bool is_list) const {
    for (size_t i = 0; i < values_.size(); ++i) {
      const PlyHeader::Property& property = element_.properties[i];
      if (property.length.has_value() == is_list &&
          std::ranges::count(names, property.name) > 0) {
        return &values_[i];
      }
    }
    return nullptr;
  }

  const Element& element_;
  std::vector<Values> values_;
  Vec3<const Values*> color_ = {};
  float full_color_ = 1;
  uint32_t number_ = 0;
};

class PlyReader {
 public:
  PlyReader(const PlyNumbers& numbers, const std::vector<std::string>& images)
      : numbers_(numbers) {
    for (const std::string& name : images) {
      const auto image = static_cast<uint32_t>(image_paints_.size());
      image_paints_.push_back(builder_.AddPaint({.image = image}));
      builder_.model().images.push_back({name});
    }
  }

  absl::StatusOr<Model> ReadAll(const std::vector<Element>& elements) && {
    for (const Element& element : elements) {
      if (element.count == 0 || element.properties.empty()) continue;
      absl::Status status =
          element.name == "vertex" ? ReadVertices(element) : ReadFaces(element);
      if (!status.ok()) return status;
    }
    if (!numbers_.AtEnd()) {
      return absl::InvalidArgumentError("it holds more than its header says");
    }
    return std::move(builder_).Finish();
  }

 private:
  absl::Status ReadVertices(const Element& element) {
    Row row(element);
    const Vec3<const Row::Values*> point = {
        row.Scalar({"x"}), row.Scalar({"y"}), row.Scalar({"z"})};
    const Vec3<const Row::Values*> normal = {
        row.Scalar({"nx"}), row.Scalar({"ny"}), row.Scalar({"nz"})};
    const Row::Values* u = row.Scalar({"s", "u", "texture_u", "texture_s"});
    const Row::Values* v = row.Scalar({"t", "v", "texture_v", "texture_t"});
    if (!Row::AllThere(point)) {
      return absl::InvalidArgumentError("its vertices have no x, y and z");
    }
    for (uint32_t i = 0; i < element.count; ++i) {
      if (absl::Status read = row.Read(numbers_); !read.ok()) return read;
      Corner corner = {builder_.AddVertex(Row::Vector(point))};
      if (Row::AllThere(normal)) {
        corner.normal = builder_.AddNormal(Row::Vector(normal));
      }
      if (u != nullptr && v != nullptr) corner.uv = Uv(u->front(), v->front());
      if (const auto color = row.Color()) {
        corner.paint = builder_.AddPaint({*color});
      }
      vertices_.push_back(corner);
    }
    return absl::OkStatus();
  }

  // Passes over an element that is not one of faces.
  absl::Status ReadFaces(const Element& element) {
    Row row(element);
    const bool is_strip = element.name == "tristrips";
    const Row::Values* indices = row.List({"vertex_indices", "vertex_index"});
    const Row::Values* uvs = row.List({"texcoord"});
    const Row::Values* image = row.Scalar({"texnumber"});
    for (uint32_t i = 0; i < element.count; ++i) {
      if (absl::Status read = row.Read(numbers_); !read.ok()) return read;
      if (indices == nullptr || (element.name != "face" && !is_strip)) continue;
      corners_.clear();
      for (const double index : *indices) {
        if (is_strip && index == -1) {
          corners_.clear();
        } else if (index >= 0 && index == std::floor(index) &&
                   index < static_cast<double>(vertices_.size())) {
          corners_.push_back(vertices_[static_cast<size_t>(index)]);
          if (is_strip) ExtendStrip();
        } else {
          return absl::InvalidArgumentError(
              absl::StrCat(row.Name(), " names vertex ", index, ", but ",
                           vertices_.size(), " come before it"));
        }
      }
      if (is_strip) continue;
      Decorate(row.Color(), uvs, image != nullptr ? image->front() : 0);
      builder_.AddPolygon(corners_);
    }
    return absl::OkStatus();
  }

  // Every other triangle of a strip turns the other way.
  void ExtendStrip() {
    const size_t count = corners_.size();
    if (count < 3) return;
    builder_.AddTriangle(corners_[count - 2 - count % 2],
                         corners_[count - 3 + count % 2], corners_.back());
  }

  // What a face says overrides what its vertices do.
  void Decorate(const std::optional<Rgb>& color, const Row::Values* uvs,
                double image) {
    const bool has_uvs = uvs != nullptr && uvs->size() == 2 * corners_.size();
    const bool has_image =
        image >= 0 && image < static_cast<double>(image_paints_.size());
    const uint32_t paint = color ? builder_.AddPaint({*color}) : kNoIndex;
    for (size_t i = 0; i < corners_.size(); ++i) {
      Corner& corner = corners_[i];
      if (has_uvs) corner.uv = Uv((*uvs)[2 * i], (*uvs)[2 * i + 1]);
      if (has_image && corner.uv != kNoIndex) {
        corner.paint = image_paints_[static_cast<size_t>(image)];
      } else if (color) {
        corner.paint = paint;
      }
    }
  }

  uint32_t Uv(double u, double v) {
    return builder_.AddUv({static_cast<float>(u), static_cast<float>(v)});
  }

  PlyNumbers numbers_;
  ModelBuilder builder_;
  std::vector<uint32_t> image_paints_;
  std::vector<Corner> vertices_;
  std::vector<Corner> corners_;  // Of the face being read.
};

}  // namespace

absl::StatusOr<Model> ReadPly(std::string_view contents) {
  Words words(contents);
  const absl::StatusOr<PlyHeader> header = ReadPlyHeader(words);
  if (!header.ok()) return header.status();
  const std::string_view text =
      contents.substr(0, contents.size() - words.unread().size());
  const PlyNumbers numbers(words, header->encoding,
                           text.find('\n') != std::string_view::npos);
  return PlyReader(numbers, header->images).ReadAll(header->elements);
}

}  // namespace tileray
