#pragma once

#include <atomic>

#include "log/store/postgres/derived_rows.hpp"
#include "log/store/postgres/lease.hpp"

namespace partylog::postgres {

/// A log in a realm. Reading throws `Outage` while the database is unavailable.
class PostgresLog final : public Log {
 public:
  /// Any access but `read` takes the lease. Throws `StoreError`.
  PostgresLog(Realm realm, Access access, const LeaseHolder& holder = {});

  /// If true, no other writer can have written since this log was opened.
  bool holds_lease() const { return lease_ && lease_->is_held(); }

  /// `listener` gets each frame that has become durable, on the thread that wrote it.
  void on_appended(std::function<void(const Frame&)> listener) { listener_ = std::move(listener); }

  Generation claim(Generation at_least) override;
  /// Retries through an outage for up to one lease period.
  AppendResult append(const Head& expected, const Frame& frame) override;
  void prune(const Base& base) override;
  std::unique_ptr<Rewrite> rewrite(const std::optional<Base>& base) override;
  void purge(Position last, const std::stop_token& stop) override;
  std::unique_ptr<FrameCursor> read(Position from) const override;
  std::optional<Base> base() const override;
  Head known_head() const override { return realm_.head(); }
  Position durable_end() override;
  void catch_up() override {}
  DerivedData& derived() override { return derived_; }
  /// The database's time, so that no node's clock can shorten a grace.
  Time now() const override;

 private:
  void check_not_deposed() const;
  std::string_view holder() const;
  AppendResult keep_trying(const Head& expected, const Frame& frame);
  bool try_append(const Head& expected, const Frame& frame);
  /// Whether the log ends with `frame`, durably.
  bool confirm(const Frame& frame);

  Realm realm_;
  DerivedRows derived_;
  std::optional<Lease> lease_;
  std::atomic<Position> replicated_{};
  std::function<void(const Frame&)> listener_;
};

}  // namespace partylog::postgres
