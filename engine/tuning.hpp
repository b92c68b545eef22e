#pragma once

// Unlike the public limits, a release may lower these.

#include <partylog/log/limits.hpp>

namespace partylog::limits {

// The matcher.
/// In a queue of up to this many entries, the matcher misses no match.
inline constexpr std::size_t fully_searched_entries = 12;
/// For an entry with counts of its own, the matcher tries so many of the oldest partners that suit
/// it, in so many groups of a size.
inline constexpr std::size_t match_partners = 4096;
inline constexpr std::size_t match_groups = 8;
inline constexpr std::size_t match_group_partners = 512;

// What one player's clients may do. A rate is for each unit of the rule `client_rate`.
inline constexpr std::size_t logged_bytes_per_second = 1024;
inline constexpr std::chrono::seconds logged_bytes_burst{16};
inline constexpr std::size_t queries_per_second = 5;
inline constexpr std::size_t answer_bytes_per_second = std::size_t{32} << 10;
inline constexpr std::chrono::seconds answers_burst{2};
/// After so many alerts to a player who says yes to none, the next has to wait. Each further one
/// doubles the wait, until none has come for `alert_memory`.
inline constexpr int free_alerts = 8;
inline constexpr std::chrono::minutes first_alert_wait{2};
inline constexpr std::chrono::hours alert_memory{24};
/// How many players one may have alerted, within `alert_memory`, who have not said yes.
inline constexpr std::size_t alerted_players = 1000;

}  // namespace partylog::limits
