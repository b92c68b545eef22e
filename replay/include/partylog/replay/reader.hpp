#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/replay/cases.hpp>
#include <partylog/replay/difference.hpp>
#include <partylog/replay/history.hpp>
#include <partylog/replay/page.hpp>
#include <partylog/replay/past.hpp>
#include <partylog/replay/players.hpp>
#include <partylog/replay/redecide.hpp>
#include <partylog/replay/report.hpp>
#include <partylog/replay/statistics.hpp>
#include <partylog/replay/timeline.hpp>
#include <partylog/replay/verify.hpp>
#include <partylog/replay/why.hpp>

namespace partylog {

class HistoryLines;
class LogPool;

/// Later releases add fields at the end.
struct ReadOptions {
  /// For the times in sentences.
  TimeZone zone = TimeZone::local();
  Progress progress{};
  /// Asked every so often, from any thread. Once it holds, the question throws `Cancelled`.
  std::function<bool()> is_cancelled{};
};

/// What a question throws once `ReadOptions::is_cancelled` holds.
class Cancelled : public Error {
 public:
  Cancelled() : Error("the question was cancelled") {}
};

struct PlayerQuestion {
  PlayerId player{};
  /// Both ends are included.
  std::optional<Time> since{};
  std::optional<Time> until{};
  /// In place of those two: `around_margin` on each side of this.
  std::optional<Time> around{};
};

inline constexpr std::chrono::minutes around_margin{10};

/// The lines of a history, one at a time and in little memory. It is for one thread at a time.
class Feed {
 public:
  Feed(Feed&& other) noexcept;
  Feed& operator=(Feed&& other) noexcept;
  ~Feed();

  /// As `History::next`, so it can follow a log that is being written.
  const HistoryLine* next();
  /// As `History::is_over`.
  bool is_over() const;
  /// As a page's, for the lines so far.
  std::vector<std::string> notes() const;

 private:
  friend class Reader;
  explicit Feed(std::unique_ptr<HistoryLines> lines);

  std::unique_ptr<HistoryLines> lines_;
};

/// Answers the questions about a log's past. Each call is the subcommand of that name, unless its
/// comment names another. `to_json` of an answer is what that prints with `--json`.
///
/// It never writes, and each answer reaches as far as the log did when it was asked for. Any number
/// of threads may ask at once, also beside the log's writer. Copies are cheap.
///
/// A question that makes no sense throws `InputError`, and a log that cannot be read `StoreError`.
/// Damage throws `DamageError`. That is a `CutShort` of the call's return type, with the sound part
/// of the answer, except from `rules`, `players`, `teammates` and `extract`.
class Reader {
 public:
  /// Throws `StoreError` if there is no log there.
  static Reader open(const Location& location, ReadOptions options = {});
  static Reader open(std::shared_ptr<Log> log, ReadOptions options = {});

  /// A reader of the same log.
  Reader with(ReadOptions options) const;
  const ReadOptions& options() const { return options_; }

  /// Of a damaged log, it may stop at the damage or reach past it.
  Extent extent() const;
  /// Of the commits up to that time.
  Extent extent(Time until) const;
  /// The whole state, of which `show` gives a part.
  Past state_at(const Moment& moment = {}) const;
  Selection show(const ShowQuestion& question = {}) const;
  Rules rules(const Moment& moment = {}) const;
  Difference diff(const Moment& from, const Moment& to) const;

  /// Those with `text` as their id, or within a name that they have used, whatever its case,
  /// accents or Unicode form. The best match comes first. Give a limit, since a part can be common.
  Page<KnownPlayer> players(std::string_view text, const Paging& paging = {}) const;
  Page<HistoryLine> history(const HistoryQuestion& question, const Paging& paging = {}) const;
  /// As `history`, a line at a time.
  Feed stream(HistoryQuestion question) const;
  /// As `stream`, but each commit is held back until no crash or failover can lose it.
  Feed feed(HistoryQuestion question) const;
  Page<Explanation> why(const PlayerQuestion& question, Recipient recipient = Recipient::staff,
                        const Paging& paging = {}) const;
  Page<Teammate> teammates(const PlayerQuestion& question, const Paging& paging = {}) const;
  Timeline timeline(const TimelineQuestion& question) const;
  Report report(const Filter& filter, Recipient recipient = Recipient::staff) const;

  Statistics stats(const Filter& filter = {}, std::optional<Duration> interval = {},
                   Accuracy accuracy = Accuracy::fast) const;
  /// `stats --by`. What has no player, origin or party is left out.
  Groups groups(const Filter& filter, Grouping by, std::size_t top = Groups::usual) const;
  /// `stats --unusual`. The normal rate also comes from outside the filter's window.
  Spikes spikes(const Filter& filter = {}, std::optional<Duration> interval = {},
                std::size_t top = Spikes::usual) const;

  /// As `state_at`, but from the log's first commit, trusting no snapshot.
  Past replay(const Moment& until = {}) const;
  /// `replay --check` and `replay --set`.
  Comparison redecide(const RedecideQuestion& question = {}) const;
  /// The filter's player or party, within its window. Throws `InputError` if there is nothing.
  ExtractedCase extract(const Filter& filter, Naming naming = Naming::aliases) const;
  Verification verify() const;

 private:
  friend class Follower;
  Reader(std::shared_ptr<LogPool> logs, ReadOptions options);

  std::shared_ptr<Log> borrow() const;
  auto ask(const auto& question) const;

  std::shared_ptr<LogPool> logs_;
  ReadOptions options_;
};

/// The present of a log that another process writes, for a game server that only queries. It has
/// only what is durable, so it is a little behind the writer and never has to take anything back.
///
/// One thread owns it. What its queries return, and any copy of its `View`, is good until `poll` or
/// `catch_up` is next called. After a `StoreError`, such as an outage of the database, the view
/// stays as it was, and every `poll` throws until the log can be read again. If the log is damaged
/// or has been replaced by a restore, make a new follower.
class Follower : public View {
 public:
  /// Takes about as long as `state_at`.
  explicit Follower(const Reader& reader);
  /// One that was moved from can only be assigned to or destroyed.
  Follower(Follower&& other) noexcept;
  Follower& operator=(Follower&& other) noexcept;
  ~Follower();

  /// Folds in what another thread has read since the last call, up to a few thousand commits. It
  /// never waits for the disk or the database, so call it once a frame.
  void poll();
  /// Returns once the view has all that is known to be durable.
  void catch_up();

 private:
  struct Source;
  explicit Follower(std::unique_ptr<Source> source);

  std::unique_ptr<Source> source_;
};

}  // namespace partylog
