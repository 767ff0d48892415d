// What an OBJ, STL, PLY or glTF file holds, as plain lists.

#ifndef COORDINATOR_MODELS_MODEL_H_
#define COORDINATOR_MODELS_MODEL_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/math/color.h"
#include "common/math/vec.h"
#include "coordinator/models/face_lists.h"

namespace tileray {

inline constexpr char kNoFaces[] =
    "it has no faces; points and lines cannot be drawn";

// The base colour at a corner.
struct Paint {
  bool operator==(const Paint&) const = default;

  Rgb color = {1, 1, 1};  // Encoded as sRGB.
  float opacity = 1;
  uint32_t image = kNoIndex;  // If there is one, it stands for the others.
};

// An image, and how a material uses it.
struct ModelImage {
  enum class Alpha : uint8_t { kIgnored, kBlended, kCutOff };
  enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };
  struct Use {
    bool operator==(const Use&) const = default;

    Rgb tint = {1, 1, 1};  // Linear.
    float opacity = 1;
    Alpha alpha = Alpha::kIgnored;
    float alpha_cutoff = 0.5F;
    bool interpolates = true;
    Wrap wrap_u = Wrap::kRepeat;
    Wrap wrap_v = Wrap::kRepeat;
  };

  std::string name;
  // If the model holds the file itself, and no earlier image has that name.
  std::string contents;
  Use use;
};

// In POV-Ray's left-handed frame: the file's z is negated.
struct Model {
  std::vector<Vec3f> vertices;
  std::vector<Vec3f> normals;  // Of unit length.
  std::vector<Vec2f> uvs;
  std::vector<Paint> paints;
  std::vector<ModelImage> images;
  // As in a Mesh. There is at least one face.
  std::vector<Mesh::Corners> faces;
  std::vector<Mesh::Corners> face_normals;
  std::vector<Mesh::Corners> face_uvs;
  std::vector<Mesh::Corners> face_paints;

  // A file of materials that it names, but that was not found.
  std::string missing_materials;
  std::vector<std::string> warnings;
};

// The contents of a file that a model names, if it is to be had.
using ReadNamedFile =
    std::function<std::optional<std::string>(const std::string& name)>;

}  // namespace tileray

#endif  // COORDINATOR_MODELS_MODEL_H_
