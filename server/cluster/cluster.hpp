#pragma once

#include <atomic>
#include <thread>

#include "log/store/postgres/membership.hpp"
#include "log/store/postgres/postgres_log.hpp"
#include "server/cluster/node.hpp"

namespace partylog::server {

/// Keeps a node in step with its realm, on a thread that may block on the database. It feeds
/// commits to a standby, notifies it of the current owner, and makes it the owner when there is
/// none.
class Cluster {
 public:
  /// The references must outlive it, and it must live until `loop` has stopped running. `on_joined`
  /// is called on the loop, once the node knows its role. Throws `StoreError`.
  Cluster(asio::io_context& loop, Node& node, const Config& config, const Location& location,
          std::string address, std::function<void()> on_joined);

  /// Asks the thread to release the lease, if this node holds it. The node must have closed.
  void leave() { is_leaving_ = true; }

 private:
  void run(const std::stop_token& stop);
  void step();
  /// Whether the standby has to read the log, which ends at `end`.
  bool needs_the_database(Position end);
  void step_as_owner();
  void rebuild(Position last_pushed);
  /// `end` must be durable, since the standby sends its sockets pushes for what it reads.
  void follow(Position end);
  void feed_standby(Head& head, Position end);
  void take_over();
  void announce_leaving();
  /// Runs `work` on the loop, waits for it, and rethrows what it throws.
  void on_loop(const std::function<void()>& work);

  asio::io_context& loop_;
  Node& node_;
  const Config& config_;
  std::function<void()> on_joined_;
  postgres::LeaseHolder self_;
  postgres::Realm realm_;
  postgres::PostgresLog reader_;
  postgres::Membership membership_;

  /// Null unless the node is the owner, or was until just now.
  std::shared_ptr<postgres::PostgresLog> writer_;
  /// A head that the standby has had. While it has no state, this is instead the last position
  /// pushed to its sockets.
  std::variant<Head, Position> progress_;
  /// Where the log ended at the last step.
  Position last_end_{};
  /// After an outage or a stall, the other nodes have until this time to renew their leases before
  /// their sessions are ended.
  Steady::time_point leases_trusted_from_{};
  std::atomic<bool> is_leaving_ = false;
  std::stop_token stop_;
  std::jthread thread_;
};

}  // namespace partylog::server
