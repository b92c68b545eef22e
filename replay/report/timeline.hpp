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
  /// Of a member or leader.
  PartyId party{};
  Time from{};
  Time to{};
};

struct Lane {
  PlayerId player{};
  std::vector<Span> spans{};
};

/// What a report shows, without its looks.
struct Timeline {
  Time from{};
  Time to{};
  /// If the filter keeps too many: those in the middle of its window, or without one the latest.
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
