// What decides whether two renders give the same bytes.

#ifndef COMMON_IDENTITY_IDENTITY_H_
#define COMMON_IDENTITY_IDENTITY_H_

#include <string>

#include "common/scene/scene.h"

namespace tileray {

// The release, such as "1.2.0".
const char* TilerayVersion();

// 16 hex digits, from the sources that pixels depend on. Equal on every CPU
// level and architecture.
const char* TracerIdentity();

// 32 hex digits, from all of the scene's tables. Runs at the speed of memory.
std::string SceneFingerprint(const Scene& scene);

}  // namespace tileray

#endif  // COMMON_IDENTITY_IDENTITY_H_
