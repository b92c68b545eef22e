#pragma once

#include <optional>

#include <partylog/engine/result.hpp>

#include "engine/jsonl/queries.hpp"

namespace partylog {

bool is_for_clients(const Command& command);

/// A line of `partylog apply` that came from a player's own client, and what it may be told. Its
/// host decides `request`, unless `is_query`, and then sends back `answer`.
class ClientLine {
 public:
  /// Reads a command by `player`, which counts as a client's, or a query about them. Throws an
  /// `InputError` for all that only the host may say. The request has yet to be validated.
  ClientLine(json::object line, const PlayerId& player, std::string_view source);

  bool is_query() const { return query_.has_value(); }
  /// A `Tick` for a query.
  const Request& request() const { return request_; }

  /// Null unless it is a `find`.
  const PartySearch* search() const {
    return query_ && query_->question == Question::find ? &query_->search : nullptr;
  }

  /// Gives a `find` its `Facts::blocked`.
  void set_blocked(std::vector<PlayerId> players) {
    if (query_) query_->search.blocked = std::move(players);
  }

  /// `view` is from just after the request was decided. The answer has no events, and a refusal
  /// reveals neither a party that is hidden from the player, nor who has blocked them.
  std::string answer(const View& view, const Result& result = {}) const;

  // The steps of that for a command. The last needs no state, and so no particular thread.
  void hide_secrets(const View& view, Result& result) const;
  /// If the line has `meant_for`: the party that it has taken the player to, which is 0 for none.
  std::optional<PartyId> moved_to(const Result& result) const;
  static std::string answer_for(const Result& shown, std::optional<PartyId> moved_to);

 private:
  Request request_{.command = Tick{}};
  std::optional<Query> query_;
  /// The party that the player believed to be in, and whether the request has that as its
  /// condition.
  std::optional<PartyId> meant_for_;
  bool is_bound_ = false;
};

}  // namespace partylog
