#include "coordinator/statements/basic_shapes/mesh_statements.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "coordinator/language/parser.h"
#include "coordinator/models/sharing_appender.h"
#include "coordinator/statements/basic_shapes/mesh_draft.h"
#include "coordinator/statements/blocks.h"

namespace tileray {
namespace {

using Corners = Mesh::Corners;

// A count is only a claim until its entries have been read.
constexpr int kMostEntriesReserved = 1 << 24;

Vec3f ParseVertex(Parser& parser) {
  return Convert<float>(ParseListedVector(parser));
}

Vec3f ParseMeshNormal(Parser& parser) {
  const Vec3d normal = ParseListedVector(parser);
  return Dot(normal, normal) > 0 ? Convert<float>(Normalize(normal))
                                 : Vec3f{1, 0, 0};
}

Vec2f ParseUv(Parser& parser) {
  const Vec2d uv = parser.ParseVector2();
  parser.AcceptComma();
  return {static_cast<float>(uv.x), static_cast<float>(uv.y)};
}

void FailTooLong(Parser& parser) {
  parser.Fail(absl::StrCat("a list of a mesh has more than ", kMaxMeshEntries,
                           " entries, which is the limit"));
}

ParsedShape FinishMesh(Parser& parser, MeshLists lists) {
  if (parser.failed()) return {};
  if (lists.faces.empty()) {
    parser.Warn("this mesh has no triangles");
    return {};
  }
  return {std::make_shared<MeshDraft>(std::move(lists))};
}

// Reads the triangles of `mesh`.
class TriangleReader {
 public:
  explicit TriangleReader(Context& context)
      : context_(context), parser_(context.parser) {}

  MeshLists ReadAll() && {
    while (true) {
      if (parser_.Accept(Keyword::kTriangle)) {
        ReadTriangle(/*is_smooth=*/false);
      } else if (parser_.Accept(Keyword::kSmoothTriangle)) {
        ReadTriangle(/*is_smooth=*/true);
      } else if (parser_.Accept(Keyword::kInsideVector)) {
        lists_.inside_vector = parser_.ParseVector3();
      } else {
        break;
      }
    }
    FillUp(lists_.face_normals.own, lists_.faces.size());
    FillUp(lists_.face_uvs.own, lists_.faces.size());
    FillUp(lists_.face_textures, lists_.faces.size());
    return std::move(lists_);
  }

 private:
  void ReadTriangle(bool is_smooth) {
    parser_.ExpectOpen();
    std::array<Vec3f, 3> vertices;
    std::array<Vec3f, 3> normals;
    for (int i = 0; i < 3; ++i) {
      vertices[i] = ParseVertex(parser_);
      if (is_smooth) normals[i] = ParseMeshNormal(parser_);
    }
    std::optional<std::array<Vec2f, 3>> uvs;
    if (parser_.Accept(Keyword::kUvVectors)) {
      uvs = {ParseUv(parser_), ParseUv(parser_), ParseUv(parser_)};
    }
    const Corners textures = ReadTextures();
    CloseBlock(parser_, "uv_vectors, texture, texture_list or '}'");

    const Vec3d span = Cross(Convert<double>(vertices[1] - vertices[0]),
                             Convert<double>(vertices[2] - vertices[0]));
    if (!(Dot(span, span) > 0)) return;
    const size_t face = lists_.faces.size();
    if (face >= kMaxMeshEntries) FailTooLong(parser_);
    lists_.faces.push_back(vertices_.Append(vertices));
    if (is_smooth) {
      SetCorners(lists_.face_normals.own, face, normals_.Append(normals));
    }
    if (uvs) SetCorners(lists_.face_uvs.own, face, uvs_.Append(*uvs));
    if (textures != kNoCorners) {
      SetCorners(lists_.face_textures, face, textures);
    }
  }

  Corners ReadTextures() {
    if (parser_.Accept(Keyword::kTexture)) {
      const uint32_t index = IndexOf(ParseTexture(context_));
      return {index, index, index};
    }
    if (!parser_.Accept(Keyword::kTextureList)) return kNoCorners;
    parser_.ExpectOpen();
    Corners corners = kNoCorners;
    for (int i = 0; i < 3; ++i) {
      const auto texture =
          parser_.AcceptDeclared<TextureDraft>(Keyword::kTextureId);
      if (texture == nullptr) {
        parser_.FailExpected("the name of a texture");
        return kNoCorners;
      }
      corners[i] = IndexOf(*texture);
      parser_.AcceptComma();
    }
    parser_.ExpectClose();
    return corners;
  }

  uint32_t IndexOf(const TextureDraft& texture) {
    const auto [entry, is_new] = texture_indices_.emplace(
        std::pair(texture.node.get(), texture.transform.get()),
        lists_.textures.size());
    if (is_new) lists_.textures.push_back(texture);
    return entry->second;
  }

