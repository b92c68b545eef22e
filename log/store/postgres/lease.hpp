#pragma once

#include <mutex>
#include <thread>

#include "log/store/postgres/realm.hpp"

namespace partylog::postgres {

inline constexpr Duration default_lease = std::chrono::seconds{5};

/// Who wants to write a realm. Only a server has a node and an address.
struct LeaseHolder {
  std::string node{};
  std::string address{};
  Duration period = default_lease;
};

class LeaseTaken : public StoreError {
 public:
  using StoreError::StoreError;
};

/// The right to write a realm, which is renewed for as long as this lives, and then given back.
class Lease {
 public:
  /// From its return on, no earlier holder can write. Throws `LeaseTaken`, or another `StoreError`.
  Lease(Realm realm, const LeaseHolder& holder);
  ~Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  /// By this machine's clock, which gives up no later than the database's. Once false, for good.
  bool is_held() const;
  /// Is in the realm's row until another lease takes its place.
  std::string_view holder() const { return holder_; }
  Duration period() const { return period_; }

 private:
  using Steady = std::chrono::steady_clock;

  bool renew();
  /// `asked` is when the database was asked to start a period.
  Steady::time_point end_of_period(Steady::time_point asked) const;

  Realm realm_;
  Duration period_;
  std::string holder_;
  mutable std::mutex mutex_;
  Steady::time_point until_;
  std::jthread renewal_;
};

}  // namespace partylog::postgres
