#ifndef COORDINATOR_STATEMENTS_LIGHT_MEDIA_STATEMENT_H_
#define COORDINATOR_STATEMENTS_LIGHT_MEDIA_STATEMENT_H_

#include <span>
#include <vector>

#include "common/math/transform.h"
#include "common/scene/media.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/scene_builder.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {

// What a kMediaId value holds.
struct MediumDraft {
  // Moves the densities that it has so far.
  void Apply(const Transform& next);

  Medium record;
  std::vector<PigmentDraft> densities;
};

// Called after the keyword.
MediumDraft ParseMedium(Context& context);
// Reads one more medium of an interior.
void ParseMediumInto(Context& context, InteriorDraft& interior);

Range<Medium> EmitMedia(SceneBuilder& builder,
                        std::span<const MediumDraft> media);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_LIGHT_MEDIA_STATEMENT_H_
