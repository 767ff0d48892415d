// A model as an object of the scene.

#ifndef COORDINATOR_STATEMENTS_MODELS_IMPORTED_MODEL_H_
#define COORDINATOR_STATEMENTS_MODELS_IMPORTED_MODEL_H_

#include <memory>
#include <string>
#include <vector>

#include "coordinator/models/model.h"
#include "coordinator/statements/basic_shapes/mesh_draft.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/object_draft.h"
#include "coordinator/statements/textures/nodes.h"

namespace tileray {

// Its objects refer to it, so it must last as long as the parse.
class ImportedModel {
 public:
  // `paints` has a pigment for each of the model's. If they are not what the
  // model meant, `lack` says why, and refuses a scene that shows them.
  ImportedModel(Model model, std::vector<PigmentDraft> paints,
                std::string lack);

  // In its own colours, with the default finish.
  ObjectDraft NewObject(Context& context);

  // Reads a texture, a pigment or the like into an object that
  // has_model_colors. A finish or a normal goes with them; a pigment replaces
  // them.
  static bool AcceptMaterialModifier(Context& context, ObjectDraft& object);

 private:
  class PaintedMesh;

  std::shared_ptr<const ShapeDraft> Bare();
  // With the finish and the normal of `layer`.
  std::shared_ptr<const ShapeDraft> Painted(const TextureNode& layer);

  MeshLists lists_;  // With no textures, but their indices.
  std::vector<PigmentDraft> paints_;
  std::string lack_;
  std::shared_ptr<const ShapeDraft> bare_;
  std::vector<std::shared_ptr<const PaintedMesh>> painted_;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_MODELS_IMPORTED_MODEL_H_
