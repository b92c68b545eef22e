#include <fmt/format.h>

#include <partylog/replay/verify.hpp>

#include "log/store/commit_reader.hpp"
#include "log/store/rocks/database.hpp"
#include "log/store/rocks/rocks_log.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/frames.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

namespace fs = std::filesystem;

constexpr int commits_of_a_writer = 1500;

Frame frame_at(const fs::path& directory, Position position) {
  const auto log = read_log(directory);
  return Frame::parse(log->read(position)->next().value());
}

/// A log of three writers, as a crash of the last would leave it: a table file for each of the
/// first two, and the commits of the third in the write-ahead log.
struct Crash : Scratch {
  Crash() {
    for (std::int64_t writer = 0; writer < 3; ++writer) {
      World world{{}, open_rocks_log(*this / "live", Access::write_or_create)};
      while (number(world.state().position) < commits_of_a_writer * (writer + 1)) {
        // Text that does not compress, so that each file has several of RocksDB's blocks.
        const std::string text = to_hex(sha256({std::to_string(number(world.state().position))}));
        world.engine->decide({.actor = "ann",
                              .command = Connect{.name = text},
                              .origin = to_hex(sha256({text, "1"})) + to_hex(sha256({text, "2"}))},
                             {}, start);
        if (number(world.state().position) % 50 == 0) world.engine->flush();
      }
      if (writer == 2) fs::copy(*this / "live/commits", *this / "commits");
    }
    fs::create_directory(*this / "log");
    fs::rename(*this / "commits", *this / "log/commits");
    fs::copy(*this / "live/HEAD", *this / "log/HEAD");
  }
};

/// A shell with its own copy of the crash.
struct Crashed : Shell {
  Crashed() {
    static const Crash crash;
    fs::copy(crash.path(), path(), fs::copy_options::recursive);
  }

  /// The last such file of the database that is not empty.
  fs::path last(std::string_view part) const {
    fs::path found;
    for (const auto& [path, content] : files_in(*this / "log/commits")) {
      if (!content.empty() && path.filename().string().find(part) != std::string::npos)
        found = path;
    }
    return found;
  }

  void harm(std::string_view part, std::string_view how) const {
    const fs::path file = part == "HEAD" ? *this / "log/HEAD" : last(part);
    std::string bytes = read_file(file);
    const std::size_t middle = bytes.size() / 2;
    if (how == "flip") bytes[middle] ^= 4;
    if (how == "flip at the start") bytes[100] ^= 4;
    if (how == "zero") std::fill_n(&bytes[middle], std::min<std::size_t>(4096, middle), '\0');
    if (how == "zero a block") std::fill_n(&bytes[32768], 32768, '\0');
    if (how == "cut") bytes.resize(middle);
    write_file(file, bytes);
    if (how == "delete") fs::remove(file);
  }

  /// Changes the database behind partylog's back.
  void tamper(const std::function<void(rocksdb::DB&)>& change) const {
    const rocks::PrunedFrames none;
    change(*rocks::open_primary(*rocksdb::Env::Default(), *this / "log/commits", none).db);
  }

  /// Checks all that is promised of a damaged log, and returns the position that `verify` names.
  std::int64_t check_damage() const {
    const auto evidence = files_in(*this / "log");
    const Ran verified = (*this)("partylog verify log --json");
    REQUIRE(verified.status == 1);
    const std::int64_t position = verified.answer().at("position").as_int64();

    const Ran history = (*this)("partylog history log --json");
    CHECK(history.status == 1);
    CHECK(history.out ==
          (*this)(fmt::format("partylog history live --json | sed -n 1,{}p", position - 1)).out);
    CHECK((*this)("partylog show log --json").answer().at("position") == position - 1);
    const Ran writer = (*this)("partylog apply log");
    CHECK(writer.status == 3);
    CHECK_THAT(writer.err, mentions("salvage"));
    CHECK((*this)("partylog backup log copy").status == 1);

    const auto salvaged =
        (*this)(fmt::format(
                    R"(partylog salvage log copy --json; partylog replay live --json --position {}
                                                 echo '{{"do":"resume"}}' | partylog apply copy --json --max-clock-leap never)",
                    position - 1))
            .lines();
    REQUIRE(salvaged.size() == 3);
    CHECK(salvaged[0].at("digest") == salvaged[1].at("digest"));
    CHECK(salvaged[2].at("position") == position);
    CHECK((files_in(*this / "log") == evidence));
    return position;
  }
};

}  // namespace

