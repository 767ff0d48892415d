// Serves the live view's page, and answers it.

#ifndef COORDINATOR_VIEW_VIEW_SERVER_H_
#define COORDINATOR_VIEW_VIEW_SERVER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/output_modules/web_server.h"
#include "coordinator/progress/progress.h"
#include "coordinator/view/live_view.h"

namespace tileray {

// Every path starts with a secret, since anyone on the machine can reach the
// port. After it come these, where AREA is LEFT/TOP/WIDTH/HEIGHT:
//   changes/VERSION/PICTURE/PREVIEWS/TILES  What a page that has these lacks.
//   detail/PICTURE/AREA/STRIDE              Pixels of a picture being shown.
//   frame/SLOT/AREA/STRIDE                  Pixels of a frame of the strip.
//   values/PICTURE/X/Y                      One pixel, at its full depth.
//   first/AREA                              Renders it first; empty for none.
//   farewell                                The page needs nothing more.
class ViewServer {
 public:
  // All three must outlive the server.
  static absl::StatusOr<std::unique_ptr<ViewServer>> Start(
      int port, LiveView& view, Farm& farm, const Progress& progress);

  std::string Address() const;
  // Ends the view, and lets the last answers reach a page that is open.
  void End();

 private:
  ViewServer(LiveView& view, Farm& farm, const Progress& progress);

  WebResponse Respond(const std::string& path);
  std::optional<std::string> Answer(const std::string& verb,
                                    std::span<const uint32_t> numbers);

  LiveView& view_;
  Farm& farm_;
  const Progress& progress_;
  const std::string secret_;
  std::unique_ptr<WebServer> server_;
};

}  // namespace tileray

#endif  // COORDINATOR_VIEW_VIEW_SERVER_H_
