#include <partylog/replay/verify.hpp>

#include "log/store/commit_reader.hpp"
#include "log/store/rocks/rocks_log.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/frames.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

/// The files of a writer that died just after a write, which spans two of RocksDB's blocks.
class LastWrite : public Scratch {
 public:
  LastWrite() {
    const World world{{}, open_rocks_log(*this / "live", Access::create)};
    world.run("ann", Connect{});
    before = world.state().position;
    marker_before_ = marker_at(before);
    begin = read_file(write_ahead_log("live")).size();

    const Head head = head_at(*world.log, before);
    Commit commit = world.commits.back();
    // Without a pattern, which compression would find.
    while (commit.request.origin.size() < 80'000)
      commit.request.origin += to_hex(sha256({std::to_string(commit.request.origin.size())}));
    const Frame frame = frame_after(head, world.state().generation, {commit});
    REQUIRE(world.log->append(head, frame).outcome == Appended::committed);
    marker_after_ = marker_at(before + 1);
    bytes = read_file(write_ahead_log("live"));
    // File by file, since Windows cannot copy the one that RocksDB has locked.
    for (const auto& [file, content] : files_in(*this / "live")) {
      const auto copy = *this / "crashed" / file.lexically_relative(*this / "live");
      create_directories(copy.parent_path());
      write_file(copy, content);
    }
    world.engine->abandon();
  }

  /// The log, with `content` as its write-ahead log.
  std::filesystem::path with(std::string_view content, bool was_marked = false) const {
    remove_all(*this / "log");
    std::filesystem::copy(*this / "crashed", *this / "log",
                          std::filesystem::copy_options::recursive);
    write_file(write_ahead_log("log"), content);
    write_file(*this / "log/HEAD", was_marked ? marker_after_ : marker_before_);
    return *this / "log";
  }

  std::string zeroed_from(std::size_t offset) const {
    return bytes.substr(0, offset) + std::string(bytes.size() - offset, '\0');
  }

  Position before{};
  /// Where the last write begins in `bytes`.
  std::size_t begin = 0;
  std::string bytes;

 private:
  std::filesystem::path write_ahead_log(std::string_view log) const {
    for (const std::filesystem::path& file :
         std::filesystem::directory_iterator{*this / log / "commits"}) {
      if (file.extension() == ".log") return file;
    }
    throw std::logic_error("there is no write-ahead log");
  }

  std::string marker_at(Position position) const {
    while (read_log(*this / "live")->known_head().position < position)
      std::this_thread::sleep_for(10ms);
    return read_file(*this / "live/HEAD");
  }

  std::string marker_before_;
  std::string marker_after_;
};

}  // namespace

TEST_CASE("a last write that ends in zeros is dropped, as one that is cut short is") {
  const LastWrite write;
  constexpr std::size_t block = 32768;
  std::vector offsets{write.begin + 1000, write.bytes.size() - 40,
                      (write.bytes.size() - 1) / 512 * 512};
  for (std::size_t step = 0; step < 9; ++step)
    offsets.insert(offsets.end(), {write.begin + step, block - step - 1, block + step});
  for (const std::size_t offset : offsets) {
    INFO(offset);
    const std::filesystem::path log = write.with(write.zeroed_from(offset));
    const Verification verification = verify(*read_log(log));
    CHECK_FALSE(verification.damage);
    CHECK(verification.state.cursor().position == write.before);
    CHECK(Engine::open(log, {.resume = false, .clock = [] { return start; }})
              .execute("bob", Connect{})
              .position == write.before + 1);
    CHECK_FALSE(verify(*read_log(log)).damage);
  }
}

TEST_CASE("zeros after a whole last write cost nothing") {
  const LastWrite write;
  const Verification verification =
      verify(*read_log(write.with(write.bytes + std::string(70'000, '\0'))));
  CHECK_FALSE(verification.damage);
  CHECK(verification.state.cursor().position == write.before + 1);
}

TEST_CASE("zeros over a marked write, and other harm to the last one, are damage") {
  const LastWrite write;
  CHECK(verify(*read_log(write.with(write.zeroed_from(write.begin + 1000), true))).damage);
  std::string flipped = write.bytes;
  flipped[flipped.size() - 100] ^= 1;
  CHECK(verify(*read_log(write.with(flipped))).damage);
  std::string earlier = write.zeroed_from(write.begin + 1000);
  earlier[write.begin - 50] ^= 1;
  CHECK(verify(*read_log(write.with(earlier))).damage);
}

}  // namespace partylog::test
