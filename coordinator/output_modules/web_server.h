// The module "web-server": HTTP for this machine alone.

#ifndef COORDINATOR_OUTPUT_MODULES_WEB_SERVER_H_
#define COORDINATOR_OUTPUT_MODULES_WEB_SERVER_H_

#include <chrono>
#include <functional>
#include <string>

namespace tileray {

struct WebResponse {
  std::string content_type;  // Empty for no such page.
  std::string body;
};

// Called from several threads, for each GET.
using WebHandler = std::function<WebResponse(const std::string& path)>;

// Listens on 127.0.0.1, and refuses requests for any host but that and
// localhost, so that no web site can reach it by pointing a name of its own at
// it. Pages may load nothing from elsewhere.
class WebServer {
 public:
  // Waits for the requests that are being answered.
  virtual ~WebServer() = default;
  virtual int port() const = 0;
  // Takes no more requests, and waits at most `patience` for the others.
  virtual void Stop(std::chrono::milliseconds patience) = 0;
};

}  // namespace tileray

// Port 0 picks a free one. The caller owns the result; null if the port is
// taken.
extern "C" [[gnu::visibility("default")]] tileray::WebServer*
TilerayStartWebServer(int port, const tileray::WebHandler& handler);

#endif  // COORDINATOR_OUTPUT_MODULES_WEB_SERVER_H_
