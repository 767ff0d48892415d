// A patch is drawn as the very triangles that POV-Ray cuts it into.

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "coordinator/language/parser.h"
#include "coordinator/statements/curved_shapes/grid_mesh.h"
#include "coordinator/statements/curved_shapes/statements.h"

namespace tileray {
namespace {

using enum Keyword;

// More steps than this move no vertex by a hundred-thousandth of a patch.
constexpr int kMaxSteps = 8;

using Row = std::array<Vec3d, 4>;
using Net = std::array<Row, 4>;

Net Transposed(const Net& net) {
  Net turned;
  for (int a = 0; a < 4; ++a) {
    for (int b = 0; b < 4; ++b) turned[a][b] = net[b][a];
  }
  return turned;
}

std::array<Net, 2> HalveRows(const Net& net) {
  std::array<Net, 2> halves;
  for (int a = 0; a < 4; ++a) {
    const Row& p = net[a];
    const Vec3d middle = (p[0] + p[3] + (p[1] + p[2]) * 3) / 8;
    halves[0][a] = {p[0], (p[0] + p[1]) / 2, (p[0] + p[1] * 2 + p[2]) / 4,
                    middle};
    halves[1][a] = {middle, (p[1] + p[2] * 2 + p[3]) / 4, (p[2] + p[3]) / 2,
                    p[3]};
  }
  return halves;
}

// The point of a Bezier curve at `s`, and a third of its derivative.
std::array<Vec3d, 2> PointAndTangent(const Row& p, double s) {
  const auto mix = [s](const Vec3d& a, const Vec3d& b) {
    return a + (b - a) * s;
  };
  const Vec3d middle = mix(p[1], p[2]);
  const Vec3d from = mix(mix(p[0], p[1]), middle);
  const Vec3d to = mix(middle, mix(p[2], p[3]));
  return {mix(from, to), to - from};
}

// Of any length, at corner (a, b). Where an edge has shrunk to a point, or two
// edges leave the corner in one line, the tangents span no plane. The normal
// there is its limit from within the patch.
Vec3d CornerNormal(const Net& net, int a, int b) {
  const Vec3d normal = Cross(net[2 * a + 1][3 * b] - net[2 * a][3 * b],
                             net[3 * a][2 * b + 1] - net[3 * a][2 * b]);
  const double size =
      Length(net[3][3] - net[0][0]) + Length(net[3][0] - net[0][3]);
  if (Length(normal) > 1e-7 * size * size) return normal;

  constexpr double kInwards = 1e-3;
  Row points;
  Row tangents;
  for (int row = 0; row < 4; ++row) {
    const auto [point, tangent] = PointAndTangent(net[row], Abs(b - kInwards));
    points[row] = point;
    tangents[row] = tangent;
  }
  return Cross(PointAndTangent(points, Abs(a - kInwards))[1],
               PointAndTangent(tangents, Abs(a - kInwards))[0]);
}

struct Patch {
  Net net;
  int row_steps = 0;  // u_steps, which halve from row to row.
  int column_steps = 0;
  double flatness = 0;
  std::array<Vec2d, 4> uvs = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
};

class PatchCutter {
 public:
  explicit PatchCutter(const Patch& patch)
      : patch_(patch),
        rows_(1 << patch.row_steps),
        columns_(1 << patch.column_steps),
        vertices_((rows_ + 1) * (columns_ + 1), kNoIndex) {}

  MeshLists Cut() && {
    Cut(patch_.net, 0, 0, rows_, columns_);
    return std::move(lists_);
  }

 private:
  void Cut(const Net& net, int row, int column, int rows, int columns) {
    if ((rows == 1 && columns == 1) || IsFlat(net)) {
      const auto vertex = [&](int a, int b) {
        return Vertex(net, a, b, row + a * rows, column + b * columns);
      };
      const uint32_t corners[] = {vertex(0, 0), vertex(0, 1), vertex(1, 0),
                                  vertex(1, 1)};
      for (const Mesh::Corners& face :
           CellFaces(corners[0], corners[1], corners[2], corners[3])) {
        lists_.faces.push_back(face);
      }
      return;
    }
    const auto cut_columns = [&](const Net& strip, int first, int count) {
      if (columns == 1) return Cut(strip, first, column, count, 1);
      const auto [left, right] = HalveRows(strip);
      Cut(left, first, column, count, columns / 2);
      Cut(right, first, column + columns / 2, count, columns / 2);
    };
    if (rows == 1) return cut_columns(net, row, 1);
    const auto [near, far] = HalveRows(Transposed(net));
    cut_columns(Transposed(near), row, rows / 2);
    cut_columns(Transposed(far), row + rows / 2, rows / 2);
  }

