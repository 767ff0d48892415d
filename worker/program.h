#ifndef WORKER_PROGRAM_H_
#define WORKER_PROGRAM_H_

#include <functional>
#include <memory>

#include "common/module/tracer_module.h"
#include "common/net/stream.h"

namespace tileray {

// Lets a test put faults round the real parts of a worker.
struct WorkerWrappers {
  std::function<const TracerModule&(const TracerModule&)> tracer;
  using Wrapper = std::function<std::shared_ptr<StreamHandler>(
      std::shared_ptr<StreamHandler>)>;
  Wrapper session;
  Wrapper relay;
};

// All of tileray-worker. Returns the exit status.
int RunWorker(int argc, char** argv, const WorkerWrappers& wrappers = {});

}  // namespace tileray

#endif  // WORKER_PROGRAM_H_
