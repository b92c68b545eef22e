#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "log/store/postgres/lease.hpp"

namespace partylog::postgres {

/// A realm's current owner, and the end of its log.
struct RealmStatus {
  bool is_vacant;
  /// The owner's node and address; empty unless the owner is a server.
  std::string node;
  std::string address;
  /// The log's end, which may not have reached the database's replica yet; see
  /// `Membership::durable_end`.
  Position end;
};

enum class LeaseStatus : std::uint8_t {
  lapsed,
  /// The lease has not expired, but its node has missed a renewal or has stopped.
  expiring,
  steady,
};

/// Keyed by node. A lease that expired more than a day ago may be left out.
using NodeLeases = std::map<std::string, LeaseStatus>;

/// The nodes that serve a realm. Each node holds a lease on its client connections, and this class
/// renews the local node's lease. Its calls throw `StoreError`.
class Membership {
 public:
  Membership(Realm realm, LeaseHolder self);

  /// Also throws `Outage` while this node's renewals fail, since a node cannot work with a
  /// read-only database.
  RealmStatus status() const;

  /// The log's end, as far as no database failover can undo it. A row can be read before the
  /// replica has it, but a write waits for the replica, so this call also renews the lease.
  Position durable_end();

  NodeLeases leases() const;
  /// Whether this node's renewals have succeeded on time. If not, other nodes' may have failed too.
  bool is_on_time() const;

  /// Marks this node as stopping. Its lease stays valid, so that its players have time to move.
  void leave() const;

 private:
  using Steady = std::chrono::steady_clock;

  struct Failure {
    std::string message;
    bool is_outage;
  };

  Realm realm_;
  LeaseHolder self_;

  mutable std::mutex mutex_;
  /// When the last renewal that succeeded was sent.
  Steady::time_point renewed_at_{};
  /// The error of the last renewal, if it failed. Each thread that throws it throws its own copy.
  std::optional<Failure> failure_;

  std::jthread renewal_;
};

}  // namespace partylog::postgres
