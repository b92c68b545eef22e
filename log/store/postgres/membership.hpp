#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "log/store/postgres/lease.hpp"

namespace partylog::postgres {

/// How things stand with a realm.
struct RealmStatus {
  bool is_vacant;
  /// Of the owner; empty unless that is a server.
  std::string node;
  std::string address;
  /// It may not have reached the database's replica yet; see `Membership::durable_end`.
  Position end;
};

enum class LeaseStatus : std::uint8_t {
  lapsed,
  /// Its lease runs, but it has missed a renewal or has stopped.
  fading,
  steady,
};

/// By node. One that lapsed more than a day ago may be left out.
using NodeLeases = std::map<std::string, LeaseStatus>;

/// The nodes that serve a realm. Each holds a lease on its connections, and this renews one's.
/// Its calls throw `StoreError`.
class Membership {
 public:
  Membership(Realm realm, LeaseHolder self);

  /// Also throws `Outage` while this node's renewals fail, since a database that can only be read
  /// is of no use to it.
  RealmStatus status() const;

  /// The log's end, once no failover of the database can take it back. A row can be read before
  /// the replica has it, so this renews the lease too: a write waits for the replica.
  Position durable_end();

  NodeLeases leases() const;
  /// Whether this node's renewals have gone through on time. If not, those of others may not have.
  bool is_on_time() const;

  /// Says that this node is stopping. Its lease runs on, so that its players can move.
  void leave() const;

 private:
  using Steady = std::chrono::steady_clock;

  Realm realm_;
  LeaseHolder self_;

  mutable std::mutex mutex_;
  /// When the last renewal that succeeded was sent.
  Steady::time_point renewed_at_{};
  /// Of the last renewal.
  std::exception_ptr failure_;

  std::jthread renewal_;
};

}  // namespace partylog::postgres
