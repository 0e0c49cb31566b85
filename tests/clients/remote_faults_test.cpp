#include <deque>
#include <mutex>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <httplib.h>

#include "clients/files/file_system.hpp"

// Faults that the documentation of S3 and WebHDFS describes, and that a real server cannot be made to show.
namespace weir::test {
namespace {

using Catch::Contains;

struct Answer {
  int status = 200;
  std::string body;
  /// Where it redirects to.
  std::string location;
};

/// Gives the answers in order, whatever it is asked.
class ScriptedServer {
public:
  explicit ScriptedServer(std::deque<Answer> answers) : answers_{std::move(answers)} {
    const auto answer = [this](const httplib::Request&, httplib::Response& response) { respond(response); };
    server_.Get(".*", answer).Put(".*", answer).Post(".*", answer).Delete(".*", answer);
    server_.set_keep_alive_max_count(1);
    url_ = fmt::format("http://127.0.0.1:{}", server_.bind_to_any_port("127.0.0.1"));
    listener_ = std::jthread{[this] { server_.listen_after_bind(); }};
    while (!server_.is_running()) std::this_thread::yield();
  }
  ScriptedServer(const ScriptedServer&) = delete;
  ScriptedServer& operator=(const ScriptedServer&) = delete;
  ~ScriptedServer() { server_.stop(); }

  const std::string& url() const { return url_; }
  std::shared_ptr<const FileSystem> as_s3() const {
    return locate("s3://b", {{"s3.endpoint", url_}, {"s3.access-key", "a"}, {"s3.secret-key", "s"}}).files;
  }
  std::shared_ptr<const FileSystem> as_hdfs() const {
    return locate("hdfs://h", {{"fs.hdfs.http-address", url_}}).files;
  }
  bool has_given_all() const {
    const std::scoped_lock lock{mutex_};
    return answers_.empty();
  }

private:
  void respond(httplib::Response& response) {
    const std::scoped_lock lock{mutex_};
    response.status = answers_.empty() ? 501 : answers_.front().status;
    if (answers_.empty()) return;
    response.body = answers_.front().body;
    if (!answers_.front().location.empty()) response.set_header("Location", answers_.front().location);
    answers_.pop_front();
  }

  mutable std::mutex mutex_;
  std::deque<Answer> answers_;
  httplib::Server server_;
  std::string url_;
  std::jthread listener_;
};

Answer s3_error(int status, std::string_view code) {
  return {status, fmt::format("<Error><Code>{}</Code></Error>", code)};
}

Answer thrown(std::string_view name) {
  return {403, fmt::format(R"({{"RemoteException": {{"exception": "{0}", "message": "{0}"}}}})", name)};
}

}  // namespace

TEST_CASE("S3 is asked again after a passing error, whatever its status") {
  const ScriptedServer server{{s3_error(200, "InternalError"),
                               s3_error(400, "RequestTimeout"),
                               s3_error(503, "SlowDown"),
                               {200, "<CompleteMultipartUploadResult/>"}}};
  CHECK(server.as_s3()->publish("/file", "upload tag"));
  CHECK(server.has_given_all());
}

TEST_CASE("S3 is asked again if its document breaks off") {
  const std::string start = "<?xml version=\"1.0\"?>\n";
  SECTION("of an upload's completion") {
    const ScriptedServer server{
        {{200, start + "  "}, {200}, {200, start + "<CompleteMultipartUploadResult/>"}}};
    CHECK(server.as_s3()->publish("/file", "upload tag"));
    CHECK(server.has_given_all());
  }
  SECTION("of a copy, before the original is removed") {
    const ScriptedServer server{{{200, start}, {200, start + "<CopyObjectResult/>"}, {204}}};
    CHECK(server.as_s3()->publish("/file", ""));
    CHECK(server.has_given_all());
  }
  SECTION("of a listing") {
    const std::string page = start + "<ListBucketResult><Contents><Key>folder/file</Key></Contents>";
    const ScriptedServer server{{{200, page}, {200, page + "</ListBucketResult>"}}};
    CHECK(server.as_s3()->list("/folder").size() == 1);
  }
}

TEST_CASE("an object may look like an error of S3") {
  const Answer object = s3_error(200, "InternalError");
  const ScriptedServer server{{object}};
  CHECK(read_whole(*server.as_s3()->open("/file")) == object.body);
}

TEST_CASE("a folder on S3 exists though its listing starts with an empty page") {
  const auto page = [](std::string_view content) {
    return Answer{200, fmt::format("<ListBucketResult>{}</ListBucketResult>", content)};
  };
  const ScriptedServer server{
      {{404},
       page("<IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>"),
       page("<Contents><Key>folder/file</Key></Contents>")}};
  CHECK(server.as_s3()->status("/folder").value_or(FileStatus{}).is_folder);
}

TEST_CASE("a name node is waited for while it takes over, but not if it denies access") {
  const ScriptedServer server{{thrown("StandbyException"),
                               thrown("RetriableException"),
                               thrown("SafeModeException"),
                               {200},
                               thrown("AccessControlException")}};
  const auto files = server.as_hdfs();
  CHECK_NOTHROW(files->make_folder("/folder"));
  CHECK_THROWS_WITH(files->make_folder("/folder"), Contains("AccessControlException"));
}

TEST_CASE("when a data node fails, the name node is asked for another") {
  const ScriptedServer broken{{{500}}};
  const ScriptedServer sound{{{201}}};
  const ScriptedServer names{{{307, "", broken.url() + "/file"}, {307, "", sound.url() + "/file"}}};
  names.as_hdfs()->write("/file", "text");
  CHECK(sound.has_given_all());
}

}  // namespace weir::test
