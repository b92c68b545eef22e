#pragma once

#include "log/codec/packing.hpp"
#include "server/api/plan.hpp"
#include "server/cluster/sealing.hpp"
#include "server/net/transport.hpp"

namespace partylog::server {

/// An edge posts its `LinkLabel` and proof there, and the connection then becomes a link.
inline constexpr std::string_view link_path = "/v1/node";
inline constexpr std::string_view link_protocol = "partylog-link";
inline constexpr std::string_view owner_word_header = "X-Link-Word";

/// Does nothing, but its result says where the writer is in the log.
extern const Service ping_service;

/// From the edge: a `Call`. The edge numbers them from 0.
struct Forwarded {
  std::int64_t number{};
  std::string service{};
  PlayerId player{};
  std::string operation{};
  std::string key{};
  std::string source{};
  std::string body{};
  std::optional<Time> token_since{};
};
/// From the owner: a `CallResult`.
struct Replied {
  std::int64_t number{};
  int status{};
  std::string body{};
  std::optional<Duration> retry_after{};
  Position position{};
  Time at{};
  int client_rate{};
  bool is_query{};
};
struct DurableFrame {
  std::string bytes{};
};
struct PartyMessage {
  std::vector<PlayerId> to{};
  std::string text{};
};
/// The owner's last message. It has run none of the calls that it has not answered.
struct Farewell {};

using LinkMessage = std::variant<Forwarded, Replied, DurableFrame, PartyMessage, Farewell>;

/// The lasting connection between an edge and the owner. The messages of one turn of the loop are
/// packed into one record, which is sealed and sent as a whole.
class Link : public std::enable_shared_from_this<Link> {
 public:
  /// `sends` is the direction of this end's records.
  Link(Transport transport, const Secret& cluster_key, const LinkLabel& label,
       RecordCipher::Direction sends);

  void send(const LinkMessage& message);
  /// The bytes that the other end has yet to take.
  std::size_t backlog() const { return transport_.unsent() + packer_.size(); }

  /// Passes each message to `take`, which may move from it. Returns once the link has closed, has
  /// brought a record that does not open, or has been silent for `patience`.
  Task<> receive(Duration patience, std::function<void(LinkMessage&)> take);
  void close() { transport_.close(); }

 private:
  void write();
  void seal_record();
  /// Takes the whole records off the front of `bytes`. False if one is not sound.
  bool take_records(beast::flat_buffer& bytes, const std::function<void(LinkMessage&)>& take);

  Transport transport_;
  RecordCipher sealer_;
  RecordCipher opener_;
  std::size_t most_record_bytes_;
  Packer packer_;
  bool will_write_ = false;
};

}  // namespace partylog::server
