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

/// The right to write a realm. It is renewed while this object lives, and released on destruction.
class Lease {
 public:
  /// Once this returns, no earlier holder can write. Throws `LeaseTaken`, or another `StoreError`.
  Lease(Realm realm, const LeaseHolder& holder);
  ~Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  /// Judged by this machine's clock, on which the lease expires no later than on the database's.
  /// Once false, it stays false.
  bool is_held() const;
  /// Identifies this lease in the realm's row, until another lease replaces it. It begins with the
  /// tag of the holder's `Database`.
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
