// From drafts to Object records: hands down what members inherit, and leaves
// the tracer as flat and as plain a structure as gives the same picture.

#ifndef COORDINATOR_STATEMENTS_OBJECT_EMITTER_H_
#define COORDINATOR_STATEMENTS_OBJECT_EMITTER_H_

#include <cstdint>
#include <vector>

#include "common/scene/objects.h"
#include "coordinator/statements/object_draft.h"
#include "coordinator/statements/prototypes.h"
#include "coordinator/statements/scene_builder.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {

// The objects of the top level.
struct WorldObjects {
  // Those that are drawn in a scene with so many lights.
  const std::vector<Member>& Drawn(size_t lights) const {
    return count + lights < kLeastForTree ? without_tree : members;
  }

  // POV-Ray builds no tree of boxes over fewer objects and lights than this.
  static constexpr size_t kLeastForTree = 3;

  size_t count = 0;
  std::vector<Member> members;
  // The first few objects as they are drawn with no such tree, when the boxes
  // of some shapes cut nothing off.
  std::vector<Member> without_tree;
  Prototypes prototypes;
};

// Emits an object of the top level, with its lights, and appends to `world`
// what it dissolves into.
void EmitWorldObject(SceneBuilder& builder, const ObjectDraft& object,
                     const TextureDraft& default_texture, WorldObjects& world);

// Which drafts the Objects of a Scene came from.
struct DraftTree {
  struct Node {
    const ObjectDraft* draft;
    uint32_t parent;  // The node of the group round it, or kNoIndex.
    bool inverted;
  };

  std::vector<Node> nodes;
  std::vector<uint32_t> node_of_leaf;  // By the index of a shape's Object.
};

// Emits one Object with no textures and no lights.
Id<Object> EmitBareObject(SceneBuilder& builder, const ObjectDraft& object,
                          DraftTree* drafts = nullptr);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_OBJECT_EMITTER_H_
