#pragma once

#include <chrono>
#include <cstddef>

/// The limits on input. A later release may raise one but will not lower it.
namespace partylog::limits {

// Text in commands.
inline constexpr std::size_t player_id_bytes = 128;
inline constexpr std::size_t name_bytes = 256;
/// A session, request id, origin, match, join code, source or token.
inline constexpr std::size_t label_bytes = 256;
inline constexpr std::size_t note_bytes = 1024;

// Settings and properties.
inline constexpr std::size_t setting_bytes = 64;
inline constexpr std::size_t query_bytes = 512;
inline constexpr std::size_t properties_of_a_kind = 16;
inline constexpr std::size_t property_key_bytes = 64;
inline constexpr std::size_t property_value_bytes = 128;
inline constexpr std::size_t attributes_bytes = 4096;
inline constexpr std::size_t attributes_depth = 16;

// Data and tags.
inline constexpr std::size_t data_keys = 32;
inline constexpr std::size_t data_key_bytes = 64;
inline constexpr std::size_t data_value_bytes = 1024;
inline constexpr std::size_t tag_value_bytes = 128;

// Queues and matches.
inline constexpr std::size_t queues = 256;
inline constexpr int teams = 100;
inline constexpr int match_players = 256;
inline constexpr std::size_t avoided_players = 1000;
inline constexpr int largest_rating = 1'000'000'000;

// Counts.
inline constexpr int smallest_party = 2;
inline constexpr int largest_party = 256;
/// A rule or setting that counts something.
inline constexpr int largest_count = 1'000'000;
inline constexpr std::size_t entries_per_match = 1024;
inline constexpr std::size_t join_requests_per_party = 32;
inline constexpr std::size_t join_requests_per_player = 8;
inline constexpr std::size_t bans_per_party = 256;
inline constexpr std::size_t players_per_erasure = 10'000;
inline constexpr int parties_found = 100;
/// A search ends once blocks have hidden this many parties from it.
inline constexpr int parties_hidden = 200;
inline constexpr std::size_t friends_in_search = 1000;
inline constexpr int shortest_code = 6;
inline constexpr int longest_code = 16;
/// One more closes the player's oldest session.
inline constexpr std::size_t sessions_per_player = 64;
/// Request ids within `request_window`. None is forgotten early: one more is refused.
inline constexpr std::size_t requests_per_player = 100'000;
inline constexpr std::size_t requests_of_the_host = 10'000'000;
/// Further refusals of one actor within `refusal_window` are counted, not recorded one by one.
inline constexpr int recorded_refusals = 20;
inline constexpr std::size_t counted_targets = 16;

// Times.
/// How long the tokens from before a player's erasure are refused, so no token may live longer.
inline constexpr std::chrono::days token_life{30};
inline constexpr std::chrono::minutes refusal_window{1};
inline constexpr std::chrono::days longest_duration{3650};
/// How far past the system clock an explicit `at` may lie.
inline constexpr std::chrono::days clock_lead{1};

// Reading the past.
inline constexpr std::size_t intervals = 10'000;
inline constexpr std::size_t exactly_counted_commits = 250'000;
/// Of more than these, a report shows a part and says so.
inline constexpr std::size_t report_commits = 2000;
inline constexpr std::size_t report_lanes = 40;
inline constexpr std::size_t timeline_lanes = 200;
/// A test case's lines, and the records that its state holds at one time.
inline constexpr std::size_t case_lines = 100'000;
inline constexpr std::size_t case_records = 2000;

// Files and realms.
inline constexpr std::size_t realm_bytes = 128;
inline constexpr std::size_t line_bytes = std::size_t{1} << 20;
inline constexpr std::size_t exported_line_bytes = std::size_t{256} << 20;
inline constexpr std::size_t json_depth = 32;
inline constexpr std::size_t rules_file_bytes = std::size_t{64} << 10;

}  // namespace partylog::limits
