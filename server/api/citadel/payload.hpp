#pragma once

#include "log/json/json_reader.hpp"
#include "server/api/plan.hpp"

namespace partylog::server::citadel {

/// One request to a method, as its handler reads it. Reading a bad value throws `InputError`.
/// Fields that are never read are ignored.
class Payload {
 public:
  /// Whether the effect of an earlier, identical request still holds.
  using StillHolds = bool (*)(const Payload&, const Result&);

  /// `call` and `context` must outlive it. Without `still_holds`, only a change of party undoes a
  /// request.
  Payload(const Call& call, const ReadContext& context, StillHolds still_holds);
  Payload(const Payload&) = delete;
  Payload& operator=(const Payload&) = delete;
  ~Payload() = default;

  const Call& call;
  const ReadContext& context;

  const Player& caller() const { return context.state.player(call.player); }

  JsonReader& fields() { return reader_; }
  bool has(std::string_view name) const;
  std::string text(std::string_view name) const;
  template <Counter Id>
  Id id(std::string_view name) const {
    return Id{id_from(text(name))};
  }

  /// Whether this request repeats an earlier one that succeeded.
  bool is_retry() const { return is_retry_; }

  /// A request for the player's `command`, conditional on `revision` if the payload has one.
  Request request(Command command);
  /// As `request`, but addressed to the party that `party_id` names.
  Request to_party(Command command);

 private:
  void choose_request_id(StillHolds still_holds);

  json::value value_;
  TimeZone zone_ = TimeZone::local();
  JsonReader reader_;
  std::string request_id_;
  bool is_retry_ = false;
};

}  // namespace partylog::server::citadel
