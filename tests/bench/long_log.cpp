#include <fmt/format.h>

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

#include "log/codec/encoding.hpp"
#include "log/store/store.hpp"
#include "tests/bench/contender.hpp"
#include "tests/bench/measure.hpp"

namespace partylog::bench {
namespace {

namespace fs = std::filesystem;

/// Returns the seconds that it took, closing included and making up the orders aside.
double extend(const fs::path& log, Workload& workload, std::int64_t commands) {
  constexpr std::int64_t batch = 1024;
  // Opening replays one window, so it must be full in the short log too.
  auto partylog = open_partylog(log, {.request_window = std::chrono::seconds{10}});
  double seconds = 0;
  for (; commands > 0; commands -= batch) {
    const std::vector<Order> orders = workload.take(std::min(batch, commands));
    seconds += seconds_for([&] { partylog->run(orders); });
  }
  return seconds + seconds_for([&] { partylog.reset(); });
}

void scan_and_decode(Log& log) {
  Commit commit;
  for (const auto frames = log.read({}); const auto bytes = frames->next();) {
    FrameReader reader{Frame::parse(*bytes)};
    const Frame& frame = reader.frame();
    for (Position position = frame.first(); position <= frame.head().position;
         position = position + 1)
      reader.read(position, commit);
  }
}

void compare_readers(const Scale& scale, const fs::path& log, const Extent& extent,
                     Results& results) {
  constexpr int samples = 3;
  std::vector<double> scans;
  std::vector<double> replays;
  std::vector<double> histories;
  std::vector<double> states;
  for (int round = 0; round < samples; ++round) {
    scans.push_back(seconds_for([&] { scan_and_decode(*read_log(log)); }));
    replays.push_back(seconds_for([&] { replay(*read_log(log)); }));
    for (int sample = round * samples + 1; sample <= (round + 1) * samples; ++sample) {
      histories.push_back(seconds_for([&] {
        const auto opened = read_log(log);
        for (History history{*opened, {.player = player_id(scale.players * sample / 10)}};
             history.next() != nullptr;) {
        }
      }));
      states.push_back(seconds_for([&] {
        state_at(*read_log(log),
                 {.at = extent.first_at + (extent.last_at - extent.first_at) * sample / 10});
      }));
    }
  }
  const double full = median(replays);
  results.record(
      "replay_vs_scan", full / median(scans),
      fmt::format("times a bare scan and decode: {:.2f} s against {:.2f} s", full, median(scans)));
  results.record("history_vs_replay", full / median(histories),
                 fmt::format("times faster than a replay: {:.0f} ms", 1000 * median(histories)));
  results.record("show_at_vs_replay", full / median(states),
                 fmt::format("times faster than a replay: {:.0f} ms", 1000 * median(states)));
}

void compare_reopens(const Scale& scale, const fs::path& short_log, const fs::path& long_log,
                     Results& results) {
  std::vector<double> times;
  std::vector<double> peaks;
  Reopening after_long{};
  for (int round = 0; round < scale.rounds; ++round) {
    const Reopening after_short = reopen(short_log);
    after_long = reopen(long_log);
    times.push_back(after_long.seconds / after_short.seconds);
    peaks.push_back(after_long.peak / after_short.peak);
  }
  results.record(
      "reopen_time_10x_log", median(times),
      fmt::format("times that of a tenth of the log: {:.0f} ms", 1000 * after_long.seconds));
  results.record("reopen_memory_10x_log", median(peaks),
                 fmt::format("times that of a tenth of the log: {:.0f} MB", after_long.peak / 1e6));
}

}  // namespace

void read_a_long_log(const Scale& scale, const fs::path& directory, Results& results) {
  Workload workload{scale.players};
  double seconds = extend(directory / "long", workload, scale.long_log / 10);
  copy(directory / "long", directory / "short", fs::copy_options::recursive);
  seconds += extend(directory / "long", workload, scale.long_log - scale.long_log / 10);

  const Extent extent = extent_of(*read_log(directory / "long"));
  const auto commits = static_cast<double>(number(extent.last));
  results.note(
      fmt::format("A log of {:.0f} commits, written at {:.0f} a second with all its upkeep",
                  commits, commits / seconds));
  results.record("bytes_a_commit", bytes_in(directory / "long") / commits,
                 fmt::format("on disk, of which {:.1f} are index and snapshots",
                             bytes_in(directory / "long/derived") / commits));
  compare_readers(scale, directory / "long", extent, results);
  compare_reopens(scale, directory / "short", directory / "long", results);
}

}  // namespace partylog::bench
