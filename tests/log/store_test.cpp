#include <fmt/format.h>

#include "log/store/commit_reader.hpp"
#include "log/store/opening.hpp"
#include "log/store/rocks/rocks_log.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/frames.hpp"
#include "tests/support/postgres.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

/// An empty log of each kind in turn.
struct AnyStore {
  Scratch scratch;
#ifdef PARTYLOG_POSTGRES
  std::string kind = GENERATE("memory", "rocksdb", "postgres");
#else
  std::string kind = GENERATE("memory", "rocksdb");
#endif
  std::optional<Postgres> database;
  std::shared_ptr<Log> log = open();
  Generation generation = log->claim({});
  Head head;

  std::shared_ptr<Log> open() {
    if (kind == "memory") return memory_log();
    return open_log(kind == "rocksdb" ? Location{scratch / "log"} : database.emplace().realm("eu"),
                    Access::create);
  }

  Frame frame_of(std::string_view commits) const { return frame_saying(commits, head, generation); }

  void append(std::string_view commits) {
    const Frame frame = frame_of(commits);
    REQUIRE(log->append(head, frame).outcome == Appended::committed);
    head = frame.head();
  }

  std::string read_after(const Head& after) const { return said_after(after, *log); }
};

}  // namespace

TEST_CASE("a store gives back its commits from any position") {
  AnyStore store;
  CHECK(store.read_after({}).empty());
  store.append("abc");
  store.append("d");
  store.append("ef");
  for (std::size_t skipped = 0; skipped <= 6; ++skipped) {
    const Head head = head_at(*store.log, Position{static_cast<std::int64_t>(skipped)});
    CHECK(store.read_after(head) == std::string{"abcdef"}.substr(skipped));
  }
}

TEST_CASE("a store fences a stale head and a replaced writer") {
  AnyStore store;
  const Frame rival = store.frame_of("x");
  store.append("a");
  CHECK(store.log->append({}, rival).outcome == Appended::fenced);

  const Frame late = store.frame_of("y");
  store.generation = store.log->claim({});
  CHECK(store.log->append(store.head, late).outcome == Appended::fenced);
  store.append("b");
  CHECK(store.read_after({}) == "ab");
  CHECK(store.log->claim(Generation{9}) == Generation{9});
}

TEST_CASE("a store prunes a prefix, also within a frame") {
  AnyStore store;
  store.append("ab");
  store.append("cde");
  const Head cut = head_at(*store.log, Position{3});
  store.log->prune({cut, "state"});
  store.append("f");
  CHECK(base_of(*store.log).snapshot == "state");
  CHECK(store.read_after(base_of(*store.log).head) == "def");
  CHECK_THROWS_WITH(store.read_after({}), mentions("was pruned"));
}

TEST_CASE("a store keeps derived data by name") {
  const AnyStore store;
  DerivedData& derived = store.log->derived();
  derived.put("b", "old");
  derived.put("a", "one");
  derived.put("b", "two");
  CHECK(derived.names() == std::vector<std::string>{"a", "b"});
  CHECK(derived.get("b") == "two");
  derived.remove("b");
  CHECK(derived.get("b").empty());
}

TEST_CASE("a store keeps rows in the order of their bytes") {
  const AnyStore store;
  DerivedData& derived = store.log->derived();
  const auto keys = [&](const KeyRange& range, std::size_t most) {
    std::string all;
    for (const KeyValue& row : derived.read_store(StoreNumber{7})->scan(range, most))
      all += row.key + row.value;
    return all;
  };
  auto rows = derived.write_store(StoreNumber{7});
  rows->write(std::vector<KeyValue>{{"\xe9", "3"}, {"a", "2"}, {"B", "1"}, {"\\\"{,", "0"}});
  CHECK(derived.stores() == std::vector{StoreNumber{7}});
  CHECK(keys({"", "\xff"}, 9) ==
        "B1\\\"{,0a2\xe9"
        "3");
  CHECK(keys({"a", "\xe9"}, 9) == "a2");
  rows->write(std::vector<KeyValue>{{"a", ""}, {"B", "4"}});
  rows->remove({"C", "b"});
  CHECK(keys({"", "\xff"}, 9) ==
        "B4\xe9"
        "3");
  CHECK(keys({"", "\xff"}, 1) == "B4");
  rows.reset();
  derived.remove_store(StoreNumber{7});
  CHECK(derived.stores().empty());
}

TEST_CASE("a rewrite appears all at once, and leaves the later hashes as they are") {
  AnyStore store;
  store.append("ab");
  store.append("cd");
  CommitReader early{*store.log, head_at(*store.log, Position{1})};
  const Head third = head_at(*store.log, Position{3});

  const auto rewrite = store.log->rewrite({});
  const Frame first = frame_saying("AB", {}, store.generation);
  Frame sealed = frame_saying("C", first.head(), store.generation);
  sealed.seal(third.hash);
  Frame rest = Frame::parse(store.log->read(third.position)->next().value());
  rest.drop_through(third.position);
  for (const Frame& frame : {first, sealed, rest}) rewrite->add(frame);
  store.append("e");
  CHECK(store.read_after({}) == "abcde");
  rewrite->publish();
  store.append("f");
  CHECK(store.read_after({}) == "ABCdef");
  CHECK(store.read_after(third) == "def");
  CHECK_THROWS_AS(early.advance(), Rewritten);
}

