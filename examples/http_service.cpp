// Answers HTTP requests from a live aggregate. `http_service 8080` listens on that port of loopback, and
// without an argument on a free one.
//
//     curl -d 'page=/home&visitor=ann' localhost:8080/clicks
//     curl 'localhost:8080/traffic?page=/home'
#include <iostream>

#include <httplib.h>
#include <weir/weir.hpp>

namespace {

struct Click {
  std::string page;
  std::string visitor;
};

struct Traffic {
  int64_t views = 0;
  int64_t visitors = 0;
};

std::string json_of(const Traffic& traffic) {
  return R"({"views":)" + std::to_string(traffic.views) + R"(,"visitors":)" +
         std::to_string(traffic.visitors) + "}\n";
}

void serve(int port) {
  weir::Session session;
  const weir::Feed<Click> clicks{session, "clicks"};
  const weir::LiveMap<std::string, Traffic> traffic{
      session,
      "SELECT page, COUNT(*) AS views, COUNT(DISTINCT visitor) AS visitors FROM clicks GROUP BY page"};

  // The server's threads share both. An overloaded job sheds requests, where `push` would make them wait.
  httplib::Server server;
  server.Post("/clicks", [&](const httplib::Request& request, httplib::Response& response) {
    const bool taken = clicks.try_push({request.get_param_value("page"), request.get_param_value("visitor")});
    response.status = taken ? 202 : 503;
  });
  server.Get("/traffic", [&](const httplib::Request& request, httplib::Response& response) {
    const Traffic found = traffic.find(request.get_param_value("page")).value_or(Traffic{});
    response.set_content(json_of(found), "application/json");
  });

  const std::string host = "127.0.0.1";
  if (port == 0) {
    port = server.bind_to_any_port(host);
  } else if (!server.bind_to_port(host, port)) {
    throw std::runtime_error{"the port is taken"};
  }
  std::cout << "http://" << host << ':' << port << '\n' << std::flush;
  server.listen_after_bind();
}

}  // namespace

int main(int count, char** words) try {
  serve(count > 1 ? std::stoi(words[1]) : 0);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