  Context& context_;
  Parser& parser_;
  MeshLists lists_;
  SharingAppender<Vec3f> vertices_{lists_.vertices};
  SharingAppender<Vec3f> normals_{lists_.normals};
  SharingAppender<Vec2f> uvs_{lists_.uvs};
  absl::flat_hash_map<std::pair<const void*, const void*>, uint32_t>
      texture_indices_;
};

// { count, entry, entry... }
template <typename T, typename ReadEntry>
void ParseCountedList(Parser& parser, std::vector<T>& list,
                      ReadEntry read_entry) {
  parser.ExpectOpen();
  const int count = parser.ParseInt();
  parser.AcceptComma();
  if (count > kMaxMeshEntries) FailTooLong(parser);
  list.clear();
  list.reserve(std::clamp(count, 0, kMostEntriesReserved));
  for (int i = 0; i < count && !parser.failed(); ++i) {
    list.push_back(read_entry(parser));
  }
  CloseBlock(parser, "'}', since the list has as many entries as it said");
}

uint32_t CheckedIndex(Parser& parser, double index, size_t count,
                      const char* list) {
  if (index > -1 && index < static_cast<double>(count)) {
    return static_cast<uint32_t>(index);
  }
  parser.Fail(absl::StrCat("index ", index, " is outside ", list,
                           ", which has ", count, " entries"));
  return 0;
}

Corners ParseCorners(Parser& parser, size_t count, const char* list) {
  const Vec3d indices = parser.ParseVector3();
  const Corners corners = {CheckedIndex(parser, indices.x, count, list),
                           CheckedIndex(parser, indices.y, count, list),
                           CheckedIndex(parser, indices.z, count, list)};
  parser.AcceptComma();
  return corners;
}

// As against the vector that begins the next face.
bool AtTextureIndex(Parser& parser) {
  const Keyword keyword = parser.Peek();
  if (keyword == Keyword::kVectorLiteral || keyword == Keyword::kLess ||
      keyword == Keyword::kVectorId || keywords::kVectorWords.Has(keyword)) {
    return false;
  }
  return parser.AtNumber();
}

void ParseFaces(Parser& parser, MeshLists& lists) {
  lists.face_textures.clear();
  ParseCountedList(parser, lists.faces, [&](Parser&) {
    const Corners face =
        ParseCorners(parser, lists.vertices.size(), "vertex_vectors");
    Corners textures = kNoCorners;
    int count = 0;
    while (count < 3 && AtTextureIndex(parser)) {
      textures[count++] = CheckedIndex(parser, ParseListedFloat(parser),
                                       lists.textures.size(), "texture_list");
    }
    if (count > 0) {
      if (count < 3) textures.y = textures.z = textures.x;
      SetCorners(lists.face_textures, lists.faces.size(), textures);
    }
    return face;
  });
  FillUp(lists.face_textures, lists.faces.size());
}

// The lists that indices refer to, which come before all indices.
bool AcceptDataList(Context& context, MeshLists& lists) {
  Parser& parser = context.parser;
  if (parser.Accept(Keyword::kVertexVectors)) {
    ParseCountedList(parser, lists.vertices, ParseVertex);
  } else if (parser.Accept(Keyword::kNormalVectors)) {
    ParseCountedList(parser, lists.normals, ParseMeshNormal);
  } else if (parser.Accept(Keyword::kUvVectors)) {
    ParseCountedList(parser, lists.uvs, ParseUv);
  } else if (parser.Accept(Keyword::kTextureList)) {
    ParseCountedList(parser, lists.textures, [&](Parser&) {
      parser.Expect(Keyword::kTexture);
      TextureDraft texture = ParseTexture(context);
      parser.AcceptComma();
      return texture;
    });
  } else {
    return false;
  }
  return true;
}

// What may follow the faces.
bool AcceptIndexList(Parser& parser, MeshLists& lists) {
  if (parser.Accept(Keyword::kNormalIndices)) {
    ParseCountedList(parser, lists.face_normals.own, [&](Parser&) {
      return ParseCorners(parser, lists.normals.size(), "normal_vectors");
    });
  } else if (parser.Accept(Keyword::kUvIndices)) {
    ParseCountedList(parser, lists.face_uvs.own, [&](Parser&) {
      if (!lists.uvs.empty()) {
        return ParseCorners(parser, lists.uvs.size(), "uv_vectors");
      }
      // Exporters write these even for a mesh that they have not mapped.
      ParseListedVector(parser);
      return kNoCorners;
    });
  } else if (parser.Accept(Keyword::kInsideVector)) {
    lists.inside_vector = parser.ParseVector3();
  } else {
    return false;
  }
  return true;
}

// Without indices of its own, a list goes with the vertices.
void CompleteIndices(Parser& parser, const MeshLists& lists,
                     MeshLists::Indices& indices, size_t entries,
                     const char* name) {
  if (!indices.own.empty()) {
    FillUp(indices.own, lists.faces.size());
    if (indices.own == lists.faces) indices = {.are_those_of_faces = true};
  } else if (entries == lists.vertices.size()) {
    indices.are_those_of_faces = true;
  } else if (entries == 1) {
    indices.own.assign(lists.faces.size(), {0, 0, 0});
  } else if (entries > 0) {
    parser.FailExpected(absl::StrCat(name,
                                     "_indices, since there are not as many ",
                                     name, "_vectors as vertex_vectors"));
  }
}

}  // namespace

ParsedShape ParseMesh(Context& context) {
  return FinishMesh(context.parser, TriangleReader(context).ReadAll());
}

ParsedShape ParseMesh2(Context& context) {
  Parser& parser = context.parser;
  MeshLists lists;
  while (AcceptDataList(context, lists)) {
  }
  parser.Expect(Keyword::kFaceIndices);
  ParseFaces(parser, lists);
  while (AcceptIndexList(parser, lists)) {
  }
  CompleteIndices(parser, lists, lists.face_normals, lists.normals.size(),
                  "normal");
  CompleteIndices(parser, lists, lists.face_uvs, lists.uvs.size(), "uv");
  return FinishMesh(parser, std::move(lists));
}

}  // namespace tileray
