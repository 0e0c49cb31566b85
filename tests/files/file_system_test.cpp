#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <random>
#include <set>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "checkpoints/undo_log.hpp"
#include "clients/files/overlapped.hpp"
#include "clients/files/remote/lease.hpp"
#include "clients/files/remote/read_ahead.hpp"
#include "clients/files/remote/s3_bucket.hpp"
#include "clients/files/spool.hpp"
#include "tests/files/any_folder.hpp"
#include "tests/support/server_control.hpp"

// Tests without a tag hold for every file system. The hidden ones need the server that they are tagged with.
namespace weir::test {
namespace {

using Catch::Contains;
using Names = std::set<std::string>;

Names paths_in(const AnyFolder& folder, const std::vector<FileStatus>& files) {
  Names names;
  for (const FileStatus& file : files)
    names.insert(file.path.substr(folder.path().size() + 1) + (file.is_folder ? "/" : ""));
  return names;
}

/// No stretch of it is like another.
std::string numbered_text(size_t size) {
  std::string text;
  for (const std::string filler(1000, '.'); text.size() < size;) text += std::to_string(text.size()) + filler;
  return text.substr(0, size);
}

bool reads_as(const InputFile& file, std::string_view content, uint64_t offset, size_t size) {
  std::string bytes(std::min<uint64_t>(size, content.size() - offset), '\0');
  file.read(offset, bytes);
  return bytes == content.substr(offset, size);
}

Location located_with(const AnyFolder& folder, const Option& setting) {
  Options settings = folder.settings();
  settings.set(setting);
  return locate(folder.address_of(""), settings);
}

TEST_CASE_METHOD(AnyFolder, "files keep their names and contents, whatever characters those hold") {
  const Names names{"a b", "a+b", "a%2Bb", "100%", "日本語", "k=v&x?y#z", "<a>;'\"~*", "sub folder+/é"};
  for (const std::string& name : names) put(name, name);
  CHECK(paths_in(*this, files().files_below(path())) == names);
  CHECK(paths_in(*this, files().list(path())).contains("sub folder+/"));
  for (const std::string& name : names) {
    CHECK(content_of(*this / name) == name);
    files().remove(*this / name);
  }
  CHECK(files().files_below(path()).empty());
}

TEST_CASE_METHOD(AnyFolder, "a path is a file, a folder or nothing") {
  put("full/file", "12345");
  put("full/_hidden/file", "1");
  put("full/file._COPYING_", "1");
  put("empty", "");
  const FileStatus file = files().status(*this / "full/file").value();
  CHECK((file.size == 5 && !file.is_folder && file.modified > 1'700'000'000'000));
  CHECK(files().status(*this / "full").value().is_folder);
  CHECK(files().status(path()).value().is_folder);
  CHECK_FALSE(files().status(*this / "ful"));
  CHECK(content_of(*this / "empty").empty());
  CHECK(paths_in(*this, visible_files(files(), path())) == Names{"empty", "full/file"});
  CHECK_THROWS_WITH(files().open(*this / "none"), Contains(address_of("none")));
  CHECK_THROWS_WITH(files().make_folder(*this / "empty"), Contains(address_of("empty")));
  CHECK_NOTHROW(files().remove(*this / "none"));
}

TEST_CASE_METHOD(AnyFolder, "a folder that has gone by the time it is searched has no files") {
  CHECK(files().files_below(*this / "gone").empty());
}

TEST_CASE_METHOD(AnyFolder, "a listing may have many pages") {
  const size_t count = files().address_of("").starts_with("s3") ? 1100 : 120;
  run_overlapped(count, [&](size_t i) { files().write(*this / fmt::format("a +{}", i), ""); });
  const std::vector<FileStatus> listed = files().list(path());
  CHECK(listed.size() == count);
  CHECK(paths_in(*this, listed).size() == count);
}

TEST_CASE_METHOD(AnyFolder, "a large file is read in order and at random") {
  const std::string content = numbered_text(35'000'000);
  put("large", content);
  const auto file = files().open(*this / "large");
  REQUIRE(file->status().size == content.size());
  for (size_t offset = 0; offset < content.size(); offset += 500'000)
    REQUIRE(reads_as(*file, content, offset, 524'288));
  std::mt19937 random{Catch::rngSeed()};
  for (int i = 0; i < 20; ++i)
    REQUIRE(reads_as(*file, content, random() % content.size(), 1U << (random() % 24)));
  CHECK(reads_as(*open_local_copy(files(), *this / "large"), content, 0, content.size()));
}

TEST_CASE_METHOD(AnyFolder, "a draft shows once it is published, and never once it is discarded") {
  const auto start = GENERATE(&FileSystem::start_draft, &FileSystem::start_expendable_draft);
  const auto sealed = [&](std::string_view name) {
    const auto draft = (files().*start)(*this / name);
    draft->append(name);
    return draft->seal();
  };
  const std::string kept = sealed("in/kept");
  const std::string doomed = sealed("in/a-tag +");
  (files().*start)(*this / "in/abandoned")->append(std::string(34'000'000, 'x'));
  CHECK(text_in("in").empty());

  files().discard_drafts(path(), "tag", Depth::deep);
  const Location elsewhere = locate(address_of("in/kept"), settings());
  CHECK(elsewhere.files->publish(elsewhere.path, kept));
  CHECK(files().publish(*this / "in/kept", kept));
  CHECK_FALSE(files().publish(*this / "in/a-tag +", doomed));
  CHECK(paths_in(*this, files().files_below(path())) == Names{"in/kept"});
  CHECK(text_in("in") == "in/kept");
}

TEST_CASE_METHOD(AnyFolder, "of several that want a lease at once, one gets it, until it lets go") {
  const Location place = locate(address_of("lease"), settings());
  std::vector<std::unique_ptr<FileLock>> leases(4);
  run_overlapped(leases.size(), [&](size_t i) { leases[i] = take_lease(place, 4000); });
  CHECK(std::count(leases.begin(), leases.end(), nullptr) == 3);
  leases.clear();
  CHECK(take_lease(place, 4000) != nullptr);
}

TEST_CASE_METHOD(AnyFolder, "the lease of a silent holder is waited out, and one that is lost says so") {
  const Location place = locate(address_of("lease"), settings());
  put("lease/7", "300 another-machine 1 renewal");
  const auto start = std::chrono::steady_clock::now();
  const auto lease = take_lease(place, 200);
  REQUIRE(lease != nullptr);
  CHECK(std::chrono::steady_clock::now() - start >= std::chrono::milliseconds{299});
  CHECK_NOTHROW(lease->confirm());

  put("lease/9", "300 another-machine 1 renewal");
  std::this_thread::sleep_for(std::chrono::milliseconds{200});
  CHECK_THROWS_WITH(lease->confirm(), Contains("taken over"));
}

TEST_CASE_METHOD(AnyFolder, "an undo log is replayed newest first wherever it is kept") {
  const auto folder = std::make_shared<const CheckpointFolder>(locate(address_of("state"), settings()));
  checkpoints::UndoLog log{folder, "job", "tag", 0};
  for (const char record : std::string_view{"abcdefghijk"}) log.append({&record, 1});
  std::string replayed;
  checkpoints::replay_undo_logs(*folder, "job", "tag", 0,
                                [&](std::string_view record) { replayed += record; });
  CHECK(replayed == "kjihgfedcba");
}

TEST_CASE("reading in order fetches each byte once, and reading elsewhere fetches little") {
  const std::string content = numbered_text(40'000'000);
  std::atomic<size_t> requests = 0;
  std::atomic<size_t> fetched = 0;
  const auto file = read_ahead({.size = content.size()}, [&](uint64_t offset, size_t size) {
    ++requests;
    fetched += size;
    return content.substr(offset, size);
  });
  for (size_t offset = 0; offset < content.size(); offset += 500'000)
    REQUIRE(reads_as(*file, content, offset, 524'288));
  CHECK(fetched.exchange(0) == content.size());
  CHECK(requests <= 8);
  for (const size_t offset : {20'000'000, 10'000'000, 15'000'000})
    REQUIRE(reads_as(*file, content, offset, 100));
  CHECK(fetched == 3 * least_fetch_size);
}

TEST_CASE("an address is made normal, or refused without its secrets") {
  CHECK(locate("hdfs://master:9000/a//b/./c/").address() == "hdfs://master:9000/a/b/c");
  CHECK(locate("s3a://bucket").address() == "s3a://bucket/");
  CHECK_THROWS_WITH(locate("s3://key:sesame/x@bucket/a"), !Contains("sesame"));
  CHECK_THROWS_WITH(locate("s3://a#b/c"), Contains("not the name of a bucket"));
  CHECK_THROWS_WITH(locate("s3://bucket", {{"s3.access-key", "key"}}), Contains("secret key"));
  CHECK_THROWS_WITH(locate("ftp://host/a"), Contains("ftp"));
  CHECK_THROWS_WITH(locate("hdfs:///a").files->status("/a"), Contains("names no host"));
}

TEST_CASE("a bucket goes into the host or the path") {
  const auto url = [](const char* bucket, FileSettings settings) {
    settings.s3_region = "eu-west-1";
    return S3Bucket{"s3", bucket, settings}.url_of("/a b/c");
  };
  CHECK(url("data", {.s3_endpoint = "s3.example"}) == "https://s3.example/data/a%20b/c");
  CHECK(url("data", {.s3_endpoint = "http://s3.example:81/", .s3_path_style = false}) ==
        "http://data.s3.example:81/a%20b/c");
}

TEST_CASE_METHOD(AnyFolder, "S3 checks the signature, and its refusal shows no secret", "[.s3]") {
  const Location wrong = located_with(*this, {"s3.secret-key", "sesame"});
  CHECK_THROWS_WITH(wrong.files->status(path()), Contains("SignatureDoesNotMatch") && !Contains("sesame"));
  CHECK_THROWS_WITH(locate("s3://nothing", settings()).files->status("/a"), Contains("NoSuchBucket"));
}

TEST_CASE_METHOD(AnyFolder, "an object that is replaced while it is read is refused", "[.s3]") {
  const std::string content = numbered_text(1'000'000);
  put("file", content);
  const auto file = files().open(*this / "file");
  put("file", content + "more");
  CHECK_THROWS_WITH(read_whole(*file), Contains("changed while"));
}

TEST_CASE_METHOD(AnyFolder, "a short outage is ridden out, but a server never seen gets one try", "[.s3]") {
  put("file", "text");
  std::future<std::string> content;
  {
    const ServerOutage outage{"s3"};
    CHECK_THROWS_WITH(locate(address_of(""), settings()).files->list(path()),
                      Contains("cannot reach S3 at " + server_address("s3")));
    content = std::async(std::launch::async, [&] { return content_of(*this / "file"); });
  }
  CHECK(content.get() == "text");
}

TEST_CASE_METHOD(AnyFolder, "of several name nodes, one that cannot be reached is passed over", "[.hdfs]") {
  const Location both = located_with(*this, {"fs.hdfs.http-address", "other://x, " + server_address("hdfs")});
  CHECK(both.files->status(path()).has_value());
}

}  // namespace
}  // namespace weir::test
