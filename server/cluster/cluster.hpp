#pragma once

#include <atomic>
#include <thread>

#include "log/store/postgres/membership.hpp"
#include "log/store/postgres/postgres_log.hpp"
#include "server/cluster/node.hpp"

namespace partylog::server {

/// Keeps a node in step with its realm, from a thread that may wait for the database: it feeds a
/// standby, tells it who the owner is, and makes it the owner when there is none.
class Cluster {
 public:
  /// The references must outlive it, and it must outlive the running of `loop`. `on_joined` is
  /// called on the loop, once the node knows where it stands. Throws `StoreError`.
  Cluster(asio::io_context& loop, Node& node, const Config& config, const Location& location,
          std::string address, std::function<void()> on_joined);

  /// Gives back the lease soon, if it holds it. The node must have closed.
  void leave() { is_leaving_ = true; }

 private:
  void run(const std::stop_token& stop);
  void step();
  void step_as_owner();
  void rebuild(Position last_pushed);
  /// `end` must be durable, since the standby tells its sockets of what it reads.
  void follow(Position end);
  void feed_standby(Head& head, Position end);
  void take_over();
  void announce_leaving();
  /// Waits for it, and throws what it throws.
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
  /// Where the standby is; or, while it has no state, how far its sockets have heard.
  std::variant<Head, Position> progress_;
  /// After a break, the other nodes have until then to renew their leases before they are judged.
  Steady::time_point leases_trusted_from_{};
  std::atomic<bool> is_leaving_ = false;
  std::stop_token stop_;
  std::jthread thread_;
};

}  // namespace partylog::server
