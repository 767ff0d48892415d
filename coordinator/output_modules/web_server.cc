#include "coordinator/output_modules/web_server.h"

#include <httplib.h>

#include <future>
#include <memory>
#include <utility>

namespace tileray {
namespace {

constexpr char kAddress[] = "127.0.0.1";
constexpr char kContentPolicy[] =
    "default-src 'none'; script-src 'unsafe-inline'; style-src "
    "'unsafe-inline'; "
    "connect-src 'self'; img-src data:; frame-ancestors 'none'";

void Answer(const WebHandler& handler, const httplib::Request& request,
            httplib::Response& response) {
  // The port is left out, since an SSH tunnel may change it.
  std::string host = request.get_header_value("Host");
  host = host.substr(0, host.find(':'));
  if (host != kAddress && host != "localhost") {
    response.status = 403;
    return;
  }
  WebResponse page = handler(request.path);
  if (page.content_type.empty()) {
    response.status = 404;
    return;
  }
  response.set_header("Content-Type", page.content_type);
  response.body = std::move(page.body);
}

class HttplibServer : public WebServer {
 public:
  HttplibServer(int port, const WebHandler& handler) {
    // Without SO_REUSEPORT, which would let two renders share a port.
    server_.set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    server_.set_keep_alive_max_count(1);
    server_.set_keep_alive_timeout(1);
    server_.set_payload_max_length(0);
    server_.set_default_headers(
        {{"Content-Security-Policy", kContentPolicy},
         {"X-Content-Type-Options", "nosniff"},
         {"Cross-Origin-Resource-Policy", "same-origin"},
         {"Referrer-Policy", "no-referrer"},
         {"Cache-Control", "no-store"}});
    server_.Get("/[a-z0-9/]{0,128}", std::bind_front(Answer, handler));
    port_ = port == 0 ? server_.bind_to_any_port(kAddress)
            : server_.bind_to_port(kAddress, port) ? port
                                                   : -1;
    if (port_ < 0) return;
    listener_ =
        std::async(std::launch::async, [this] { server_.listen_after_bind(); });
    // Until then, stop() would do nothing.
    while (!server_.is_running() &&
           listener_.wait_for(std::chrono::microseconds(100)) !=
               std::future_status::ready) {
    }
  }
  ~HttplibServer() override { server_.stop(); }

  int port() const override { return port_; }

  void Stop(std::chrono::milliseconds patience) override {
    server_.stop();
    listener_.wait_for(patience);
  }

 private:
  httplib::Server server_;
  int port_ = -1;
  std::future<void> listener_;  // Last, so that it is waited for first.
};

}  // namespace
}  // namespace tileray

tileray::WebServer* TilerayStartWebServer(int port,
                                          const tileray::WebHandler& handler) {
  auto server = std::make_unique<tileray::HttplibServer>(port, handler);
  return server->port() < 0 ? nullptr : server.release();
}
