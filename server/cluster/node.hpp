#pragma once

#include <set>

#include "log/store/postgres/membership.hpp"
#include "server/cluster/edge.hpp"
#include "server/writer/local_writer.hpp"

namespace partylog::server {

using postgres::LeaseStatus;
using postgres::NodeLeases;

/// The writer as one node of a cluster sees it. While the node owns the log, that is a
/// `LocalWriter`. Otherwise the node is a standby: it replays the log, and serves its
/// clients as an `Edge`. `Cluster` switches it between these roles, on the engine's thread.
class Node final : public Writer {
 public:
  /// All must outlive the node. `policy` may be null.
  Node(asio::io_context& loop, const Config& config, SessionRegistry& sessions, Client& client,
       Policy* policy)
      : loop_(loop),
        config_(config),
        sessions_(sessions),
        policy_(policy),
        edge_(loop, config, sessions, client, standby_) {}

  const std::string& id() const { return sessions_.node(); }

  void submit(CallHandle call) override;
  bool can_serve() const override { return is_owner() || edge_.can_serve(); }
  std::optional<WriterStats> stats() const override;
  /// After this, the node never takes over the log.
  void close() override;
  void abandon() override;

  // As a standby.

  StandbyState& standby() { return standby_; }
  Edge& edge() { return edge_; }
  /// The node must have followed `log` to its end.
  void take_over(const std::shared_ptr<Log>& log, std::function<bool()> holds_lease,
                 const NodeLeases& leases);

  // As the owner.

  /// Tells the edges of a frame that has become durable. From any thread.
  void announce(const Frame& frame);
  /// Disconnects the players of the nodes whose lease has lapsed.
  void end_lapsed_sessions(const NodeLeases& leases);
  /// Returns true if the node is no longer the owner.
  bool step_down_if_ousted();
  /// The last commit whose pushes were sent to the node's sockets since it took over.
  Position last_pushed() const { return local_ ? local_->last_pushed() : last_pushed_; }

 private:
  bool is_owner() const { return local_ && local_->can_serve(); }

  asio::io_context& loop_;
  const Config& config_;
  SessionRegistry& sessions_;
  Policy* policy_;
  bool is_closed_ = false;

  StandbyState standby_{sessions_};
  Edge edge_;

  std::shared_ptr<LocalWriter> local_;
  Position last_pushed_{};
  std::set<std::string> nodes_with_sessions_;
};

}  // namespace partylog::server
