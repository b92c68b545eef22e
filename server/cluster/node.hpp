#pragma once

#include "log/store/postgres/membership.hpp"
#include "log/store/read_ahead.hpp"
#include "server/writer/local_writer.hpp"
#include "server/writer/remote_writer.hpp"

namespace partylog::server {

using postgres::LeaseStatus;
using postgres::NodeLeases;

/// What is behind the sockets of one process: the owner of the log, or a standby, which follows
/// the log and hands its calls to the owner.
class Node {
 public:
  /// Both must outlive the node. Throws `InputError`.
  Node(asio::io_context& loop, const Config& config);
  ~Node();
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  const std::string& id() const { return id_; }
  SessionRegistry& sessions() { return sessions_; }
  /// Unlike that of any other socket, on any node.
  std::string new_session();

  Task<Reply> call(Call call);
  bool is_owner() const { return owner_ && owner_->is_serving(); }
  bool can_serve() const { return is_owner() || forwards_to(reached_); }

  /// Empty unless it is the owner.
  std::optional<EngineStats> stats() const;
  std::int64_t policy_failures() const { return policy_ ? policy_->failures() : 0; }

  /// Stores and answers what it has decided, and takes over no more. Throws `StoreError`.
  void close();

  /// Alone. If `log` fails later, the loop ends with the `StoreError`.
  void own(const std::shared_ptr<Log>& log);

  // In a cluster.

  /// The sockets have heard all that is in `replica`.
  void stand_by(Replica replica);
  void follow(std::span<const ChainedCommit> commits);
  /// Empty if there is no owner to hand calls to.
  void forward_to(const std::string& node, std::string_view address);

  /// It must have followed `log` to its end.
  void take_over(const std::shared_ptr<Log>& log, std::function<bool()> is_entitled,
                 const NodeLeases& leases);
  /// Ends the sessions of the nodes whose lease has lapsed.
  void end_lapsed_sessions(const NodeLeases& leases);
  /// Whether it has ceased to be the owner.
  bool step_down_if_ousted();
  /// The last commit that its sockets have heard of, since it took over.
  Position told() const { return owner_ ? owner_->told() : told_; }

 private:
  bool forwards_to(std::string_view node) const { return forwarder_ && forwarder_->node() == node; }
  /// Tries until `node` answers or is the owner no more.
  Task<> reach(std::string node);

  asio::io_context& loop_;
  const Config& config_;
  std::string id_;
  std::int64_t sessions_opened_ = 0;
  bool is_closed_ = false;
  SessionRegistry sessions_;
  Client client_;
  std::unique_ptr<Policy> policy_;

  // As a standby.
  std::optional<Replica> replica_;
  std::optional<RemoteWriter> forwarder_;
  /// The last owner that has answered.
  std::string reached_;
  Position told_{};

  // As the owner.
  std::shared_ptr<LocalWriter> owner_;
  std::set<std::string> nodes_with_sessions_;
};

}  // namespace partylog::server
