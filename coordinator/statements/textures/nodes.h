// What the drafts of textures.h point to.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_NODES_H_
#define COORDINATOR_STATEMENTS_TEXTURES_NODES_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "common/math/gamma.h"
#include "common/math/transform.h"
#include "common/scene/objects.h"
#include "common/scene/textures.h"
#include "coordinator/assets/raster.h"
#include "coordinator/language/functions/function_draft.h"
#include "coordinator/language/tokens/keyword.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {

struct ObjectDraft;

// What is known of a draft without walking it.
struct Summary {
  // Declarations can nest drafts without end, and freeing them recurses.
  static constexpr uint32_t kMapHeight = 10;  // A layer's is 1.
  static constexpr uint32_t kMaxHeight = 1000;

  void Add(const Summary& part) {
    height = std::max(height, part.height);
    uses_uv |= part.uses_uv;
    may_pass_light |= part.may_pass_light;
    has_filter |= part.has_filter;
    has_normal |= part.has_normal;
    reads_normal |= part.reads_normal;
  }

  uint32_t height = 0;
  bool uses_uv = false;
  bool may_pass_light = false;
  bool has_filter = false;  // In a colour, not in an image.
  bool has_normal = false;
  bool reads_normal = false;  // By slope or aoi.
};

// How an image's samples become the scene's colours.
struct ImageCurves {
  float operator()(double value) const;
  bool operator==(const ImageCurves&) const = default;

  GammaCurve file;
  GammaCurve working;
};

// A file under one pair of curves, which all statements that want it so share.
struct ConvertedImage {
  std::shared_ptr<const Raster> raster;
  ImageCurves curves;
  std::vector<PaletteColor> palette;  // Empty, or 256 colours.
};

struct ImageDraft {
  std::shared_ptr<const ConvertedImage> converted;
  std::vector<PaletteColor> palette;  // With this use's filter and transmit.
  ImageMap record;                    // Without its links.
  bool may_pass_light = false;
};

struct PatternDraft {
  struct Step {
    Transform before;
    Warp warp;
  };

  void Apply(const Transform& next) { transform = transform.Then(next); }

  Formula formula;                         // Without its links.
  Keyword keyword = Keyword::kEndOfInput;  // That named the formula.
  std::vector<Step> steps;                 // In the order written.
  Transform transform;                     // After the last step.
  FunctionPtr function;
  std::shared_ptr<const std::array<FunctionPtr, 5>>
      channels;  // If user-defined.
  std::shared_ptr<const ObjectDraft> solid;
  PigmentDraft pigment;
  std::shared_ptr<const ImageDraft> image;
  std::shared_ptr<const Raster> density;
};

// A colour map is a map of plain pigments; a list has the keys 0, 1, 2...
template <typename T>
struct MapDraft {
  struct Entry {
    float key;
    T value;
  };
  std::vector<Entry> entries;  // Never empty.
  ColorBlend blend;            // For colours and pigments.
  Summary summary;
};
template <typename T>
using MapPtr = std::shared_ptr<const MapDraft<T>>;

template <typename T>
struct Patterned {
  PatternDraft pattern;
  MapPtr<T> map;
  Summary summary;
};

struct PigmentNode : Patterned<PigmentDraft> {
  std::optional<Rgbft<float>> quick_color;
};

struct NormalNode : Patterned<NormalDraft> {
  Normal record;         // Without its links.
  MapPtr<Vec2f> slopes;  // Heights and slopes.
};

struct FinishNode {
  Finish record;
  // These belong to the interior.
  std::optional<float> ior, caustics, refraction;
};
using FinishDraft = std::shared_ptr<const FinishNode>;

// A pattern of textures, or else one layer over those below it.
struct TextureNode {
  std::shared_ptr<const Patterned<TextureDraft>> patterned;
  PigmentDraft pigment;
  NormalDraft normal;
  FinishDraft finish;
  TextureDraft below;
  Summary summary;
};

inline Summary Summarize(const PigmentDraft& pigment) {
  if (pigment.node != nullptr) return pigment.node->summary;
  return {.may_pass_light =
              pigment.color.filter != 0 || pigment.color.transmit != 0,
          .has_filter = pigment.color.filter != 0};
}
inline Summary Summarize(const NormalDraft& normal) {
  return normal != nullptr ? normal->summary : Summary();
}
inline Summary Summarize(const TextureDraft& texture) {
  return texture ? texture.node->summary : Summary();
}
inline Summary Summarize(const Vec2f& /*slope*/) { return {}; }

// What #default has set, or else what the version gives.
struct TextureDefaults {
  explicit TextureDefaults(bool of_version_38 = false);

  bool are_of_38;
  bool are_locked = false;  // From the first #default on, #version leaves them.
  TextureDraft texture;
  // Its top layer, with its transform folded in.
  TextureNode layer;
};

// Those in force where the parser is.
TextureDefaults& CurrentDefaults(Context& context);

// The same texture, with no transform outside its top node.
TextureNode Folded(const TextureDraft& texture);
NormalDraft Transformed(const NormalDraft& normal, const Transform& next);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_NODES_H_
