#ifndef COMMON_TRACER_DEPTH_PAINTER_H_
#define COMMON_TRACER_DEPTH_PAINTER_H_

#include <memory>

#include "common/module/tracer_module.h"
#include "common/tracer/core/stage.h"

namespace tileray {

// For SampleType::kDepth. `stage` must outlive the painter.
std::unique_ptr<Painter> MakeDepthPainter(const Stage& stage,
                                          const RenderSettings& settings);

}  // namespace tileray

#endif  // COMMON_TRACER_DEPTH_PAINTER_H_
