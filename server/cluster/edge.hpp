#pragma once

#include "server/cluster/edge_heartbeats.hpp"
#include "server/cluster/owner_link.hpp"
#include "server/cluster/standby_state.hpp"

namespace partylog::server {

/// Serves the calls of a node that does not write. It answers queries and heartbeats from its own
/// state, and forwards the rest to the owner.
///
/// A reply waits until that state has caught up with it, so a socket always sees its own writes. An
/// HTTP client may have written through another node. Its read first waits for a ping, which all
/// the reads that wait share.
class Edge {
 public:
  /// The references must live until `loop` has stopped, and so must the edge.
  Edge(asio::io_context& loop, const Config& config, SessionRegistry& sessions, Client& client,
       StandbyState& state);

  /// `owner` is empty if there is none.
  void link_to(const std::string& owner, std::string_view address);
  bool can_serve() const { return link_ && link_->is_ready(); }

  void submit(CallHandle call);

 private:
  class Context;

  Task<> keep_time();
  void take(LinkMessage& message);
  /// `then` gets the result once the state has caught up with it.
  void ask_owner(const Call& call, OwnerLink::Done then);
  void forward(CallHandle call);
  void ask_for_position();
  void read(CallHandle call);
  /// False if only the owner can.
  bool answer_here(PendingCall& pending);
  /// False if the owner has to hear this one too.
  bool take_heartbeat(const PlayerId& player);
  /// Whether the owner has accepted a token of the player's that is no newer, since the last
  /// erasure.
  bool knows_token_of(const Call& call) const;
  void note_token_of(const Call& call, const CallResult& result);
  /// By the owner's clock.
  Time now() const;

  asio::io_context& loop_;
  const Config& config_;
  SessionRegistry& sessions_;
  Client& client_;
  StandbyState& state_;

  std::shared_ptr<OwnerLink> link_;
  Duration owner_ahead_{};
  EdgeHeartbeats heartbeats_;
  std::vector<CallHandle> reads_;
  bool is_asking_ = false;
  boost::unordered_flat_map<PlayerId, Time, std::hash<PlayerId>> tokens_;
  /// The last erasure when `tokens_` was empty.
  Position tokens_after_{};
};

}  // namespace partylog::server
