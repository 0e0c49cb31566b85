#include "web/server.hpp"

#include <array>
#include <system_error>
#include <thread>

#include <httplib.h>

#include "core/errors.hpp"
#include "core/host_port.hpp"
#include "web/jobs_json.hpp"
#include "web/prometheus.hpp"
#include "weir/clock.hpp"

namespace weir::web {
namespace {

using httplib::Request;
using httplib::Response;

struct PageFile {
  std::string_view name;
  std::string_view text;
};

constexpr auto page_files = std::to_array<PageFile>({
#include "page_files.inc"
});

std::string media_type_of(std::string_view file) {
  if (file.ends_with(".js")) return "text/javascript; charset=utf-8";
  return file.ends_with(".css") ? "text/css; charset=utf-8" : "text/html; charset=utf-8";
}

void add_page(httplib::Server& http) {
  for (const PageFile& file : page_files) {
    http.Get(file.name == "index.html" ? "/" : fmt::format("/{}", file.name),
             [&file](const Request&, Response& response) {
               response.set_content(file.text.data(), file.text.size(), media_type_of(file.name));
             });
  }
  http.set_default_headers({{"Content-Security-Policy", "default-src 'self'; img-src data:"},
                            {"X-Content-Type-Options", "nosniff"},
                            {"Cache-Control", "no-store"}});
}

void add_readings(httplib::Server& http, const Server::ListJobs& list_jobs) {
  http.Get("/jobs.json", [list_jobs](const Request&, Response& response) {
    response.set_content(jobs_json(list_jobs(), system_clock()->now()), "application/json; charset=utf-8");
  });
  http.Get("/metrics", [list_jobs](const Request&, Response& response) {
    response.set_content(prometheus_text(list_jobs()), "text/plain; version=0.0.4; charset=utf-8");
  });
  http.Get("/health", [](const Request&, Response& response) { response.set_content("ok\n", "text/plain"); });
}

/// Any site can point a name of its own at the loopback address, and would then be let read the page.
httplib::Server::HandlerResponse refuse_foreign_names(const Request& request, Response& response) {
  const std::string host = request.get_header_value("Host");
  const std::optional<HostPort> named = HostPort::parse(host);
  if (is_loopback(named.value_or(HostPort::parse(host + ":80").value_or(HostPort{})).host))
    return httplib::Server::HandlerResponse::Unhandled;
  response.status = 421;
  response.set_content("weir listens on the loopback interface, and answers only as localhost.\n",
                       "text/plain");
  return httplib::Server::HandlerResponse::Handled;
}

void set_limits(httplib::Server& http) {
  http.new_task_queue = [] { return std::make_unique<httplib::ThreadPool>(4).release(); };
  // An open connection holds a thread, and delays the program's end.
  http.set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_read_timeout(1).set_payload_max_length(0);
  // The library's default lets a second program share the port unnoticed.
  http.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
}

HostPort parse_address(std::string_view text) {
  std::optional<HostPort> address = HostPort::parse(text);
  if (!address) address = HostPort::parse(fmt::format(":{}", text));
  if (!address) throw input_error("expected HOST:PORT for the web page, but found {}", quoted_excerpt(text));
  if (address->host.empty()) address->host = "127.0.0.1";
  return *address;
}

/// Returns the port.
int bind_to(httplib::Server& http, const HostPort& address) {
  errno = EADDRNOTAVAIL;
  const int port = address.port == 0 ? http.bind_to_any_port(address.host) : address.port;
  if (port > 0 && (address.port == 0 || http.bind_to_port(address.host, port))) return port;
  const std::string cause = std::generic_category().message(errno);
  throw environment_error("cannot serve the web page at {}: {}", printable(address.to_string()), cause);
}

}  // namespace

struct Server::Listener {
  httplib::Server http;
  std::jthread thread;
};

Server::Server(std::string_view address, const ListJobs& list_jobs)
    : listener_{std::make_unique<Listener>()} {
  HostPort place = parse_address(address);
  httplib::Server& http = listener_->http;
  set_limits(http);
  add_page(http);
  add_readings(http, list_jobs);
  if (is_loopback(place.host)) http.set_pre_routing_handler(refuse_foreign_names);
  place.port = bind_to(http, place);
  url_ = fmt::format("http://{}/", place.to_string());
  listener_->thread = std::jthread{[&http] { http.listen_after_bind(); }};
  // Until then it would miss a stop.
  while (!http.is_running()) std::this_thread::yield();
}

Server::~Server() { listener_->http.stop(); }

}  // namespace weir::web
