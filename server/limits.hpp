#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

/// Every fixed limit of the server, as docs/server.md and docs/console.md list them.
namespace partylog::limits {

/// Of any secret or key. RFC 7518 requires this length of an HS256 signing key.
inline constexpr std::size_t shortest_key_bytes = 32;
inline constexpr std::size_t keys_file_bytes = std::size_t{64} << 10;
inline constexpr std::size_t key_name_bytes = 31;

// Tokens and their keys.
inline constexpr std::chrono::seconds clock_skew{30};
inline constexpr int shortest_rsa_bits = 2048;
inline constexpr std::size_t key_set_bytes = std::size_t{256} << 10;
inline constexpr std::chrono::minutes key_set_life{1};
inline constexpr std::chrono::seconds between_key_fetches{1};
inline constexpr std::size_t verified_tokens = 200'000;
/// A socket is first asked for a new token when its own has this long left.
inline constexpr std::chrono::minutes token_notice{1};

// What a client sends.
inline constexpr std::size_t header_bytes = std::size_t{16} << 10;
inline constexpr std::size_t target_bytes = 1024;
/// An HTTP body, or the body of an RPC frame.
inline constexpr std::size_t body_bytes = std::size_t{64} << 10;
/// A WebSocket message, which may hold several frames.
inline constexpr std::size_t message_bytes = 2 * body_bytes;
inline constexpr std::size_t method_bytes = 128;
inline constexpr std::size_t idempotency_key_bytes = 128;
/// A message to one's party, as JSON.
inline constexpr std::size_t party_message_bytes = 1024;

// The bytes queued for one socket. The kernel buffers as much again.
inline constexpr std::size_t send_queue_bytes = std::size_t{128} << 10;
/// The most that one message counts for.
inline constexpr std::size_t counted_message_bytes = send_queue_bytes / 8;
/// Presence and party messages are dropped once the queue holds this much.
inline constexpr std::size_t presence_queue_bytes = send_queue_bytes / 4;
/// Messages of `counted_message_bytes` or more go to all of a player's sockets at this rate.
inline constexpr std::size_t pushed_bytes_per_second = std::size_t{1} << 20;
inline constexpr std::chrono::seconds pushed_bytes_burst{2};

// What the server holds.
inline constexpr std::size_t socket_tickets_per_player = 8;
/// A player's calls that a node works on at a time.
inline constexpr std::size_t calls_per_player = 8;
/// How long one more of those, or of `outgoing_requests`, waits for its turn.
inline constexpr std::chrono::seconds wait_for_turn{1};
/// Prunes and dry runs that are under way, or whose answers have not been fetched.
inline constexpr std::size_t slow_answers = 16;
/// Requests in flight to the policy service.
inline constexpr std::size_t outgoing_requests = 512;
/// How long a service's addresses are used before its name is looked up again.
inline constexpr std::chrono::seconds host_addresses_life{30};
/// An edge's calls that the owner has yet to answer.
inline constexpr std::size_t forwarded_calls = 16'384;
/// Frames and party messages are not sent to an edge that has this much still to read. An edge
/// keeps as much of the frames that it cannot fold yet.
inline constexpr std::size_t edge_backlog_bytes = std::size_t{16} << 20;
/// The players of whom an edge remembers that the owner takes their token.
inline constexpr std::size_t edge_tokens = 1'000'000;
inline constexpr int io_threads = 256;
/// A reply from the policy service or the owner, which may be a ticket that lists all of a large
/// match.
inline constexpr std::size_t reply_bytes = std::size_t{64} << 20;
/// File descriptors reserved for the log and for outgoing requests, which clients cannot use up.
inline constexpr std::size_t reserved_files = 2048;
/// How many of the reserved descriptors the log and the process itself may need.
inline constexpr std::size_t log_files = 28;
/// The policy service's own words for a refusal.
inline constexpr std::size_t policy_message_bytes = 1024;
/// For one search: how often the policy is asked, and about how many players each time.
inline constexpr int screening_questions = 3;
inline constexpr std::size_t screened_players = 1000;

// Reading the log for the backend.
inline constexpr std::size_t feeds = 32;
/// Questions that are worked on at a time. Others wait for their turn.
inline constexpr std::size_t admin_questions = 4;

// The console.
/// Questions that are worked on at a time. Others wait for their turn.
inline constexpr std::size_t console_questions = 32;
inline constexpr std::int64_t console_usual_page_lines = 1000;
inline constexpr std::int64_t console_page_lines = 10'000;
/// Of each note beside an answer, before it is encoded for a header.
inline constexpr std::size_t console_note_bytes = 1000;

// Times.
inline constexpr std::chrono::seconds socket_ticket_life{30};
/// An answer that is not fetched within this time is worked out again.
inline constexpr std::chrono::seconds slow_answer_life{10};
inline constexpr std::chrono::minutes finished_ticket_life{10};
/// The timeout for a handshake, for a first frame, for closing a connection, and for the responses
/// in flight at shutdown.
inline constexpr std::chrono::seconds handshake_timeout{5};

}  // namespace partylog::limits
