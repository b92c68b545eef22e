#pragma once

#include "log/json/json_reader.hpp"
#include "server/api/plan.hpp"

namespace partylog::server::rpc {

/// One request to a method, as its handler reads it. Taking from it throws `InputError`; fields
/// that nobody takes are passed over.
class Payload {
 public:
  /// Whether what an earlier request like this one did is still so.
  using Stands = bool (*)(const Payload&, const Receipt&);

  /// `call` and `context` must outlive it. Without `stands`, only a change of party undoes a
  /// request.
  Payload(const Call& call, const ReadContext& context, Stands stands);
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

  /// Whether an earlier request that this one repeats has succeeded.
  bool is_retry() const { return is_retry_; }

  /// The player's `command`, on condition of any `revision`.
  Request request(Command command);
  /// As `request`, to the party of `party_id`.
  Request to_party(Command command);

 private:
  void choose_request_id(Stands stands);

  json::value value_;
  TimeZone zone_ = TimeZone::local();
  JsonReader reader_;
  std::string request_id_;
  bool is_retry_ = false;
};

}  // namespace partylog::server::rpc
