// A worker's last words. They let a coordinator find the tile that crashes
// workers after one or two deaths, and blame no other.

#ifndef WORKER_CRASH_NOTICE_H_
#define WORKER_CRASH_NOTICE_H_

#include <functional>

#include "common/pool/tracer_pool.h"

namespace tileray {

// When a pool's thread crashes, `tell` runs on a healthy thread, and the
// process dies a moment later as it would have. Call it once.
void InstallCrashNotice(std::function<void(const TracerPool::Activity&)> tell);

// Makes this work on the calling thread even if its stack overflows.
void GiveThreadASignalStack();

}  // namespace tileray

#endif  // WORKER_CRASH_NOTICE_H_
