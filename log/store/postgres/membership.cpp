#include "log/store/postgres/membership.hpp"

#include "log/store/postgres/renewal.hpp"

namespace partylog::postgres {

Membership::Membership(Realm realm, LeaseHolder self)
    : realm_(std::move(realm)), self_(std::move(self)) {
  realm_.database->run(
      {"DELETE FROM partylog_nodes WHERE realm = $1 AND lease_until < now() - INTERVAL '1 day'",
       {realm_.id}});
  durable_end();
  // Only this thread's failures are remembered, since only it is sure to try again soon.
  renewal_ = keep_renewing(self_.period, [this] {
    try {
      durable_end();
      const std::scoped_lock lock{mutex_};
      failure_.reset();
      return true;
    } catch (const StoreError& error) {
      const std::scoped_lock lock{mutex_};
      failure_ = Failure{error.what(), dynamic_cast<const Outage*>(&error) != nullptr};
      throw;
    }
  });
}

RealmStatus Membership::status() const {
  if (const std::scoped_lock lock{mutex_}; failure_) {
    if (failure_->is_outage) throw Outage(failure_->message);
    throw StoreError(failure_->message);
  }
  const auto rows =
      realm_.database->run({"SELECT (lease_until <= now())::TEXT, node, address, head_position "
                            "FROM partylog_realms WHERE id = $1",
                            {realm_.id}});
  if (rows.empty()) throw realm_.removed();
  const Row& row = rows[0];
  const Position end{integer_at(row, 3)};
  return text_at(row, 0) == "true" ? RealmStatus{true, {}, {}, end}
                                   : RealmStatus{false, text_at(row, 1), text_at(row, 2), end};
}

NodeLeases Membership::leases() const {
  NodeLeases nodes;
  for (const Row& row : realm_.database->run(
           {"SELECT node, (CASE WHEN lease_until <= now() THEN 0 "
            "WHEN leaving OR lease_until <= now() + $2 * INTERVAL '1 millisecond' THEN 1 "
            "ELSE 2 END)::BIGINT FROM partylog_nodes WHERE realm = $1",
            {realm_.id, (self_.period / 2).count()}}))
    nodes[text_at(row, 0)] = static_cast<LeaseStatus>(integer_at(row, 1));
  return nodes;
}

void Membership::leave() const {
  realm_.database->run({"UPDATE partylog_nodes SET leaving = TRUE WHERE realm = $1 AND node = $2",
                        {realm_.id, self_.node}});
}

Position Membership::durable_end() {
  const Steady::time_point asked = Steady::now();
  const auto rows = realm_.database->run(
      {"WITH renewed AS ("
       "  INSERT INTO partylog_nodes (realm, node, lease_until)"
       "  VALUES ($1, $2, now() + $3 * INTERVAL '1 millisecond')"
       "  ON CONFLICT (realm, node) DO UPDATE SET lease_until = excluded.lease_until"
       "  RETURNING realm) "
       "SELECT head_position FROM partylog_realms, renewed WHERE id = realm",
       {realm_.id, self_.node, self_.period.count()}});
  if (rows.empty()) throw realm_.removed();
  const std::scoped_lock lock{mutex_};
  renewed_at_ = std::max(renewed_at_, asked);
  return Position{integer_at(rows[0], 0)};
}

bool Membership::is_on_time() const {
  // Renewals are a third of a period apart, so another node's lease can expire after two thirds of
  // a period without any.
  const std::scoped_lock lock{mutex_};
  return Steady::now() < renewed_at_ + self_.period * 3 / 5;
}

}  // namespace partylog::postgres
