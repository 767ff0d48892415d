#include "common/scene/objects.h"

#include "common/scene/checker.h"
#include "common/scene/media.h"
#include "common/scene/textures.h"
#include "common/scene/world.h"

namespace tileray {

void Object::Check(Checker& checker) const {
  if (!checker.Require(IsShapeTable(shape_table), "a kind of shape")) return;
  checker.LinkRecords(shape_table, shape, 1);
  checker.LinkIfSet(transform);
  checker.Link(surface);
  checker.LinkIfSet(limits);
}

void Member::Check(Checker& checker) const { checker.Link(object); }

void Group::Check(Checker& checker) const {
  checker.Require(operation <= Operation::kIntersection, "an operation");
  checker.Link(members);
}

void Prototype::Check(Checker& checker) const { checker.Link(whole); }

void Limits::Check(Checker& checker) const {
  checker.Link(clipped_by);
  checker.Link(bounded_by);
}

void Interior::Check(Checker& checker) const {
  checker.Require(dispersion_samples >= 1 && dispersion_samples <= 255,
                  "1 to 255 dispersion samples");
  checker.Link(media);
}

void LightMember::Check(Checker& checker) const { checker.Link(light); }

void Surface::Check(Checker& checker) const {
  for (const PlacedTexture& placed : {outside, inside}) {
    checker.LinkIfSet(placed.texture);
    checker.LinkIfSet(placed.transform);
  }
  checker.Link(interior);
  checker.LinkIfSet(interior_transform);
  checker.Link(group_lights);
}

void AddObjectTables(TableRegistry& registry) {
  registry.Add<Object>("objects");
  registry.Add<Member>("lists of objects");
  registry.Add<Group>("groups");
  registry.Add<Prototype>("prototypes");
  registry.Add<Limits>("clips and bounds");
  registry.Add<Interior>("interiors");
  registry.Add<LightMember>("lists of lights");
  registry.Add<Surface>("surfaces");
  registry.Add<Finish>("finishes");
}

}  // namespace tileray
