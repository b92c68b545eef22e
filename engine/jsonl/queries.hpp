#pragma once

#include <cstdint>

#include <partylog/projections/view.hpp>

#include "log/json/json_reader.hpp"

namespace partylog {

// Each of these throws `InputError`.

json::object object_in_line(std::string_view line, json::storage_ptr storage = {});
/// Removes the field if it is null, which counts as absent.
bool is_given(json::object& line, std::string_view name);
/// Whether the line has `ask`, and not `do`.
bool is_query(json::object& line);

enum class Question : std::uint8_t {
  party_of,
  members,
  same_party,
  invites,
  view,
  ticket,
  entries,
  find,
  match,
  matches,
  queues,
  suspension,
  code,
};
PARTYLOG_DESCRIBE_ENUM(Question, party_of, members, same_party, invites, view, ticket, entries,
                       find, match, matches, queues, suspension, code)

/// An `ask` line.
struct Query {
  Question question{};
  PlayerId player{};
  PlayerId other{};
  PartyId party{};
  PartySearch search{};

  bool is_for_the_host() const {
    return question == Question::entries || question == Question::matches;
  }

  static bool is_question(std::string_view word);

  /// Throws `InputError`.
  static Query take(JsonReader& reader);

  /// A JSON object.
  std::string answer(const View& view) const;
};

}  // namespace partylog
