#ifndef COMMON_TRACER_TILE_PAINTER_H_
#define COMMON_TRACER_TILE_PAINTER_H_

#include <memory>

#include "common/module/tracer_module.h"
#include "common/tracer/core/stage.h"

namespace tileray {

// `stage` and `settings` must outlive the painter.
std::unique_ptr<Painter> MakePainter(const Stage& stage,
                                     const RenderSettings& settings);

}  // namespace tileray

#endif  // COMMON_TRACER_TILE_PAINTER_H_
