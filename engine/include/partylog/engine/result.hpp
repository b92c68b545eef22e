#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/events.hpp>
#include <partylog/log/reason.hpp>
#include <partylog/projections/party.hpp>

namespace partylog {

/// What came of a command. Later releases add fields.
struct Result {
  /// Empty if the command was accepted.
  std::optional<Refusal> refusal{};
  /// For a refusal: a sentence that can be shown to the player, or what was `invalid`.
  std::string message{};
  /// Empty if nothing was written.
  std::optional<Position> position{};
  Time at{};
  /// This was a retry. The rest is the first attempt's result, less its events and `code`.
  bool repeated = false;
  std::vector<Event> events{};
  /// The actor's party afterwards; null if they are in none.
  std::shared_ptr<const Party> party{};

  // What the command made.
  std::optional<InviteId> invite{};
  std::optional<CodeId> code_id{};
  /// Shown here and never again: the log keeps only its hash.
  std::string code{};
  std::optional<EntryId> entry{};
  /// The actor's own.
  std::optional<TicketId> ticket{};

  explicit operator bool() const { return !refusal; }

  /// Throws `std::bad_optional_access` if the command was accepted.
  Reason reason() const { return refusal.value().reason; }
};

/// One line of JSON, as `partylog apply --json` answers a command, without `fired` and `pushes`.
/// Its events can be about other parties, so it is for the host and not for a client.
std::string to_json(const Result& result);

/// A sentence in English that can be shown to the player.
std::string_view message_for(Reason reason);

}  // namespace partylog
