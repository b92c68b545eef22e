#pragma once

#include <chrono>
#include <cstddef>

/// Every fixed limit of the server, as docs/server.md lists them.
namespace partylog::limits {

/// A shorter key draws a warning. It is what RFC 7518 asks of one that signs with HS256.
inline constexpr std::size_t safe_key_bytes = 32;

// What a client sends.
inline constexpr std::size_t header_bytes = std::size_t{16} << 10;
inline constexpr std::size_t target_bytes = 1024;
/// An HTTP body, or the body of an RPC frame.
inline constexpr std::size_t body_bytes = std::size_t{64} << 10;
/// A WebSocket message, which may hold several frames.
inline constexpr std::size_t message_bytes = 2 * body_bytes;
inline constexpr std::size_t method_bytes = 128;
inline constexpr std::size_t idempotency_key_bytes = 128;

// What waits for a socket, beside as much again in the kernel.
inline constexpr std::size_t send_queue_bytes = std::size_t{128} << 10;
/// Presence is dropped from here on.
inline constexpr std::size_t presence_queue_bytes = send_queue_bytes / 4;

// What the server holds.
inline constexpr std::size_t socket_tickets_per_player = 8;
inline constexpr int policy_questions_per_player = 8;
/// Under way to the policy service or to the owner.
inline constexpr std::size_t outgoing_requests = 512;
/// What comes back from either, which may be a ticket with all of a large match.
inline constexpr std::size_t reply_bytes = std::size_t{64} << 20;
/// Open files that clients cannot take from the log and from outgoing requests.
inline constexpr std::size_t reserved_files = 2048;
/// Of those, what the log and the process itself may need.
inline constexpr std::size_t log_files = 28;
/// Players in a match of the built-in matcher.
inline constexpr int match_players = 256;

// Times.
inline constexpr std::chrono::seconds socket_ticket_life{30};
inline constexpr std::chrono::minutes finished_ticket_life{10};
/// For a handshake, a first frame, a goodbye, and the answers that are under way at a stop.
inline constexpr std::chrono::seconds handshake_timeout{5};

}  // namespace partylog::limits
