#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/light/media_statement.h"
#include "coordinator/statements/textures/bodies.h"
#include "coordinator/statements/textures/numbers.h"

namespace tileray {
namespace {

using enum Keyword;

void Append(std::shared_ptr<const Transform>& transform,
            const Transform& next) {
  transform = std::make_shared<Transform>(
      transform != nullptr ? transform->Then(next) : next);
}

// Only an interior's media have a position.
void Move(std::shared_ptr<const InteriorDraft>& interior,
          const Transform& next) {
  if (interior == nullptr || interior->media == nullptr) return;
  auto moved = std::make_shared<InteriorDraft>(*interior);
  moved->Apply(next);
  interior = std::move(moved);
}

bool AcceptInteriorItem(Context& context, InteriorDraft& interior) {
  Parser& parser = context.parser;
  Interior& record = interior.record;
  if (parser.Accept(kIor)) {
    record.ior = parser.ParseFloat();
    interior.has_ior = record.ior != 0;
  } else if (parser.Accept(kCaustics)) {
    record.caustics_exponent = 45 * parser.ParseFloat();
  } else if (parser.Accept(kDispersionSamples)) {
    // More bands than these change nothing that can be seen.
    record.dispersion_samples = std::clamp(parser.ParseInt(), 2, 255);
  } else if (parser.Accept(kFadeColor)) {
    record.fade_color = parser.ParseColor().rgb;
  } else if (parser.Accept(kMedia)) {
    ParseMediumInto(context, interior);
  } else {
    return AcceptFloat(parser, kDispersion, record.dispersion) ||
           AcceptFloat(parser, kFadeDistance, record.fade_distance) ||
           AcceptFloat(parser, kFadePower, record.fade_power) ||
           AcceptFloat(parser, kRefraction, record.refraction);
  }
  return true;
}

// What both an object and a material may hold.
bool AcceptPart(Context& context, MaterialDraft& material) {
  Parser& parser = context.parser;
  if (parser.Accept(kTexture)) {
    material.texture =
        LayerOver(context, ParseTexture(context), material.texture);
  } else if (parser.Accept(kInteriorTexture)) {
    material.interior_texture =
        LayerOver(context, ParseTexture(context), material.interior_texture);
  } else if (parser.Accept(kInterior)) {
    material.interior = std::make_shared<InteriorDraft>(ParseInteriorBlock(
        context,
        material.interior != nullptr ? *material.interior : InteriorDraft()));
  } else {
    return false;
  }
  return true;
}

}  // namespace

void TextureDraft::Apply(const Transform& next) {
  if (node != nullptr) Append(transform, next);
}

void InteriorDraft::Apply(const Transform& next) {
  if (media != nullptr) Append(transform, next);
}

void MaterialDraft::Apply(const Transform& next) {
  texture.Apply(next);
  interior_texture.Apply(next);
  Move(interior, next);
}

InteriorDraft ParseInteriorBlock(Context& context, InteriorDraft start) {
  Parser& parser = context.parser;
  parser.ExpectOpen();
  if (const auto named = parser.AcceptDeclared<InteriorDraft>(kInteriorId)) {
    start = *named;
  }
  while (AcceptInteriorItem(context, start)) {
  }
  CloseBlock(parser, "an item of an interior or '}'");
  return start;
}

void ParseMaterialBlock(Context& context, MaterialDraft& material) {
  Parser& parser = context.parser;
  parser.ExpectOpen();
  if (const auto named = parser.AcceptDeclared<MaterialDraft>(kMaterialId)) {
    material.texture = LayerOver(context, named->texture, material.texture);
    material.interior_texture =
        LayerOver(context, named->interior_texture, material.interior_texture);
    material.interior = named->interior;
  }
  for (;;) {
    if (parser.AtTransform()) {
      const Transform next = parser.ParseTransform();
      material.texture.Apply(next);
      Move(material.interior, next);
    } else if (!AcceptPart(context, material)) {
      break;
    }
  }
  CloseBlock(parser, "texture, interior_texture, interior, a transform or '}'");
}

bool AcceptMaterialModifier(Context& context, MaterialDraft& material) {
  switch (context.parser.Peek()) {
    case kPigment:
    case kNormal:
    case kFinish:
      return AcceptTextureModifier(context, material.texture);
    case kMaterial:
      context.parser.Skip();
      ParseMaterialBlock(context, material);
      return true;
    default:
      return AcceptPart(context, material);
  }
}

void ApplyObsoleteInterior(const TextureDraft& texture,
                           InteriorDraft& interior) {
  if (!texture || texture.node->finish == nullptr) return;
  const FinishNode& finish = *texture.node->finish;
  Interior& record = interior.record;
  if (finish.ior) {
    record.ior = *finish.ior;
    record.dispersion = 1;
  }
  record.caustics_exponent = finish.caustics.value_or(record.caustics_exponent);
  // Unlike the others, this is overridden even by a finish that does not set
  // it.
  record.refraction = finish.refraction.value_or(1);
}

bool HasObsoleteInterior(const TextureDraft& texture) {
  if (!texture || texture.node->finish == nullptr) return false;
  const FinishNode& finish = *texture.node->finish;
  return finish.ior || finish.caustics || finish.refraction;
}

Id<Interior> EmitInterior(SceneBuilder& builder,
                          const InteriorDraft& interior) {
  Interior record = interior.record;
  // To POV-Ray, an ior of 0 is one that was never set.
  if (record.ior == 0) record.ior = 1;
  if (!interior.has_ior) record.dispersion = 1;
  record.fade_distance = std::abs(record.fade_distance);
  if (interior.media) {
    record.media = builder.Once(
        interior.media, [&] { return EmitMedia(builder, *interior.media); });
  }
  return builder.Intern(record);
}

}  // namespace tileray
