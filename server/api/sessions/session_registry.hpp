#pragma once

#include <map>
#include <span>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "server/api/sessions/session_names.hpp"
#include "server/api/socket_protocol.hpp"

namespace partylog::server {

struct AddressedNotice {
  SinkId to;
  Notice notice;
};

/// The sessions whose sockets are on this node, the edges that are linked to it, and what each
/// commit means for them. It belongs to the engine's thread.
class SessionRegistry {
 public:
  struct Registration {
    SinkId sink;
    const SocketProtocol* protocol;
  };

  /// `deliver` takes a notice to its sink.
  explicit SessionRegistry(std::function<void(AddressedNotice&&)> deliver)
      : deliver_(std::move(deliver)) {}

  /// This node's id, which is random and new for each process. From any thread.
  const std::string& node() const { return node_; }

  void add(const PlayerId& player, Registration registration);
  void remove(const PlayerId& player, SinkId sink);
  void add_edge(const std::string& node, SinkId link) { edges_.emplace(node, link); }
  void remove_edge(SinkId link);

  /// Appends the notices of a commit. They have to wait until it is durable.
  void add_notices(const CommitContext& context, std::vector<AddressedNotice>& notices);
  void deliver(AddressedNotice&& notice) const { deliver_(std::move(notice)); }

  // These deliver at once.

  /// Ends the open sessions that `state` lacks, for a node that has missed their end.
  void end_those_not_in(const State& state) const;
  void tell_edges(const Notice& notice) const;
  /// Sends `message` to the other members of the sender's party, on any node, without the log.
  void relay(const Player& sender, const SharedBytes& message, const State& state) const;
  /// Sends it to those of the player's sockets on this node that take party messages.
  void relay_here(const PlayerId& player, const SharedBytes& message) const;

 private:
  using Registrations = boost::container::small_vector<Registration, 1>;
  struct CachedHash {
    std::size_t operator()(const PlayerId& id) const { return cached_hash(id); }
  };

  std::span<const Registration> sessions_of(const PlayerId& player) const;
  /// Empty if the session is not one of this node's sockets.
  std::optional<SinkId> sink_of(std::string_view session) const;
  /// Adds the notices that say which sessions the commit opens and ends.
  void add_session_changes(const CommitContext& context,
                           std::vector<AddressedNotice>& notices) const;
  void add_resyncs(const CommitContext& context, std::vector<AddressedNotice>& notices) const;

  std::function<void(AddressedNotice&&)> deliver_;
  std::string node_ = new_node_id();
  boost::unordered_flat_map<PlayerId, Registrations, CachedHash> by_player_;
  std::multimap<std::string, SinkId, std::less<>> edges_;
  std::vector<Push> pushes_;
};

}  // namespace partylog::server