TEST_CASE("no byte of a frame can change unnoticed, whether it is whole, sealed or cut") {
  const std::string how = GENERATE("whole", "sealed", "cut");
  const std::string text = GENERATE(std::string{"abc"}, std::string(300, 'x'));
  Head start{{1}, Position{5}, sha256({"before"})};
  Frame frame = frame_saying(text, start, Generation{});
  if (how == "sealed") frame.seal(sha256({"original"}));
  if (how == "cut") {
    start = {start.log, frame.first(), frame.hashes_after(start).front()};
    frame.drop_through(start.position);
  }
  const std::string sound = frame.bytes();
  REQUIRE(Frame::parse(sound).hashes_after(start).back() == frame.head().hash);
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string changed = sound;
    changed[at] ^= 1;
    try {
      const Frame read = Frame::parse(changed);
      if (read.first() != start.position + 1 || read.hashes_after(start).empty()) continue;
      // What is left is padding, the format, and the generation, which each commit has too.
      FrameReader reader{read};
      Commit last;
      reader.read(read.head().position, last);
      CHECK((read.head() == frame.head() && last.request.origin == text.substr(text.size() - 1)));
    } catch (const Undecodable&) {  // NOLINT(bugprone-empty-catch): noticed.
    } catch (const StoreError&) {   // NOLINT(bugprone-empty-catch): a newer format.
    }
  }
}

TEST_CASE("cutting a frame does not seal its damage in") {
  std::string bytes = frame_saying("xyz", {}, Generation{}).bytes();
  bytes.replace(bytes.rfind("xyz"), 3, "xyZ");
  CHECK_THROWS_AS(Frame::parse(bytes).drop_through(Position{1}), Undecodable);
}

TEST_CASE("a head within a frame outlasts prunes before it, and is of that frame alone") {
  AnyStore store;
  store.append("abcde");
  store.append("f");
  const Head fourth = head_at(*store.log, Position{4});
  for (const int cut : {1, 3}) {
    store.log->prune({head_at(*store.log, Position{cut}), "state"});
    CHECK(contains_head(*store.log, fourth));
    CHECK(store.read_after(fourth) == "ef");
    CHECK_FALSE(Frame::parse(store.log->read({})->next().value()).is_sealed());
  }
  CHECK_FALSE(contains_head(*store.log, {fourth.log, fourth.position}));
  CHECK_FALSE(contains_head(*store.log, {fourth.log, Position{2}, fourth.hash}));
}

TEST_CASE("a frame's commits can be read in any order, and only the frame is needed") {
  const std::string text = "the quick brown fox jumps over the lazy dog";
  FrameReader reader{Frame::parse(frame_saying(text, {.position = Position{100}}, {}).bytes())};
  Commit commit;
  for (const std::size_t index : {7U, 7U, 42U, 0U, 20U}) {
    reader.read(Position{101} + static_cast<std::int64_t>(index), commit);
    CHECK(commit.request.origin == text.substr(index, 1));
  }
}

TEST_CASE("a frame is small, with one commit or with many") {
  World world{Rules::casual()};
  Dice dice{1};
  const auto next_id = [&] {
    const std::string hex = to_hex(sha256({std::to_string(dice.bits())}));
    return fmt::format("{}-{}-{}-{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 4),
                       hex.substr(16, 4), hex.substr(20, 12));
  };
  for (int player = 0; player < 500; ++player)
    world.run({.actor = next_id(), .command = Connect{}, .request_id = next_id()});
  const std::vector<Commit> many{world.commits.end() - 500, world.commits.end()};
  CHECK(frame_after({}, {}, {many.back()}).bytes().size() < 300);
  // Two ids of 16 bytes, and little else.
  CHECK(frame_after({}, {}, many).bytes().size() < many.size() * 34);
}

TEST_CASE("a reader beside a writer sees each durable commit and changes no file", "[threads]") {
  const Scratch scratch;
  World world{{}, open_rocks_log(scratch / "log", Access::create)};
  const auto reader = read_log(scratch / "log");
  History history{*reader, {}};
  CHECK(history.next()->position == Position{1});
  CHECK(history.next() == nullptr);
  world.run("ann", Connect{});
  CHECK(history.next()->request.actor == "ann");
  CHECK_THROWS_AS(reader->claim({}), UsageError);

  world.engine.reset();
  world.log.reset();
  const auto before = files_in(scratch.path());
  CHECK(read_all(*read_log(scratch / "log")).size() == 2);
  CHECK((files_in(scratch.path()) == before));
}

}  // namespace partylog::test
