#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "clients/files/file_system.hpp"
#include "tests/clients/scripted_server.hpp"

// Faults that the documentation of S3 and WebHDFS describes, and that a real server cannot be made to show.
namespace weir::test {
namespace {

using Catch::Contains;

std::shared_ptr<const FileSystem> as_s3(const ScriptedServer& server) {
  return locate("s3://b", {{"s3.endpoint", server.url()}, {"s3.access-key", "a"}, {"s3.secret-key", "s"}})
      .files;
}

std::shared_ptr<const FileSystem> as_hdfs(const ScriptedServer& server) {
  return locate("hdfs://h", {{"fs.hdfs.http-address", server.url()}}).files;
}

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
  CHECK(as_s3(server)->publish("/file", "upload tag"));
  CHECK(server.has_given_all());
}

TEST_CASE("S3 is asked again if its document breaks off") {
  const std::string start = "<?xml version=\"1.0\"?>\n";
  SECTION("of an upload's completion") {
    const ScriptedServer server{
        {{200, start + "  "}, {200}, {200, start + "<CompleteMultipartUploadResult/>"}}};
    CHECK(as_s3(server)->publish("/file", "upload tag"));
    CHECK(server.has_given_all());
  }
  SECTION("of a copy, before the original is removed") {
    const ScriptedServer server{{{200, start}, {200, start + "<CopyObjectResult/>"}, {204}}};
    CHECK(as_s3(server)->publish("/file", ""));
    CHECK(server.has_given_all());
  }
  SECTION("of a listing") {
    const std::string page = start + "<ListBucketResult><Contents><Key>folder/file</Key></Contents>";
    const ScriptedServer server{{{200, page}, {200, page + "</ListBucketResult>"}}};
    CHECK(as_s3(server)->list("/folder").size() == 1);
  }
}

TEST_CASE("an object may look like an error of S3") {
  const Answer object = s3_error(200, "InternalError");
  const ScriptedServer server{{object}};
  CHECK(read_whole(*as_s3(server)->open("/file")) == object.body);
}

TEST_CASE("a folder on S3 exists though its listing starts with an empty page") {
  const auto page = [](std::string_view content) {
    return Answer{200, fmt::format("<ListBucketResult>{}</ListBucketResult>", content)};
  };
  const ScriptedServer server{
      {{404},
       page("<IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>"),
       page("<Contents><Key>folder/file</Key></Contents>")}};
  CHECK(as_s3(server)->status("/folder").value_or(FileStatus{}).is_folder);
}

TEST_CASE("a name node is waited for while it takes over, but not if it denies access") {
  const ScriptedServer server{{thrown("StandbyException"),
                               thrown("RetriableException"),
                               thrown("SafeModeException"),
                               {200},
                               thrown("AccessControlException")}};
  const auto files = as_hdfs(server);
  CHECK_NOTHROW(files->make_folder("/folder"));
  CHECK_THROWS_WITH(files->make_folder("/folder"), Contains("AccessControlException"));
}

TEST_CASE("when a data node fails, the name node is asked for another") {
  const ScriptedServer broken{{{500}}};
  const ScriptedServer sound{{{201}}};
  const ScriptedServer names{{{307, "", broken.url() + "/file"}, {307, "", sound.url() + "/file"}}};
  as_hdfs(names)->write("/file", "text");
  CHECK(sound.has_given_all());
}

}  // namespace weir::test
