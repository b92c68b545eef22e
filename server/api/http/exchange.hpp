#pragma once

#include <string>
#include <vector>

#include "log/json/json_reader.hpp"
#include "server/api/plan.hpp"

namespace partylog::server::http {

/// A value that fits the schema and still makes no sense. Any other `InputError` breaks the schema.
class BadValue : public InputError {
 public:
  using InputError::InputError;
};

/// One request to a route, as its handler reads it. Taking from it throws `InputError`.
struct Exchange {
  const Call& call;
  const ReadContext& context;
  /// What stood for each `{}` of the route.
  std::vector<std::string> path;
  JsonReader body;

  template <Counter Id>
  Id id(std::size_t index = 0) const {
    return Id{id_from(path.at(index))};
  }

  /// The player's `command`, which any `Idempotency-Key` makes safe to retry.
  Request request(Command command) const;
  /// As `request`, on condition of the body's `expected_version`.
  Request versioned(Command command);
  /// As `versioned`, to the party in the path.
  Request to_party(Command command);
};

/// Zero and empty mean the default, as clients in languages without optional fields send it.
Settings take_settings(JsonReader& reader);
Properties take_properties(JsonReader& reader);

/// Those of the body's `settings`.
Settings require_settings(JsonReader& body);

}  // namespace partylog::server::http
