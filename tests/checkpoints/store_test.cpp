#include <catch2/catch.hpp>

#include "checkpoints/frames.hpp"
#include "checkpoints/job_store.hpp"
#include "checkpoints/undo_log.hpp"
#include "tests/support/files.hpp"

namespace weir::checkpoints {
namespace {

using Kind = CheckpointFolder::Kind;
using test::read_file;
using test::write_file;

struct Stored {
  test::TemporaryFolder place;
  std::shared_ptr<const CheckpointFolder> folder = std::make_shared<CheckpointFolder>(locate(place.path()));
  JobStore store{folder, "job"};

  void publish(uint64_t number) {
    store.add({.records = "some state"});
    store.publish({number, {NodeRecord{.name = "GROUP BY"}}});
  }
  uint64_t latest() const {
    return store.latest([](const std::string&) {})->manifest().number;
  }
};

TEST_CASE_METHOD(Stored, "a checkpoint with any byte changed, or cut short anywhere, is never loaded") {
  publish(1);
  publish(2);
  REQUIRE(latest() == 2);
  const std::string path = place / "job.2.checkpoint";
  const std::string sound = read_file(path);
  for (size_t at = 0; at < sound.size(); ++at) {
    std::string changed = sound;
    changed[at] = static_cast<char>(~changed[at]);
    for (const std::string& damaged : {changed, sound.substr(0, at)}) {
      write_file(path, damaged);
      REQUIRE(latest() == 1);
    }
  }
  write_file(place / "job.1.checkpoint", "");
  CHECK_THROWS_WITH(latest(), Catch::Contains("no sound one"));
}

TEST_CASE_METHOD(Stored, "a checkpoint of another format is refused, not passed over") {
  publish(1);
  append_frame(*folder->create({"job", 2, Kind::checkpoint}), "weir checkpoint 99");
  CHECK_THROWS_WITH(latest(), Catch::Contains("weir checkpoint 99"));
}

TEST_CASE_METHOD(Stored, "two checkpoints are kept, and the files of others are left alone") {
  write_file(place / "my.notes.checkpoint", "mine");
  for (uint64_t number = 1; number <= 5; ++number) publish(number);
  CHECK(folder->list("job", Kind::checkpoint).size() == 2);
  folder->clear();
  CHECK(folder->list("job", Kind::checkpoint).empty());
  CHECK(read_file(place / "my.notes.checkpoint") == "mine");
}

TEST_CASE("a folder that was being cleared is cleared by its next owner") {
  const test::TemporaryFolder place;
  write_file(place / "weir.clearing", "");
  write_file(place / "job.7.finished", "");
  CHECK(CheckpointFolder{locate(place.path())}.list("job", Kind::finished).empty());
}

TEST_CASE_METHOD(Stored, "undo logs are replayed newest first, back to a checkpoint, without a torn end") {
  UndoLog log{folder, "job", "tag", 0};
  for (const int number : {1, 2, 3}) {
    log.start(number);
    log.append(std::to_string(number) + "a");
    log.append(std::to_string(number) + "b");
  }
  UndoLog{folder, "job", "other", 0}.append("not ours");
  const std::string newest = place / "job.3.tag-0.undo";
  write_file(newest, read_file(newest).substr(0, read_file(newest).size() - 1));

  std::string replayed;
  replay_undo_logs(*folder, "job", "tag", 2, [&](std::string_view record) { replayed += record; });
  CHECK(replayed == "3a2b2a");
}

TEST_CASE_METHOD(Stored, "damage before the end of an undo log is refused") {
  UndoLog log{folder, "job", "tag", 0};
  log.append("first");
  log.append("second");
  const std::string path = place / "job.0.tag-0.undo";
  std::string content = read_file(path);
  content[content.find("first")] = 'F';
  write_file(path, content);
  CHECK_THROWS_WITH(replay_undo_logs(*folder, "job", "tag", 0, [](std::string_view) {}),
                    Catch::Contains("is damaged"));
}

}  // namespace
}  // namespace weir::checkpoints
