#include "log/store/postgres/lease.hpp"

#include <fmt/format.h>

#include "log/store/postgres/renewal.hpp"
#include "log/store/postgres/upkeep.hpp"

namespace partylog::postgres {

Lease::Lease(Realm realm, const LeaseHolder& holder)
    : realm_(std::move(realm)),
      period_(holder.period),
      holder_(realm_.database->tag() + random_secret().str()) {
  const auto taken = [&] {
    return LeaseTaken(fmt::format(
        "the realm '{}' has another writer; stop it, or if it has died wait until its lease lapses",
        realm_.name));
  };
  // A lease that lapsed between the next two steps would be taken with its transactions running.
  const Statement has_lapsed{
      "SELECT id FROM partylog_realms WHERE id = $1 AND lease_until <= now()", {realm_.id}};
  if (realm_.database->run(has_lapsed).empty()) throw taken();
  end_transactions_of_lapsed_holder(realm_);
  until_ = end_of_period(Steady::now());
  const Statement take{
      "UPDATE partylog_realms SET holder = $2, node = $3, address = $4, "
      "lease_until = now() + $5 * INTERVAL '1 millisecond' "
      "WHERE id = $1 AND lease_until <= now() RETURNING id",
      {realm_.id, holder_, holder.node, holder.address, period_.count()}};
  if (realm_.database->run(take).empty()) throw taken();
  renewal_ = keep_renewing(period_, [this] { return renew(); });
}

Lease::~Lease() {
  renewal_ = {};
  try {
    realm_.database->run(
        {"UPDATE partylog_realms SET holder = '', lease_until = '1970-01-01 00:00:00+00' "
         "WHERE id = $1 AND holder = $2",
         {realm_.id, holder_}},
        period_);
  } catch (const std::exception&) {
    return;  // The lease will expire by itself.
  }
}

bool Lease::is_held() const {
  const std::scoped_lock lock{mutex_};
  return Steady::now() < until_;
}

bool Lease::renew() {
  if (!is_held()) return false;
  const Steady::time_point asked = Steady::now();
  const auto renewed = realm_.database->run(
      {"UPDATE partylog_realms SET lease_until = now() + $3 * INTERVAL '1 millisecond' "
       "WHERE id = $1 AND holder = $2 RETURNING id",
       {realm_.id, holder_, period_.count()}},
      period_);
  const std::scoped_lock lock{mutex_};
  const bool goes_on = !renewed.empty() && Steady::now() < until_;
  until_ = goes_on ? end_of_period(asked) : Steady::time_point::min();
  return goes_on;
}

Lease::Steady::time_point Lease::end_of_period(Steady::time_point asked) const {
  // Leave a margin, since this machine's clock may run slower than the database's.
  constexpr int margin_share = 50;
  return asked + period_ - period_ / margin_share;
}

}  // namespace partylog::postgres
