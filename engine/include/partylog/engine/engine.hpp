#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/engine/histogram.hpp>
#include <partylog/engine/options.hpp>
#include <partylog/engine/push.hpp>
#include <partylog/engine/result.hpp>
#include <partylog/log/commit.hpp>
#include <partylog/log/errors.hpp>
#include <partylog/log/log.hpp>
#include <partylog/projections/upkeep.hpp>
#include <partylog/projections/view.hpp>

namespace partylog {

class Pipeline;
struct MaintenancePlan;
struct Projection;

enum class Subscription : std::int64_t {};

/// The commands that have no actor. Every other one needs the player who gives it.
template <class Kind>
concept HostCommand =
    std::same_as<Kind, Tick> || std::same_as<Kind, Resume> || std::same_as<Kind, SetRules> ||
    std::same_as<Kind, Match> || std::same_as<Kind, FailQueue> || std::same_as<Kind, ForceRemove> ||
    std::same_as<Kind, ForcePromote> || std::same_as<Kind, ForceDisband> ||
    std::same_as<Kind, Erase> || std::same_as<Kind, SetMatch> || std::same_as<Kind, Backfill> ||
    std::same_as<Kind, EndMatch> || std::same_as<Kind, SetHostData> ||
    std::same_as<Kind, SetHostMemberData> || std::same_as<Kind, Suspend> ||
    std::same_as<Kind, Unsuspend>;

/// Later releases add fields.
struct EngineStats {
  // Since the engine was opened. Heartbeats and ticks count as commands.
  std::int64_t accepted{};
  std::int64_t refused{};
  std::int64_t timers_fired{};
  /// Each is one sync of the disk.
  std::int64_t writes{};

  // Now.
  Position durable{};
  std::size_t backlog{};
  std::size_t players{};
  std::size_t parties{};
  std::size_t invites{};
  std::size_t entries{};
  /// Durable commits that the index does not have yet. Up to 16,384 are usual.
  std::int64_t unindexed{};
  /// Erasures that are requested and not finished.
  std::size_t erasures{};
};

/// What a finished erasure did with the ids in its request.
struct ErasureOutcome {
  std::size_t erased{};
  /// The places in the request's list, from 0, of the ids that the log did not have. Such an id may
  /// be mistyped, so that its player is not erased.
  std::vector<std::size_t> unknown{};
};

/// The outcome, and where the log records the erasure. It names no player, so it can be kept.
struct ErasureReceipt : ErasureOutcome {
  /// The commit of the request, which has its `origin`.
  Cursor requested{};
  Time requested_at{};
  Position finished{};
  Time finished_at{};
};

/// Prunes, the passes of an erasure and the host's own jobs run in the background, one at a time.
struct JobStatus {
  /// How far the running job has come in its current pass over the log.
  Position reached{};
  Position end{};
  /// Why the last pass of an erasure failed, until it is tried again.
  std::string erasure_failure{};
};

/// What the host knows of a line that came from a player's client. Later releases add fields.
struct ClientSender {
  PlayerId actor{};
  /// They stand in for the hooks.
  Facts facts{};
  /// What wrong join codes are counted for, such as the client's address.
  std::string source{};
};

/// The one writer of a log. One thread owns it, and all callbacks but `Options::wake` run there.
///
/// The queries of `View` see a command as soon as it is decided, which may be before it is durable.
/// Results, pushes and subscribers see it only once it is, in the order of the log.
///
/// A refusal is a value. A storage fault is a `StoreError`: what was not yet delivered may or may
/// not be stored and is never delivered, and every later command throws. Open the log again and
/// retry by request id to settle it.
///
/// A callback may query, `submit`, subscribe and call `when_durable`; anything else from there,
/// like any command after `close`, throws `UsageError`. What a callback throws goes to
/// `Options::on_error`. Destroying the engine from there aborts the program, which costs the log no
/// more than any crash.
class Engine : public View {
 public:
  using Done = std::function<void(const Result&)>;
  using Subscriber = std::function<void(const Commit&)>;
  using Answered = std::function<void(std::string answer)>;

