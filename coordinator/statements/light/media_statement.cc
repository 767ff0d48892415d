#include "coordinator/statements/light/media_statement.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/light/bounded.h"
#include "coordinator/statements/textures/numbers.h"

namespace tileray {
namespace {

void ParseScattering(Parser& parser, Medium& medium) {
  parser.ExpectOpen();
  medium.phase = static_cast<Medium::Phase>(
      ParseIntWithinOr(parser, 1, 5, 1, "the type of scattering"));
  parser.AcceptComma();
  medium.scattering = parser.ParseColor().rgb;
  while (true) {
    if (parser.Accept(Keyword::kEccentricity)) {
      medium.eccentricity = ParseSingle(parser);
    } else if (parser.Accept(Keyword::kExtinction)) {
      medium.extinction = ParseSingle(parser);
    } else {
      break;
    }
  }
  CloseBlock(parser, "eccentricity, extinction or '}'");
}

void ParseSamples(Parser& parser, Medium& medium) {
  medium.min_samples = ParseBounded(parser, "samples", 1, kMaxMediaSamples);
  parser.AcceptComma();
  medium.max_samples = static_cast<uint32_t>(std::clamp<double>(
      parser.ParseFloatOr(0), medium.min_samples, kMaxMediaSamples));
}

bool AcceptSamplingItem(Parser& parser, Medium& medium) {
  if (parser.Accept(Keyword::kMethod)) {
    medium.method =
        static_cast<Medium::Method>(ParseBounded(parser, "method", 1, 3));
  } else if (parser.Accept(Keyword::kIntervals)) {
    medium.intervals = ParseBounded(parser, "intervals", 1, kMaxMediaIntervals);
  } else if (parser.Accept(Keyword::kSamples)) {
    ParseSamples(parser, medium);
  } else if (parser.Accept(Keyword::kAaLevel)) {
    // Deeper halvings than these change nothing that can be seen.
    medium.aa_level = std::clamp<int>(parser.ParseInt(), 1, kMaxMediaAaLevel);
  } else if (parser.Accept(Keyword::kAaThreshold)) {
    medium.aa_threshold = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kJitter)) {
    medium.jitter = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kRatio)) {
    medium.ratio = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kVariance)) {
    medium.variance = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kConfidence)) {
    medium.confidence = ParseSingle(parser);
  } else {
    return false;
  }
  return true;
}

bool AcceptMediumItem(Context& context, MediumDraft& draft) {
  Parser& parser = context.parser;
  Medium& medium = draft.record;
  if (parser.Accept(Keyword::kAbsorption)) {
    medium.absorption = parser.ParseColor().rgb;
  } else if (parser.Accept(Keyword::kEmission)) {
    medium.emission = parser.ParseColor().rgb;
  } else if (parser.Accept(Keyword::kScattering)) {
    ParseScattering(parser, medium);
  } else if (parser.Accept(Keyword::kDensity)) {
    draft.densities.push_back(ParseDensity(context));
  } else if (parser.Accept(Keyword::kCollect)) {
    medium.collects_photons = parser.ParseSwitch() ? 1 : 0;
  } else if (parser.AtTransform()) {
    draft.Apply(parser.ParseTransform());
  } else {
    return AcceptSamplingItem(parser, medium);
  }
  return true;
}

}  // namespace

void MediumDraft::Apply(const Transform& next) {
  for (PigmentDraft& density : densities) density = Transformed(density, next);
}

MediumDraft ParseMedium(Context& context) {
  Parser& parser = context.parser;
  parser.ExpectOpen();
  MediumDraft draft;
  if (const auto named =
          parser.AcceptDeclared<MediumDraft>(Keyword::kMediaId)) {
    draft = *named;
  } else if (parser.version() < 350) {
    draft.record.method = Medium::Method::kRandom;
    draft.record.intervals = 10;
    draft.record.min_samples = draft.record.max_samples = 1;
  }
  while (AcceptMediumItem(context, draft)) {
  }
  CloseBlock(parser, "an item of media or '}'");
  return draft;
}

void ParseMediumInto(Context& context, InteriorDraft& interior) {
  std::vector<MediumDraft> media;
  if (interior.media) media = *interior.media;
  // The interior's earlier transforms must not move the new medium.
  if (const auto transform = std::exchange(interior.transform, nullptr)) {
    for (MediumDraft& medium : media) medium.Apply(*transform);
  }
  media.push_back(ParseMedium(context));
  interior.media =
      std::make_shared<const std::vector<MediumDraft>>(std::move(media));
}

Range<Medium> EmitMedia(SceneBuilder& builder,
                        std::span<const MediumDraft> media) {
  std::vector<Medium> records;
  for (const MediumDraft& draft : media) {
    std::vector<Density> densities;
    densities.reserve(draft.densities.size());
    for (const PigmentDraft& density : draft.densities) {
      densities.push_back({EmitPigment(builder, density)});
    }
    records.push_back(draft.record);
    records.back().densities = builder.InternAll<Density>(densities);
  }
  return builder.InternAll<Medium>(records);
}

}  // namespace tileray
