// What is in a scene besides its objects. Everything is in world space.

#ifndef COMMON_SCENE_WORLD_H_
#define COMMON_SCENE_WORLD_H_

#include <array>
#include <cstdint>

#include "common/math/color.h"
#include "common/math/gamma.h"
#include "common/math/vec.h"
#include "common/scene/objects.h"
#include "common/scene/record.h"

namespace tileray {

struct Function;
struct Mesh;
struct Normal;
struct Pigment;

inline constexpr uint32_t kMaxTraceLevel = 256;
inline constexpr uint32_t kMaxAreaLightSide = 1024;
inline constexpr uint32_t kMaxBlurSamples = 1 << 16;

TILERAY_BEGIN_RECORDS

struct Light {
  static constexpr TableId kTable = 71;
  enum class Kind : uint32_t { kPoint, kSpot, kCylinder, kShadowless };
  enum Flags : uint32_t {
    kInGroup = 1 << 0,  // Lights only the surfaces that list it.
    kParallel = 1 << 1,
    kArea = 1 << 2,
    kJitter = 1 << 3,
    kCircular = 1 << 4,
    kOrient = 1 << 5,
    kAreaIllumination = 1 << 6,
    kMediaAttenuation = 1 << 7,
    kMediaInteraction = 1 << 8,
    kInversePower =
        1 << 9,  // It fades as 1 / (distance / fade_distance)^power.
  };

  Vec3d position = {0, 0, 0};
  Vec3d point_at = {0, 0, 1};
  Vec3d area_axis1 = {0, 0, 0};
  Vec3d area_axis2 = {0, 0, 0};
  // Cosines for a spotlight, lengths for a cylinder.
  double radius = 0;
  double falloff = 0;
  Kind kind = Kind::kPoint;
  uint32_t flags = kMediaInteraction;
  Rgb color = {1, 1, 1};
  float tightness = 0;
  float fade_distance = 0;
  float fade_power = 0;
  uint32_t area_size1 = 1;
  uint32_t area_size2 = 1;
  uint32_t adaptive = 100;
  Id<Object> projected_through;
  uint32_t photons = 0;  // PhotonFlags.
  uint32_t unused = 0;

  void Check(Checker& checker) const;
};

// An entry of a list of placed meshes.
struct CameraMesh {
  static constexpr TableId kTable = 77;
  Id<Mesh> mesh;
  Id<Transform> transform;

  void Check(Checker& checker) const;
};

// Sends the camera's rays from the faces of meshes.
struct MeshCamera {
  static constexpr TableId kTable = 78;
  // How a pixel finds its face.
  enum class Distribution : uint32_t {
    kMeshForEachRay,
    kMeshesJoined,
    kSideBySide,
    kByUv,
  };

  double lift = 0;          // Of a ray's origin, along the face's normal.
  double max_distance = 0;  // 0 for none.
  Range<CameraMesh> meshes;
  Distribution distribution = Distribution::kMeshForEachRay;
  uint32_t rays_per_pixel = 1;
  uint32_t smooth = 0;
  uint32_t reversed = 0;

  void Check(Checker& checker) const;
};

struct Camera {
  static constexpr TableId kTable = 72;
  enum class Projection : uint32_t {
    kPerspective,
    kOrthographic,
    kFisheye,
    kOmnimax,
    kUltraWideAngle,
    kPanoramic,
    kCylinder1,
    kCylinder2,
    kCylinder3,
    kCylinder4,
    kSpherical,
    kUserDefined,
  };

  Vec3d location = {0, 0, 0};
  Vec3d direction = {0, 0, 1};
  Vec3d up = {0, 1, 0};
  Vec3d right = {1.33, 0, 0};
  double angle = Radians(90);  // Horizontal, for the spherical projection.
  double vertical_angle = Radians(180);
  double aperture = 0;
  double focal_distance = 1;
  double blur_confidence = 0.9;
  double blur_variance = 1e-4;
  uint32_t min_blur_samples = 0;
  uint32_t max_blur_samples = 0;  // 0 for no focal blur.
  Id<Pigment> bokeh;
  Id<Normal> normal;
  Projection projection = Projection::kPerspective;
  Id<MeshCamera> mesh;  // If set, it stands for all but `normal`.
  // Of the place on the picture, for a user-defined projection. Each that is
  // set stands for that component of `location` or `direction`.
  std::array<Id<Function>, 3> location_functions;
  std::array<Id<Function>, 3> direction_functions;

  void Check(Checker& checker) const;
};

// A pigment of the sky sphere, which has its transforms folded in.
struct SkyLayer {
  static constexpr TableId kTable = 73;
  Id<Pigment> pigment;

  void Check(Checker& checker) const;
};

struct Fog {
  static constexpr TableId kTable = 74;
  Vec3d up = {0, 1, 0};  // Of unit length.
  Vec3d turbulence = {0, 0, 0};
  double distance = 0;
  double offset = 0;
  double altitude = 0;
  Rgbft<float> color = {};
  uint32_t is_ground_fog = 0;
  float turbulence_depth = 0.5F;
  float omega = 0.5F;
  float lambda = 2;
  uint32_t octaves = 6;
  uint32_t is_turbulent = 0;  // Even with no `turbulence`, it then thins.
  uint32_t padding = 0;

  void Check(Checker& checker) const;
};

struct Rainbow {
  static constexpr TableId kTable = 75;
  Vec3d direction = {0, 0, 1};  // Of unit length.
  Vec3d up = {0, 1, 0};         // Of unit length, square to `direction`.
  double angle = 0;             // All angles are in radians.
  double width = 0;
  double arc_angle = 2 * kPi;
  double falloff_angle = 2 * kPi;
  double distance = 1e7;
  float jitter = 0;
  Id<Pigment> colors;  // Its colour at (u, 0, 0) is the color_map's at u.

  void Check(Checker& checker) const;
};

// A Scene that is to be drawn has exactly one of these, and one Camera. All
// of its Light, SkyLayer (bottom first), Fog and Rainbow records are in use.
struct World {
  static constexpr TableId kTable = 76;
  Range<Member> objects;
  // As written, or opaque where the language version ignores the rest.
  Rgbft<float> background = {{0, 0, 0}, 0, 1};
  Rgb sky_emission = {1, 1, 1};
  Rgb ambient_light = {1, 1, 1};
  Rgb irid_wavelengths = {0.70F, 0.52F, 0.48F};
  GammaCurve working_gamma;
  float adc_bailout = 1.0F / 255;
  uint32_t max_trace_level = 5;
  uint32_t is_legacy = 0;      // The scene's version is below 3.7.
  uint32_t for_povray_38 = 0;  // It has asked for a version above 3.7.
  uint32_t noise_generator = 2;
  uint32_t number_of_waves = 10;

  void Check(Checker& checker) const;
};

TILERAY_END_RECORDS

}  // namespace tileray

#endif  // COMMON_SCENE_WORLD_H_
