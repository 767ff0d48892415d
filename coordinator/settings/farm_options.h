// Which threads and machines are to render.

#ifndef COORDINATOR_SETTINGS_FARM_OPTIONS_H_
#define COORDINATOR_SETTINGS_FARM_OPTIONS_H_

#include <cstdint>
#include <functional>
#include <string>

#include "common/pool/priority.h"

namespace tileray {

inline constexpr double kDefaultWaitSeconds = 60;

struct FarmOptions {
  // Separated by commas or white space: HOST, HOST:PORT, [IPV6]:PORT,
  // ssh://[USER@]HOST[:PORT], @FILE and `local`. Empty means `local`, which
  // opens no socket.
  std::string workers;
  int threads = 0;  // For `local`; 0 for DefaultThreadCount().
  uint32_t tile_size =
      0;                 // The side of every tile; 0 to fit tiles to the work.
  std::string key_file;  // Empty for TILERAY_KEY, or else the usual place.
  // How long frames wait while there is no worker. May be infinite.
  double wait_seconds = kDefaultWaitSeconds;
  // Takes one line for the user, such as the loss of a worker. Called from any
  // thread; it must not call the Farm.
  std::function<void(const std::string&)> notify;

  Priority priority = Priority::kNormal;
  // These two are for `tileray status` and workers' logs. Progress runs from 0
  // to 1, and is asked from any thread.
  std::string scene_name;
  std::function<double()> progress = [] { return 0; };
  // Hears who has run `tileray cancel`, and should end the program. Called as
  // `notify` is.
  std::function<void(const std::string& who)> on_cancel;
};

}  // namespace tileray

#endif  // COORDINATOR_SETTINGS_FARM_OPTIONS_H_
