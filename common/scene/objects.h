// Objects: shapes placed in the world, and what they are made of.
//
// Every placement is an Object of its own, in world space; placements share
// the shape's record. `inverse` is pushed down to the leaves, textures and
// flags are already inherited, and top-level unions are dissolved.

#ifndef COMMON_SCENE_OBJECTS_H_
#define COMMON_SCENE_OBJECTS_H_

#include <cstdint>

#include "common/math/bounds.h"
#include "common/math/color.h"
#include "common/scene/record.h"

namespace tileray {

struct Light;
struct Limits;
struct Medium;
struct Surface;
struct Texture;

TILERAY_BEGIN_RECORDS

struct Object {
  static constexpr TableId kTable = 64;
  enum Flags : uint16_t {
    kInverted = 1 << 0,  // Never set on a Group.
    // The tracer obeys these on top-level objects and on the members of
    // unions and merges.
    kNoShadow = 1 << 1,
    kNoImage = 1 << 2,
    kNoReflection = 1 << 3,
    kNoRadiosity = 1 << 4,
    // Hidden only from camera rays that have passed through something. That is
    // what no_image does in POV-Ray on a member of a union that is not split.
    kNoImageBehind = 1 << 8,
    kHiding =
        kNoShadow | kNoImage | kNoReflection | kNoRadiosity | kNoImageBehind,
    // The rest are read from the leaf that was hit.
    kDoubleIlluminate = 1 << 5,
    kUvMapped = 1 << 6,
    kKeepsNormal =
        1 << 9,  // Its normal is not turned round, though it is inverted.
    // At the top level: POV-Ray keeps it in one union with the object before.
    kJoinsPrevious = 1 << 7,
  };

  TableId shape_table = 0;  // A shape's, or Group's.
  uint16_t flags = 0;
  uint32_t shape = 0;
  Id<Transform> transform;  // None if the shape is in world space.
  Id<Surface> surface;
  // Objects with one number share one interior: crossing any of their surfaces
  // toggles it.
  uint32_t interior_identity = 0;
  Id<Limits> limits;

  void Check(Checker& checker) const;
};

// An entry of a list of objects.
struct Member {
  static constexpr TableId kTable = 65;
  Id<Object> object;

  void Check(Checker& checker) const;
};

// Constructive solid geometry. Its Object has no transform.
struct Group {
  static constexpr TableId kTable = 16;
  enum class Operation : uint32_t { kUnion, kMerge, kIntersection };

  Operation operation = Operation::kUnion;
  // Only the first member of a difference lends its textures to a cut face.
  uint16_t is_difference = 0;
  // Which member is seen where two have equally far hits.
  uint16_t later_wins = 0;
  Range<Member> members;

  void Check(Checker& checker) const;
};

// The shape of an instance: a group that is stored once, in a frame of its own.
// Of its leaves' surfaces only the textures count, and a leaf with none has
// that of the instance.
struct Prototype {
  static constexpr TableId kTable = 47;
  Id<Object> whole;

  void Check(Checker& checker) const;
};

struct Limits {
  static constexpr TableId kTable = 66;
  Range<Member> clipped_by;
  Range<Member> bounded_by;
  // No hit beyond this box is kept. It gives an end to objects whose parts have
  // none, such as quadrics cut by planes.
  Bounds box = Bounds::Everything();

  void Check(Checker& checker) const;
};

struct Interior {
  static constexpr TableId kTable = 67;
  float ior = 1;
  float dispersion = 1;
  uint32_t dispersion_samples = 7;
  float caustics_exponent = 0;  // 0 for none.
  float refraction = 1;         // The obsolete factor on filtered light.
  float fade_distance = 0;
  float fade_power = 0;
  Rgb fade_color = {0, 0, 0};
  uint32_t hollow = 0;
  Range<Medium> media;

  void Check(Checker& checker) const;
};

// A texture seen through a transform, so that moved copies share its records.
struct PlacedTexture {
  Id<Texture> texture;
  Id<Transform> transform;
};

// An entry of a list of lights.
struct LightMember {
  static constexpr TableId kTable = 68;
  Id<Light> light;

  void Check(Checker& checker) const;
};

// All that an object's look depends on. Equal ones are stored once.
struct Surface {
  static constexpr TableId kTable = 69;
  // No texture: a Group's surface, or a cut face that takes its textures from
  // the solids that it cuts through.
  PlacedTexture outside;
  PlacedTexture inside;  // interior_texture, if any.
  Id<Interior> interior;
  Id<Transform> interior_transform;
  Range<LightMember> group_lights;
  uint32_t global_lights = 1;
  uint32_t photons = 0;      // PhotonFlags.
  float photon_spacing = 1;  // Of a target, as a multiple of the scene's.
  float importance = 0;      // To radiosity; 0 for the default.

  void Check(Checker& checker) const;
};

// How a layer of a texture answers light. `albedo` is already applied.
struct Finish {
  static constexpr TableId kTable = 70;
  Rgb ambient = {0.1F, 0.1F, 0.1F};
  Rgb emission = {0, 0, 0};
  float diffuse = 0.6F;
  float diffuse_back = 0;
  float raw_diffuse = 0.6F;  // Before `albedo`, for bounced light.
  float raw_diffuse_back = 0;
  float brilliance = 1;
  float crand = 0;
  float phong = 0;
  float phong_size = 40;
  float specular = 0;
  float specular_exponent = 20;  // 1 / roughness
  float metallic = 0;
  Rgb reflection_min = {0, 0, 0};
  Rgb reflection_max = {0, 0, 0};
  float reflection_falloff = 1;
  float reflection_power = 1;  // 1 / exponent
  float reflection_metallic = 0;
  uint32_t fresnel = 0;  // Of the reflection.
  // How much Fresnel's law takes from the matte terms and gives to highlights.
  // 0 leaves both alone.
  float surface_fresnel = 0;
  uint32_t use_alpha = 0;  // Transparency hides highlights and reflection too.
  uint32_t conserve_energy = 0;
  float irid = 0;
  float irid_thickness = 0;
  float irid_turbulence = 0;
  uint32_t subsurface = 0;
  Rgb translucency = {0, 0, 0};
};

TILERAY_END_RECORDS

}  // namespace tileray

#endif  // COMMON_SCENE_OBJECTS_H_
