#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include <partylog/log/commit.hpp>
#include <partylog/log/rules.hpp>

namespace partylog {

/// What only the game knows. A hook runs on the engine's thread in the middle of a command: it may
/// query the engine but not command it. Its answer is logged, so a replay never calls it.
struct Hooks {
  /// For blocklists and level gates. True blocks an invite, or a player who comes without one,
  /// which is asked as from the leader. Under `check_on_entry` it is asked at every way in, of each
  /// joiner and each member, both ways. If it throws, the command is refused, except under
  /// `blocks_fail_open`. `quick_join`, and a `find` for a player, ask it both ways about each
  /// member of a party, and pass over the party if it says true or throws.
  std::function<bool(const PlayerId& from, const PlayerId& to)> veto{};
  /// For `friends_only`, and for entering a party whose access is `friends`. If it is unset or
  /// throws, they are not friends.
  std::function<bool(const PlayerId& from, const PlayerId& to)> friends{};
  /// For `min_attitude`. If it is unset, the attitude is neutral. If it throws, the attitude is
  /// hostile, except under `blocks_fail_open`.
  std::function<Attitude(const PlayerId& from, const PlayerId& to)> attitude{};
  /// True refuses a request that is marked `client`. If it throws, the request is refused.
  std::function<bool(const Request& request)> forbidden{};
  /// Asked about each player who joins one of the rules' queues. It need not fill in `player`. If
  /// it throws, the command is refused as `no_profile`.
  std::function<Profile(const PlayerId& player)> profile{};
};

/// Later releases add fields at the end.
struct Options {
  /// Without them, a new log gets `Rules::lobby()` and an existing one keeps its own. Opening
  /// throws `InputError` if they differ from an existing log's, which only `SetRules` changes.
  std::optional<Rules> rules{};
  /// Whether opening an existing log issues `Resume`, so that downtime evicts nobody.
  bool resume = true;
  Hooks hooks{};
  /// By default the later of the system's and the log's time at open, plus steady time since, so
  /// that a step of the system clock evicts nobody. On PostgreSQL the database's time stands in for
  /// the system's. It must not call the engine.
  std::function<Time()> clock{};
  /// Fills its argument, for codes, tokens and the log's id. By default, or if it throws, they
  /// come from the system.
  std::function<void(std::span<std::uint8_t>)> random{};
  /// Says that `poll` has work. It is called from any thread, and must only signal.
  std::function<void()> wake{};
  /// Told when a hook or callback throws, when upkeep of the log fails without harm to it, and when
  /// the log is ahead of the default clock. By default the message goes to standard error.
  std::function<void(std::string_view message)> on_error{};
  /// How many commands and timers may be on their way before `submit` says that it is full.
  std::size_t max_backlog = std::size_t{1} << 18U;
  /// Opening throws `StoreError` if the clock is further than this past the log's last commit. A
  /// log's time never goes back, so one start under a wrong clock would move it for good. If the
  /// clock is right, open it once with `never`.
  Duration max_clock_leap = std::chrono::days{365};
  /// Commits that are older than this are dropped in the background, as by `Engine::prune`.
  Duration retention = never;
  /// Whether the engine also matches the entries that name no queue, by the counts and the query in
  /// their settings, as the server does.
  bool match_by_settings = false;
};

}  // namespace partylog