  /// Starts a log if `location` is missing or empty. Throws `StoreError` if it holds something
  /// else, is damaged or has another writer, and `InputError` if the rules are not valid.
  static Engine open(const Location& location, Options options = {});
  static Engine open(std::shared_ptr<Log> log, Options options = {});
  /// @cond
  /// For partylog's own programs, which alone have these types. `folded` is what a standby has read
  /// of the log already, and is moved from.
  static Engine open(std::shared_ptr<Log> log, Options options, const MaintenancePlan& plan,
                     Projection* folded = nullptr);
  /// @endcond

  /// An engine that was moved from can only be assigned to or destroyed.
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  /// Stores what was submitted, but calls no more callbacks. Use `close` to hear of it.
  ~Engine();

  /// @name Commands

  /// Returns once the command is durable, having delivered everything up to it. `facts` stand in
  /// for the hooks.
  Result execute(Request request, const Facts& facts = {});
  Result execute(PlayerId actor, Command command);
  Result execute(HostCommand auto command) {
    return execute(Request{.command = std::move(command)});
  }

  /// Never waits for the disk: `poll` calls `done` later. The command is decided at once unless
  /// many timers are due, in which case it waits its turn, and each call does a step of the work
  /// that is ahead. False, and nothing happens, if the backlog is full; there is always room for a
  /// `Disconnect`.
  [[nodiscard]] bool submit(Request request, Done done = {}, const Facts& facts = {});
  [[nodiscard]] bool submit(PlayerId actor, Command command, Done done = {});
  [[nodiscard]] bool submit(HostCommand auto command, Done done = {}) {
    return submit(Request{.command = std::move(command)}, std::move(done));
  }

  /// As `submit` on each in turn, but quicker with many players. Moves from the requests that it
  /// takes, and returns how many: fewer than all if the backlog fills. `done` hears of each in
  /// order.
  [[nodiscard]] std::size_t submit_batch(std::span<Request> requests, const Done& done = {});

  /// Returns the result before it is durable, so that a reply can be made from it and from the
  /// state just after it. Send that reply from `when_durable`. It first does all the work that is
  /// ahead, and ignores the backlog. `at` stands in for the clock: at `now()`, just after a `tick`
  /// that returned true, no work is ahead.
  Result decide(Request request, const Facts& facts = {}, std::optional<Time> at = {});

  /// Makes `decide` quicker for the next few requests, up to 32, as `submit_batch` does for its
  /// own.
  void prefetch(std::span<const Request* const> requests);

  /// `poll` calls `done` once all that has been decided so far is durable, in order with the
  /// results and pushes. If that never comes about, `done` is destroyed with the engine.
  void when_durable(std::function<void()> done);

  /// What a retry would get. Empty unless `actor` has used `request_id`, and it can be retried.
  std::optional<Result> first_result(const PlayerId& actor, std::string_view request_id) const;

  /// @name JSON lines
  /// As `partylog apply` takes them. An invalid line gets an answer too.

  /// Runs one line and returns its answer once that is durable.
  std::string apply_line(std::string_view line);
  /// As `submit`. The answer has no `fired` or `pushes`.
  [[nodiscard]] bool submit_line(std::string_view line, Answered done);
  /// As `submit_line`, for a line that came from a player's client and may say anything. It runs as
  /// that player and under the rate limit, and can only be a player's command or a query about
  /// them. Its answer is safe to send back.
  [[nodiscard]] bool submit_client(const ClientSender& sender, std::string_view line,
                                   Answered done);

  /// @name The host's loop

  /// Delivers what has become durable, and does not wait. Returns how much is still on its way.
  std::size_t poll();
  /// As `poll`, but stops after about `budget`, and leaves the rest for the next call. It always
  /// delivers at least one command with its pushes, if one is durable.
  std::size_t poll_for(std::chrono::microseconds budget);

  /// Waits until all that was submitted is durable, and delivers it.
  void flush();

  /// Fires the timers that are due, makes matches, and decides the commands that wait behind those,
  /// for about `budget` at most. `poll` delivers what comes of it. False if the budget ran out
  /// first.
  // NOLINTNEXTLINE(readability-redundant-parentheses): they keep a macro named `max` out.
  bool tick(std::chrono::microseconds budget = (std::chrono::microseconds::max)());

