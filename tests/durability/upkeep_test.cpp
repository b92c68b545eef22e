// What is left in a log's directory, and whose it is.

#include <atomic>
#include <fstream>
#include <thread>

#include <rocksdb/file_system.h>
#include <unistd.h>

#include <partylog/replay/reader.hpp>

#include "log/store/rocks/database.hpp"
#include "log/store/rocks/rocks_log.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/faulty_disk.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/stored_text.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

/// While `refuses` is set, no file whose path contains `part` can be deleted.
class StubbornDisk final : public rocksdb::FileSystemWrapper {
 public:
  explicit StubbornDisk(std::string part)
      : FileSystemWrapper(rocksdb::FileSystem::Default()), part_(std::move(part)) {}

  const char* Name() const override { return "StubbornDisk"; }
  rocksdb::IOStatus DeleteFile(const std::string& path, const rocksdb::IOOptions& options,
                               rocksdb::IODebugContext* debug) override {
    if (refuses && path.find(part_) != std::string::npos && std::filesystem::exists(path))
      return rocksdb::IOStatus::IOError("undeletable", path);
    return target()->DeleteFile(path, options, debug);
  }
  rocksdb::IOStatus GetChildren(const std::string& path, const rocksdb::IOOptions& options,
                                std::vector<std::string>* names,
                                rocksdb::IODebugContext* debug) override {
    ++listings;
    return target()->GetChildren(path, options, names, debug);
  }

  std::atomic<bool> refuses = false;
  /// How often a directory has been listed.
  std::atomic<int> listings = 0;

 private:
  std::string part_;
};

/// Leaves "bobby" in a table file, the write-ahead log, a snapshot and the index.
struct WriterWithBobby {
  explicit WriterWithBobby(const std::filesystem::path& path, rocksdb::Env* disk = nullptr) {
    for (int run = 0; run < 2; ++run) {
      engine.reset();
      log.reset();
      log = open_rocks_log(path, Access::write_or_create, disk);
      engine = Engine::open(log, {.on_error = [](std::string_view) {}}, eager_maintenance);
      for (int count = 0; count < 30; ++count) engine->execute("bobby", Connect{});
      engine->settle();
    }
  }

  std::shared_ptr<Log> log;
  std::optional<Engine> engine;
};

}  // namespace

TEST_CASE("an erasure is not finished while a file cannot be deleted", "[threads]") {
  const std::string part = GENERATE(".sst", ".log", "MANIFEST", "snapshot", "search-");
  INFO(part);
  const Scratch scratch;
  const auto disk = std::make_shared<StubbornDisk>(part);
  const auto env = rocksdb::NewCompositeEnv(disk);
  WriterWithBobby writer{scratch / "log", env.get()};
  disk->refuses = true;
  writer.engine->erase({"bobby"}, {}, {});
  CHECK_THROWS_WITH(writer.engine->settle(), mentions("undeletable"));
  CHECK(writer.engine->stats().erasures == 1);
  disk->refuses = false;
  writer.engine->settle();
  CHECK_THAT(text_in_files(scratch / "log"), !mentions("bobby"));
}

TEST_CASE("an erasure waits for a reader that keeps an old table file", "[threads]") {
  const Scratch scratch;
  const auto disk = std::make_shared<StubbornDisk>("");
  const auto env = rocksdb::NewCompositeEnv(disk);
  WriterWithBobby writer{scratch / "log", env.get()};
  auto frames = writer.log->read(Position{1});
  REQUIRE(frames->next());
  writer.engine->erase({"bobby"}, {}, {});
  const auto is_rewritten = [&] {
    return writer.log->read(Position{2})->next()->find("bobby") == std::string::npos;
  };
  while (!is_rewritten()) writer.engine->flush();
  // It keeps looking whether the file has gone.
  for (disk->listings = 0; disk->listings < 50 && writer.engine->stats().erasures == 1;)
    writer.engine->flush();
  CHECK(writer.engine->stats().erasures == 1);
  frames.reset();
  writer.engine->settle();
  CHECK_THAT(text_in_files(scratch / "log"), !mentions("bobby"));
}

TEST_CASE("an erasure empties the files that another process still has open", "[threads]") {
  const Scratch scratch;
  WriterWithBobby writer{scratch / "log"};
  std::vector<std::ifstream> held;
  for (const std::filesystem::path& file :
       std::filesystem::directory_iterator{scratch / "log/commits"})
    held.emplace_back(file, std::ios::binary);
  writer.engine->erase({"bobby"}, {}, {});
  writer.engine->settle();
  for (std::ifstream& file : held)
    CHECK_THAT((std::string{std::istreambuf_iterator<char>{file}, {}}), !mentions("bobby"));
}

TEST_CASE("RocksDB rewrites no file for its age") {
  const Scratch scratch;
  const rocks::PrunedFrames none;
  rocksdb::Env& env = *rocksdb::Env::Default();
  for (const rocks::Opened& opened : {rocks::open_primary(env, scratch / "commits", none),
                                      rocks::open_derived(env, scratch / "index")}) {
    // These are the options in force, after RocksDB has filled in its own choices.
    CHECK(opened.db->GetOptions().ttl == 0);
    CHECK(opened.db->GetOptions().periodic_compaction_seconds == 0);
  }
}

TEST_CASE("what root writes into a service's log belongs to the service") {
  skip_unless(::geteuid() == 0, "root");
  const Ran ran = Shell{}(R"(umask 077; mkdir service; chown 4711:4712 service
    partylog init service/log --at '1d ago' >&2
    partylog simulate service/log --commands 18000 >&2
    rm -r service/log/derived
    partylog erase service/log --in-place --player player1 >&2
    partylog prune service/log --before now >&2
    partylog backup service/log service/restored >&2
    find service -printf '%U:%G\n' | sort -u)");
  INFO(ran.err);
  CHECK(ran.out == "4711:4712\n");
}

TEST_CASE("a feed holds back a commit whose sync has failed") {
  const Scratch scratch;
  FaultyDisk disk;
  World{{}, open_rocks_log(scratch / "log", Access::create)}.engine->close();
  Engine writer = Engine::open(open_rocks_log(scratch / "log", Access::write, disk.env()),
                               {.clock = [] { return start; }});
  const Position last = writer.cursor().position;
  const auto log = read_log(scratch / "log");
  History feed{*log, {.after = Position{1}, .durable = true}};
  while (feed.next() == nullptr) std::this_thread::sleep_for(5ms);

  disk.plan(Fault::failed_sync, 0, ".log");
  CHECK_THROWS_AS(writer.execute({"ann", Connect{}}, {}), StoreError);
  CHECK(read_all(*log).back().position == last + 1);
  CHECK(feed.next() == nullptr);
  CHECK(Reader::open(log).feed({{.after = last}}).next() == nullptr);
  CHECK(Reader::open(log).stream({{.after = last}}).next() != nullptr);
}

}  // namespace partylog::test
