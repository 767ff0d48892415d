#include "coordinator/models/ply_header.h"

#include "coordinator/models/model.h"

namespace tileray {
namespace {

using Type = PlyHeader::Type;

std::optional<Type> TypeNamed(std::string_view word) {
  struct Names {
    std::string_view old_name, sized_name;
    Type type;
  };
  static constexpr Names kTypes[] = {{"char", "int8", {Type::kSigned, 1}},
                                     {"uchar", "uint8", {Type::kUnsigned, 1}},
                                     {"short", "int16", {Type::kSigned, 2}},
                                     {"ushort", "uint16", {Type::kUnsigned, 2}},
                                     {"int", "int32", {Type::kSigned, 4}},
                                     {"uint", "uint32", {Type::kUnsigned, 4}},
                                     {"long", "int64", {Type::kSigned, 8}},
                                     {"ulong", "uint64", {Type::kUnsigned, 8}},
                                     {"float", "float32", {Type::kReal, 4}},
                                     {"double", "float64", {Type::kReal, 8}}};
  for (const Names& names : kTypes) {
    if (word == names.old_name || word == names.sized_name) return names.type;
  }
  return std::nullopt;
}

absl::Status ReadEncoding(Words& words, PlyHeader& header) {
  const std::string_view word = words.NextInLine();
  if (word == "binary_little_endian") {
    header.encoding = PlyHeader::Encoding::kLittleEndian;
  } else if (word == "binary_big_endian") {
    header.encoding = PlyHeader::Encoding::kBigEndian;
  } else if (word != "ascii") {
    return words.Expected("ascii, binary_little_endian or binary_big_endian");
  }
  return absl::OkStatus();
}

absl::Status ReadElement(Words& words, PlyHeader& header) {
  const std::string_view name = words.NextInLine();
  const double count = ToNumber<double>(words.NextInLine()).value_or(-1);
  if (!(count >= 0 && count <= kMaxMeshEntries)) {
    return words.Expected(absl::StrCat("a count of at most ", kMaxMeshEntries));
  }
  header.elements.push_back({name, static_cast<uint32_t>(count)});
  return absl::OkStatus();
}

absl::Status ReadProperty(Words& words, PlyHeader& header) {
  if (header.elements.empty()) return words.Expected("'element'");
  std::string_view word = words.NextInLine();
  std::optional<Type> length;
  if (word == "list") {
    length = TypeNamed(words.NextInLine());
    if (!length) return words.Expected("a type");
    word = words.NextInLine();
  }
  const std::optional<Type> type = TypeNamed(word);
  if (!type) return words.Expected("a type");
  header.elements.back().properties.push_back(
      {words.NextInLine(), *type, length});
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<PlyHeader> ReadPlyHeader(Words& words) {
  std::string_view word = words.Next();
  if (word != "ply" && word != "PLY") return words.Expected("'ply'");
  PlyHeader header;
  // Other lines are comments, which not every writer marks as such.
  while ((word = words.Next()) != "end_header") {
    absl::Status line;
    if (word.empty()) {
      line = words.Expected("'end_header'");
    } else if (word == "format") {
      line = ReadEncoding(words, header);
    } else if (word == "element") {
      line = ReadElement(words, header);
    } else if (word == "property") {
      line = ReadProperty(words, header);
    } else if (word == "comment" && words.NextInLine() == "TextureFile") {
      header.images.emplace_back(words.RestOfLine());
    }
    if (!line.ok()) return line;
    words.RestOfLine();
  }
  return header;
}

}  // namespace tileray