TEST_CASE("damage to a file is named, left as it is, and salvaged up to") {
  constexpr int second = commits_of_a_writer + 1;
  constexpr int third = 2 * commits_of_a_writer + 1;
  constexpr int end = 3 * commits_of_a_writer + 1;
  const auto [file, how, earliest, latest] =
      GENERATE_COPY(table<std::string, std::string, int, int>({
          {".log", "flip", third + 500, third + 1000},
          {".log", "zero", third + 500, third + 1000},
          {".log", "zero a block", third + 50, third + 500},
          {".log", "cut", third + 500, third + 1000},
          {".log", "delete", third, third},
          {".sst", "flip", second + 1, second + 1000},
          {".sst", "flip at the start", second, second},
          {".sst", "zero", second + 1, second + 1000},
          {".sst", "cut", second, second},
          {".sst", "delete", second, second},
          {"MANIFEST", "flip", end, end},
          {"MANIFEST", "delete", end, end},
          {"CURRENT", "delete", end, end},
          {"HEAD", "cut", end, end},
          {"HEAD", "delete", end, end},
      }));
  INFO(how << " " << file);
  const Crashed log;
  log.harm(file, how);
  const std::int64_t position = log.check_damage();
  CHECK(position >= earliest);
  CHECK(position <= latest);
}

TEST_CASE("a crashed log that is whole verifies") {
  CHECK(Crashed{}("partylog verify log --json").answer().at("position") == 4500);
}

TEST_CASE("a gap, a changed commit and a commit from another log are damage") {
  const std::string how = GENERATE("gap", "changed", "foreign");
  INFO(how);
  const Crashed log;
  const Frame frame = frame_at(log / "log", Position{2000});
  const std::string key = rocks::key_of(frame.head().position);
  std::string changed = frame.bytes();
  // The end of a frame is padded to eight bytes.
  changed[changed.size() - 16] ^= 1;
  std::vector<Commit> commits(
      static_cast<std::size_t>(number(frame.head().position - number(frame.first()) + 1)));
  FrameReader reader{frame};
  for (Position next = frame.first(); Commit& commit : commits)
    reader.read(std::exchange(next, next + 1), commit);
  const Frame foreign =
      frame_after({.log = {1}, .position = frame.first() - 1}, frame.generation(), commits);

  log.tamper([&](rocksdb::DB& db) {
    REQUIRE((how == "gap" ? db.Delete({}, key)
                          : db.Put({}, key, how == "changed" ? changed : foreign.bytes()))
                .ok());
  });
  CHECK(log.check_damage() == number(frame.first()));
}

TEST_CASE("old damage need not cost the present state", "[any system]") {
  const Shell shell;
  const auto before =
      shell(
          R"(partylog init log >&2; partylog simulate log --commands 20000 >&2; partylog verify log --json
    truncate -s 99 log/derived/search-0/*.sst; partylog verify log --json)")
          .lines();
  CHECK_THAT(json::serialize(before.at(1).at("notes")), mentions("The index is damaged"));

  const Ran ran = shell(
      R"(printf XXXX | dd of=$(ls -S log/commits/*.sst | head -n 1) bs=1 seek=100000 conv=notrunc status=none
    partylog salvage log early >&2; partylog salvage log late --latest --json; partylog simulate late --commands 10 >&2)");
  CHECK(ran.status == 0);
  CHECK_THAT(ran.err, mentions("That is at least"));
  CHECK(ran.answer().at("digest") == before.at(0).at("digest"));
}

TEST_CASE("a log in a newer format is refused by name") {
  const Crashed log;
  std::string bytes = frame_at(log / "log", Position{4500}).bytes();
  constexpr std::size_t format_offset = 16;  // After the segment table and the root pointer.
  bytes[format_offset] = 99;
  log.tamper(
      [&](rocksdb::DB& db) { REQUIRE(db.Put({}, rocks::key_of(Position{4500}), bytes).ok()); });
  for (const char* script : {"partylog verify log", "partylog show log", "partylog apply log",
                             "partylog salvage log copy"}) {
    const Ran ran = log(script);
    CHECK(ran.status == 3);
    CHECK_THAT(ran.err, mentions("in format 99"));
  }
}

}  // namespace partylog::test
