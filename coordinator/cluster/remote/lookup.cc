#include "coordinator/cluster/remote/lookup.h"

#include <utility>

#include "common/system/thread.h"

namespace tileray {

void LookUp(const HostPort& name, std::function<void(Addresses)> done) {
  constexpr int kLookupsAtOnce = 16;
  static Executor& resolvers = *new Executor(kLookupsAtOnce);
  resolvers.Post([name, done = std::move(done)] { done(Resolve(name)); });
}

}  // namespace tileray