  /// Reads the engine's clock, which `Options::clock` describes.
  Time clock() const;
  /// The time of the latest command or tick. It never goes back.
  Time now() const;
  /// When `tick` next has work, on the engine's clock.
  Deadline next_deadline() const;
  /// By when `member` has to send their next heartbeat, if they have to.
  Deadline heartbeat_due(std::string_view member) const;
  /// For a host that hears a player's heartbeats elsewhere. The player counts as alive until each
  /// such call has been undone by `stop_vouching`.
  void vouch_for(const PlayerId& player);
  /// Once nobody vouches for them, they are timed from `last_beat`.
  void stop_vouching(const PlayerId& player, Time last_beat);

  /// @name Listening

  /// Sets the one receiver of pushes, for commands from now on.
  void on_push(std::function<void(const Push&)> receiver);

  /// Tells `subscriber` of every commit from now on.
  Subscription subscribe(Subscriber subscriber);
  /// Tells it of every commit after `seen`, without gap or repeat; those that are already in the
  /// log before this returns. The default cursor is the beginning. Throws `InputError` for a cursor
  /// of another log, one that pruning has passed, or one whose commit a restore has replaced.
  Subscription subscribe(const Cursor& seen, Subscriber subscriber);
  /// Tells `watcher` of every commit as soon as it is decided, while the queries show the state
  /// just after it. The commit is not durable yet, so what it sends out belongs in `when_durable`.
  /// Like a hook, it cannot submit.
  Subscription watch(Subscriber watcher);
  /// Ends a `subscribe` or a `watch`.
  void unsubscribe(Subscription subscription);

  /// @name Upkeep
  /// `poll` does the engine's part, and calls `done`, unless the engine closes first.

  /// Drops the commits from before `before`, keeping the state that they led to. Takes about as
  /// long as opening the log, after waiting for any job that is under way.
  Pruning prune(Time before);
  /// Prunes in the background. `failure` is null if it succeeded.
  void prune(Time before,
             std::function<void(const Pruning&, const std::exception_ptr& failure)> done);

  /// Takes `players` out of their parties and out of the whole log, while the engine goes on.
  /// docs/retention.md lists what changes. `done` is called once no file holds their data. If the
  /// engine closes first, the next writer finishes the erasure. Throws `InputError` for an invalid
  /// id, or more than `limits::players_per_erasure`.
  void erase(std::vector<PlayerId> players, std::function<void(const ErasureReceipt&)> done = {},
             std::string origin = {});
  /// `erase`, then `settle`.
  ErasureReceipt erase_and_wait(std::vector<PlayerId> players, std::string origin = {},
                                const Progress& progress = {});
  /// For the `Erase` at `request`. Empty if there is none or it is not finished, or if an earlier
  /// writer carried it out and it has been pruned. It may read that commit from the log.
  std::optional<ErasureOutcome> erasure_outcome(Position request) const;
  /// When `player` was erased, if that was within `limits::token_life`. Refuse a login token from
  /// before then, since it would write their id back.
  std::optional<Time> erased_at(const PlayerId& player) const;

  /// Runs `work` on another thread, while no prune or erasure changes the log. It may only read.
  /// `done` gets what it threw, if anything.
  void run_job(std::function<void(Log&)> work, std::function<void(const std::exception_ptr&)> done);
  JobStatus job_status() const;

  /// Flushes, and waits until every erasure is finished, also those of earlier writers, and no
  /// snapshot or part of the index is due. Throws `StoreError` if an erasure fails; the next call
  /// tries it again.
  void settle(const Progress& progress = {});

  EngineStats stats() const;
  /// How long each write to the log has taken, with its sync.
  Histogram write_times() const;

  /// Notes in the log that `node` of a cluster has become its writer, which `why` then tells of.
  void record_takeover(std::string node);

  /// Flushes, then finishes the snapshots that are due, and lets go of the log. Queries go on
  /// working; a second call does nothing.
  void close(const Progress& progress = {});
  /// As `close`, but it stores and delivers nothing more. It is for a host that may no longer
  /// write, such as one whose lease has lapsed.
  void abandon();

 private:
  explicit Engine(std::unique_ptr<Pipeline> pipeline);
  Pipeline& pipeline() const;

  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace partylog
