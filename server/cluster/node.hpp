#pragma once

#include "log/store/postgres/membership.hpp"
#include "log/store/read_ahead.hpp"
#include "server/writer/local_writer.hpp"
#include "server/writer/remote_writer.hpp"

namespace partylog::server {

using postgres::LeaseStatus;
using postgres::NodeLeases;

/// The writer as one node of a cluster sees it. While the node owns the log, that is a
/// `LocalWriter`. Otherwise the node is a standby: it replays the log, and calls go to a
/// `RemoteWriter`. `Cluster` switches it between these roles, on the loop's thread.
class Node final : public Writer {
 public:
  /// All must outlive the node. `policy` may be null.
  Node(asio::io_context& loop, const Config& config, SessionRegistry& sessions, Client& client,
       Policy* policy)
      : loop_(loop), config_(config), sessions_(sessions), client_(client), policy_(policy) {}

  const std::string& id() const { return sessions_.node(); }

  Task<Reply> call(Call call) override;
  bool can_serve() const override { return is_owner() || (remote_ && remote_->can_serve()); }
  bool is_local() const override { return is_owner(); }
  std::optional<WriterStats> stats() const override;
  /// After this, the node never takes over the log.
  void close() override;
  void abandon() override;

  // As a standby.

  /// The sockets must already have been sent the pushes for every commit in `replica`.
  void stand_by(Replica replica);
  void follow(std::span<const ChainedCommit> commits);
  /// `node` is empty if there is no owner.
  void forward_to(const std::string& node, std::string_view address);
  /// The node must have followed `log` to its end.
  void take_over(const std::shared_ptr<Log>& log, std::function<bool()> holds_lease,
                 const NodeLeases& leases);

  // As the owner.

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
  Client& client_;
  Policy* policy_;
  bool is_closed_ = false;

  std::optional<Replica> replica_;
  std::shared_ptr<RemoteWriter> remote_;

  std::shared_ptr<LocalWriter> local_;
  Position last_pushed_{};
  std::set<std::string> nodes_with_sessions_;
};

}  // namespace partylog::server