  bool IsFlat(const Net& net) const {
    if (!(patch_.flatness > 0)) return false;
    const Vec3d normal = Cross(net[0][3] - net[0][0], net[3][0] - net[0][0]);
    const double limit = patch_.flatness * Length(normal);
    return std::ranges::all_of(net, [&](const Row& row) {
      return std::ranges::all_of(row, [&](const Vec3d& point) {
        return Abs(Dot(normal, point - net[0][0])) < limit;
      });
    });
  }

  // Corner (a, b) of `net`, which is at `row` and `column` of the finest grid.
  uint32_t Vertex(const Net& net, int a, int b, int row, int column) {
    uint32_t& index = vertices_[row * (columns_ + 1) + column];
    if (index != kNoIndex) return index;
    const double u = static_cast<double>(column) / columns_;
    const double v = static_cast<double>(row) / rows_;
    const auto blend = [&](double Vec2d::* part) {
      const auto& uvs = patch_.uvs;
      return (uvs[0].*part * (1 - u) + uvs[1].*part * u) * (1 - v) +
             (uvs[3].*part * (1 - u) + uvs[2].*part * u) * v;
    };
    return index = AddVertex(lists_, net[3 * a][3 * b], CornerNormal(net, a, b),
                             {blend(&Vec2d::x), blend(&Vec2d::y)});
  }

  const Patch& patch_;
  int rows_, columns_;
  std::vector<uint32_t> vertices_;
  MeshLists lists_;
};

class PatchDraft final : public ShapeDraft {
 public:
  explicit PatchDraft(const Patch& patch) : patch_(patch) {}

  ShapeRef Emit(SceneBuilder& builder) const override {
    return MeshDraft(PatchCutter(patch_).Cut()).Emit(builder);
  }
  // Flatness is measured in the world, and a mirror turns the normals over.
  std::optional<ShapeRef> EmitInWorld(
      SceneBuilder& builder, const Transform& placement) const override {
    const Affine& map = placement.to_world;
    const bool mirrors = Dot(Cross(map.x, map.y), map.z) < 0;
    if (!mirrors && (patch_.flatness <= 0 || KeepsLengths(map))) {
      return std::nullopt;
    }
    return PatchDraft(Placed(map)).Emit(builder);
  }
  Bounds Extent(const Affine& to_world) const override {
    Bounds box;
    for (const Row& row : Placed(to_world).net) {
      for (const Vec3d& point : row) box.Add(point);
    }
    return box;
  }
  bool IsSolid() const override { return false; }
  bool ObeysClips() const override { return false; }

 private:
  static bool KeepsLengths(const Affine& map) {
    const Vec3d lengths = {Length(map.x), Length(map.y), Length(map.z)};
    const double volume = Dot(Cross(map.x, map.y), map.z);
    return MaxComponent(Abs(lengths - 1)) + Abs(volume - 1) < 1e-9;
  }

  Patch Placed(const Affine& to_world) const {
    Patch placed = patch_;
    for (Row& row : placed.net) {
      for (Vec3d& point : row) point = to_world.Point(point);
    }
    return placed;
  }

  Patch patch_;
};

}  // namespace

ParsedShape ParseBicubicPatch(Context& context) {
  Parser& parser = context.parser;
  Patch patch;
  for (;;) {
    if (parser.Accept(kType) || parser.Accept(kAccuracy)) {
      parser.ParseFloat();  // Neither changes the triangles.
    } else if (parser.Accept(kFlatness)) {
      patch.flatness = parser.ParseFloat();
    } else if (parser.Accept(kUSteps)) {
      patch.row_steps = std::clamp(parser.ParseInt(), 0, kMaxSteps);
    } else if (parser.Accept(kVSteps)) {
      patch.column_steps = std::clamp(parser.ParseInt(), 0, kMaxSteps);
    } else if (parser.Accept(kUvVectors)) {
      for (Vec2d& uv : patch.uvs) {
        uv = parser.ParseVector2();
        parser.AcceptComma();
      }
    } else if (!parser.AcceptComma()) {
      break;
    }
  }
  for (Row& row : patch.net) {
    for (Vec3d& point : row) {
      point = parser.ParseVector3();
      parser.AcceptComma();
    }
  }
  return {std::make_shared<PatchDraft>(patch)};
}

}  // namespace tileray
