#include "common/module/tracer_module.h"

const tileray::TracerModule* TilerayTracerModule() { return nullptr; }
