#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include <partylog/replay/report.hpp>

namespace partylog {

/// In the order in which they are drawn, each over those before it.
enum class Condition : std::uint8_t { member, leader, offline, queued };

struct Span {
  Condition condition{};
  /// Set only for `member` and `leader`.
  PartyId party{};
  Time from{};
  Time to{};
};

struct Lane {
  PlayerId player{};
  std::vector<Span> spans{};
};

/// The data that a report shows, without its presentation.
struct Timeline {
  Time from{};
  Time to{};
  /// If the filter matches too many commits, these are the ones in the middle of its window, or the
  /// latest if it has no window.
  std::deque<Commit> commits{};
  std::vector<Lane> lanes{};
  std::int64_t commits_left_out = 0;
  std::int64_t players_left_out = 0;
  std::optional<DamageError> damage{};
};

Timeline timeline_of(Log& log, const Filter& filter, const Progress& progress);

bool is_refusal_of(const Commit& commit, const PlayerId& player);
/// Whether they lost their seat other than by leaving or moving.
bool is_eviction_of(const Commit& commit, const PlayerId& player);

}  // namespace partylog
