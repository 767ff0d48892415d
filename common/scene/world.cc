#include "common/scene/world.h"

#include "common/scene/basic_shapes.h"
#include "common/scene/checker.h"
#include "common/scene/functions.h"
#include "common/scene/textures.h"

namespace tileray {

void Light::Check(Checker& checker) const {
  checker.Require(kind <= Kind::kShadowless, "a kind of light");
  for (const uint32_t size : {area_size1, area_size2}) {
    checker.Require(size >= 1 && size <= kMaxAreaLightSide,
                    "a sane area light");
  }
  checker.LinkIfSet(projected_through);
}

void CameraMesh::Check(Checker& checker) const {
  checker.Link(mesh);
  checker.LinkIfSet(transform);
}

void MeshCamera::Check(Checker& checker) const {
  checker.Require(distribution <= Distribution::kByUv, "a distribution");
  checker.Require(meshes.count > 0, "a mesh for the camera");
  checker.Link(meshes);
}

void Camera::Check(Checker& checker) const {
  checker.LinkIfSet(mesh);
  checker.Require(projection <= Projection::kUserDefined, "a projection");
  for (int axis = 0; axis < 3; ++axis) {
    checker.LinkIfSet(location_functions[axis]);
    checker.LinkIfSet(direction_functions[axis]);
  }
  checker.Require(max_blur_samples <= kMaxBlurSamples, "sane blur samples");
  checker.LinkIfSet(bokeh);
  checker.LinkIfSet(normal);
}

void SkyLayer::Check(Checker& checker) const { checker.Link(pigment); }

void Fog::Check(Checker& checker) const {
  checker.Require(octaves >= 1 && octaves <= 10, "1 to 10 octaves");
}

void Rainbow::Check(Checker& checker) const { checker.Link(colors); }

void World::Check(Checker& checker) const {
  checker.Link(objects);
  checker.Require(checker.scene().All<Camera>().size() == 1, "one camera");
  checker.Require(max_trace_level >= 1 && max_trace_level <= kMaxTraceLevel,
                  "a sane max_trace_level");
  checker.Require(noise_generator >= 1 && noise_generator <= 3,
                  "a noise generator");
  checker.Require(number_of_waves >= 1 && number_of_waves <= 1 << 16,
                  "a sane number_of_waves");
}

void AddWorldTables(TableRegistry& registry) {
  registry.Add<Light>("lights");
  registry.Add<Camera>("cameras");
  registry.Add<CameraMesh>("lists of meshes");
  registry.Add<MeshCamera>("mesh cameras");
  registry.Add<SkyLayer>("sky layers");
  registry.Add<Fog>("fogs");
  registry.Add<Rainbow>("rainbows");
  registry.Add<World>("worlds");
}

}  // namespace tileray
