#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/commands.hpp>
#include <partylog/log/events.hpp>
#include <partylog/log/ids.hpp>
#include <partylog/log/reason.hpp>
#include <partylog/log/time.hpp>

namespace partylog {

/// A command with who sent it and on what conditions.
struct Request {
  /// Empty for the host's commands.
  PlayerId actor{};
  Command command{};
  /// Refuse unless the actor is in this party. In a command with a `party`, it means that one.
  std::optional<PartyId> party{};
  /// Refuse unless the party is at this version.
  std::optional<Version> expected_version{};
  /// Makes the request safe to retry: a repeat gets the first result and changes nothing.
  std::string request_id{};
  /// An operator or trace id, for the record.
  std::string origin{};
  /// It came from a player's client, so `client_rate` and the `forbidden` hook apply.
  bool client = false;
};

/// Reads a command in the JSON of `partylog apply`: `{"do":"kick","actor":"ann","target":"bob"}`.
/// Throws `InputError`. It trusts the text, so give that of a client to `Engine::submit_client`.
Request parse_request(std::string_view text);

/// What a client can be throttled for, other than too many commands of one kind.
enum class ClientLimit : std::uint8_t {
  /// It has written too much to the log.
  bytes,
  /// It keeps alerting a player who does not say yes.
  alerts
};

/// The game's answers, which a host may give with a request in place of the hooks.
struct Facts {
  std::optional<bool> veto{};
  std::optional<bool> friends{};
  std::optional<Attitude> attitude{};
  std::optional<bool> forbidden{};
  /// Says that an answer could not be had. `veto` stands in for it, and a command that queues is
  /// refused as `no_profile`.
  bool unanswered = false;
  /// For a command that queues. The hook is asked about the players who are not here.
  std::vector<Profile> profiles{};
  /// For `quick_join` and a client's `find`, which pass over the parties that these players are in.
  /// The `veto` hook is asked about the others.
  std::vector<PlayerId> blocked{};
};

/// All that a decision took from outside the log. A fact that was not needed is empty.
struct RecordedFacts {
  // The game's.
  std::optional<bool> veto{};
  std::optional<bool> friends{};
  std::optional<Attitude> attitude{};
  std::optional<bool> forbidden{};

  // The engine's own.
  /// How long the rate limit told the client to wait; zero if it let the command through.
  std::optional<Duration> throttled{};
  /// Of a new join code.
  std::string code_hash{};
  /// The randomness behind a match's handoff tokens.
  Secret seed{};
  /// True if the outcome rests on a default, because the game had no hook for it or that failed.
  std::optional<bool> unanswered{};
  /// The cause of `throttled`, unless that is `client_rate` itself.
  std::optional<ClientLimit> exceeded{};
  /// The game's, for the players who queue. They are in no event, since results show events.
  std::vector<Profile> profiles{};
  /// The worst ping of an entry's players to their best region, or -1 if they share none. It is a
  /// fact because an erasure drops the properties that it comes from.
  std::optional<int> ping{};
  /// The party that `quick_join` chose. It is a fact because the choice rests on the game's blocks.
  std::optional<PartyId> found{};
};

/// One command and its outcome: the atomic unit of the log.
struct Commit {
  Position position{};
  Time at{};
  Generation generation{};
  /// Of partylog, such as `1.0.0`; only in each writer's first commit.
  std::string release{};
  Request request{};
  RecordedFacts facts{};
  std::vector<Event> events{};
  std::optional<Refusal> refusal{};
  /// Until when a retry of `request.request_id` gets this outcome.
  Deadline retry_until{};
  /// The log format in which it was written.
  int format = 1;
  /// Only for a refusal, and not in format 1: the party that the command was aimed at.
  std::optional<PartyId> party{};
  /// Keys the hashes of join codes and their sources from here on. One commit of a log has it, and
  /// no JSON does.
  Secret hash_key{};
};

/// One line of JSON, as `partylog history --json` prints it. Secrets are left out.
std::string to_json(const Commit& commit);

/// A place in one particular log: everything up to and including `position` has been seen.
struct Cursor {
  LogId log{};
  Position position{};
  /// The time of that commit. With it, a log that was restored from a backup and has other commits
  /// since refuses the cursor.
  std::optional<Time> at{};

  friend bool operator==(const Cursor& one, const Cursor& other) {
    return one.log == other.log && one.position == other.position;
  }
};

/// For storing beside a projection: the log's id in hexadecimal, the position and any time, with
/// colons between them.
std::string to_string(const Cursor& cursor);

/// Reads what `to_string` writes. Throws `InputError`.
Cursor parse_cursor(std::string_view text);

}  // namespace partylog
