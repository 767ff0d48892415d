#ifndef COMMON_TRACER_TILE_PAINTER_H_
#define COMMON_TRACER_TILE_PAINTER_H_

#include <memory>

#include "common/module/tracer_module.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/sampling/seams.h"

namespace tileray {

// The arguments must outlive the painter.
std::unique_ptr<Painter> MakePainter(const Stage& stage,
                                     const RenderSettings& settings,
                                     Seams& seams);

}  // namespace tileray

#endif  // COMMON_TRACER_TILE_PAINTER_H_
