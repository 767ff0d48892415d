// The shapes that scenes have by the thousand. Each is in its own frame; the
// parser folds a transform into the numbers where that changes nothing.

#ifndef COMMON_SCENE_BASIC_SHAPES_H_
#define COMMON_SCENE_BASIC_SHAPES_H_

#include <cstdint>

#include "common/math/vec.h"
#include "common/scene/record.h"

namespace tileray {

struct Texture;

TILERAY_BEGIN_RECORDS

struct Sphere {
  static constexpr TableId kTable = 17;
  Vec3d center;
  double radius;  // If negative, the normals point inwards.
};

// Inside is Dot(normal, point) < distance.
struct Plane {
  static constexpr TableId kTable = 18;
  Vec3d normal;  // Of unit length.
  double distance;
};

struct Box {
  static constexpr TableId kTable = 19;
  Vec3d low;
  Vec3d high;
};

// A cylinder, if the radii are equal.
struct Cone {
  static constexpr TableId kTable = 20;
  Vec3d base;
  Vec3d axis;  // Of unit length.
  double length;
  double base_radius;
  double cap_radius;
  uint64_t open;
};

struct Disc {
  static constexpr TableId kTable = 21;
  Vec3d center;
  Vec3d normal;  // Of unit length.
  double radius;
  double hole_radius;
};

// Its flat normal is (c - a) x (b - a).
struct Triangle {
  static constexpr TableId kTable = 22;
  Vec3d a, b, c;
  Range<Vec3d> normals;  // None, or three of unit length.

  void Check(Checker& checker) const;
};

// An entry of a list of textures.
struct TextureMember {
  static constexpr TableId kTable = 48;
  Id<Texture> texture;

  void Check(Checker& checker) const;
};

struct Mesh {
  static constexpr TableId kTable = 23;
  using Corners = Vec3<uint32_t>;

  Range<Vec3f> vertices;
  Range<Vec3f> normals;  // Of unit length.
  Range<Vec2f> uvs;
  Range<TextureMember> textures;  // In the mesh's frame.

  // Indices into the lists above. Each of the last three has an entry for
  // every face, or none at all, and may be the very range that `faces` is.
  // kNoIndex in x makes that face flat, unmapped, or of the object's texture.
  Range<Corners> faces;
  Range<Corners> face_normals;
  Range<Corners> face_uvs;
  Range<Corners> face_textures;

  Vec3d inside_vector = {0, 0, 0};  // In world space; zero if there is none.
  // If positive, a ray meets only its first hit beyond this distance, as it
  // does on POV-Ray's parametric surfaces.
  double first_hit_after = 0;

  void Check(Checker& checker) const;
};

TILERAY_END_RECORDS

}  // namespace tileray

#endif  // COMMON_SCENE_BASIC_SHAPES_H_
