#include "coordinator/statements/models/imported_model.h"

#include <algorithm>
#include <span>
#include <utility>

#include "coordinator/language/parser.h"
#include "coordinator/models/closure.h"

namespace tileray {
namespace {

// Along no axis or diagonal, which would graze the edges of a machined part.
constexpr Vec3d kInsideVector = {0.2113, 0.9059, 0.3671};

bool LookAlike(const TextureNode& a, const TextureNode& b) {
  return a.normal == b.normal &&
         std::ranges::equal(std::as_bytes(std::span(&a.finish->record, 1)),
                            std::as_bytes(std::span(&b.finish->record, 1)));
}

}  // namespace

class ImportedModel::PaintedMesh final : public MeshDraft {
 public:
  PaintedMesh(MeshLists lists, ImportedModel& model, TextureNode layer)
      : MeshDraft(std::move(lists)), model_(model), layer_(std::move(layer)) {}

  // Asked of every shape that is placed.
  const TextureDraft* SoleTexture(SceneBuilder& builder) const override {
    if (!model_.lack_.empty()) builder.Refuse(model_.lack_);
    return MeshDraft::SoleTexture(builder);
  }

  ImportedModel& model() const { return model_; }
  const TextureNode& layer() const { return layer_; }

 private:
  ImportedModel& model_;
  TextureNode layer_;
};

ImportedModel::ImportedModel(Model model, std::vector<PigmentDraft> paints,
                             std::string lack)
    : paints_(std::move(paints)), lack_(std::move(lack)) {
  if (IsClosed(model)) lists_.inside_vector = kInsideVector;
  const auto indices = [&](std::vector<Mesh::Corners>& own) {
    return own == model.faces ? MeshLists::Indices{.are_those_of_faces = true}
                              : MeshLists::Indices{std::move(own)};
  };
  lists_.face_normals = indices(model.face_normals);
  lists_.face_uvs = indices(model.face_uvs);
  lists_.face_textures = std::move(model.face_paints);
  lists_.faces = std::move(model.faces);
  lists_.vertices = std::move(model.vertices);
  lists_.normals = std::move(model.normals);
  lists_.uvs = std::move(model.uvs);
  if (lists_.face_textures.empty()) {
    bare_ = std::make_shared<MeshDraft>(std::exchange(lists_, {}));
  }
}

ObjectDraft ImportedModel::NewObject(Context& context) {
  if (lists_.face_textures.empty()) return ObjectDraft::OfShape({bare_});
  ObjectDraft object =
      ObjectDraft::OfShape({Painted(CurrentDefaults(context).layer)});
  object.has_model_colors = true;
  return object;
}

bool ImportedModel::AcceptMaterialModifier(Context& context,
                                           ObjectDraft& object) {
  const Keyword keyword = context.parser.Peek();
  MaterialDraft& material = object.material.Edit();
  const TextureDraft before = material.texture;
  if (!tileray::AcceptMaterialModifier(context, material)) return false;
  if (context.parser.failed() || material.texture.node == before.node) {
    return true;
  }
  ImportedModel& model =
      static_cast<const PaintedMesh&>(object.shape()).model();
  object.has_model_colors =
      keyword == Keyword::kFinish || keyword == Keyword::kNormal;
  object.body = object.has_model_colors ? model.Painted(*material.texture.node)
                                        : model.Bare();
  return true;
}

std::shared_ptr<const ShapeDraft> ImportedModel::Bare() {
  if (bare_ == nullptr) {
    MeshLists lists = lists_;
    lists.face_textures = {};
    bare_ = std::make_shared<MeshDraft>(std::move(lists));
  }
  return bare_;
}

std::shared_ptr<const ShapeDraft> ImportedModel::Painted(
    const TextureNode& layer) {
  for (const auto& known : painted_) {
    if (LookAlike(known->layer(), layer)) return known;
  }
  MeshLists lists = lists_;
  lists.textures.reserve(paints_.size());
  for (const PigmentDraft& pigment : paints_) {
    Summary summary = Summarize(pigment);
    summary.Add(Summarize(layer.normal));
    lists.textures.push_back(
        {std::make_shared<TextureNode>(TextureNode{.pigment = pigment,
                                                   .normal = layer.normal,
                                                   .finish = layer.finish,
                                                   .summary = summary})});
  }
  return painted_.emplace_back(
      std::make_shared<PaintedMesh>(std::move(lists), *this, layer));
}

}  // namespace tileray
