#ifndef COORDINATOR_STATEMENTS_LIGHT_INDIRECT_DRAFT_H_
#define COORDINATOR_STATEMENTS_LIGHT_INDIRECT_DRAFT_H_

#include <cstdint>

#include "common/scene/objects.h"

namespace tileray {

// What an object's `photons` and `radiosity` blocks say.
struct IndirectDraft {
  bool IsEmpty() const { return mentioned == 0 && importance == 0; }
  // Over what the groups round the object have said.
  void ApplyTo(Surface& surface) const;

  uint8_t photons = 0;    // PhotonFlags.
  uint8_t mentioned = 0;  // Those of them that it sets, or clears.
  float photon_spacing = 1;
  float importance = 0;  // 0 if not given.
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_LIGHT_INDIRECT_DRAFT_H_
