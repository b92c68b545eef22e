#include "log/store/postgres/staging.hpp"

#include <fmt/format.h>

#include "log/store/postgres/postgres_log.hpp"

namespace partylog::postgres {
namespace {

std::string hidden(std::string_view name) { return fmt::format("{}\tpartial", name); }

/// Removes `realm` if it is still under a hidden name, and nobody is writing it.
void discard(const Realm& realm, std::string_view hidden_name) {
  realm.database->run_together(
      std::to_array<Statement>({{"DELETE FROM partylog_frames WHERE realm IN (SELECT id FROM "
                                 "partylog_realms WHERE id = $1 AND name = $2)",
                                 {realm.id, hidden_name}},
                                {"DELETE FROM partylog_derived WHERE realm IN (SELECT id FROM "
                                 "partylog_realms WHERE id = $1 AND name = $2)",
                                 {realm.id, hidden_name}},
                                {"DELETE FROM partylog_index WHERE realm IN (SELECT id FROM "
                                 "partylog_realms WHERE id = $1 AND name = $2)",
                                 {realm.id, hidden_name}},
                                {"DELETE FROM partylog_realms WHERE id = $1 AND name = $2 AND "
                                 "lease_until <= now() RETURNING id",
                                 {realm.id, hidden_name}}}));
}

[[noreturn]] void refuse_occupied(std::string_view name) {
  throw StoreError(fmt::format("the realm '{}' already holds a log", name));
}

Realm fresh_realm(const Location& destination) {
  const auto database = std::make_shared<Database>(destination.url(), default_timeout);
  const std::string name = hidden(destination.realm());
  make_tables(*database);
  discard(Realm::named(database, name, Access::create), name);
  if (!database->run({"SELECT id FROM partylog_realms WHERE name = $1", {destination.realm()}})
           .empty())
    refuse_occupied(destination.realm());
  Realm realm = Realm::named(database, name, Access::create);
  if (realm.head() != Head{}) {
    throw LeaseTaken(
        fmt::format("another copy is being written to the realm '{}', or was until a moment ago",
                    destination.realm()));
  }
  realm.name = destination.realm();
  return realm;
}

}  // namespace

StagedRealm::StagedRealm(const Location& destination)
    : name_(destination.realm()), staged_(fresh_realm(destination)) {}

StagedRealm::~StagedRealm() {
  try {
    discard(staged_, hidden(name_));
  } catch (const std::exception&) {
    return;  // The next staging will discard it.
  }
}

std::shared_ptr<Log> StagedRealm::open(Access access) {
  return std::make_shared<PostgresLog>(staged_, access);
}

void StagedRealm::publish() {
  try {
    const auto renamed = staged_.database->run(
        {"UPDATE partylog_realms SET name = $2 WHERE id = $1 RETURNING id", {staged_.id, name_}});
    if (renamed.empty())
      throw LeaseTaken(fmt::format("another copy to the realm '{}' has replaced this one", name_));
  } catch (const Rejected& rejected) {
    if (rejected.is_duplicate()) refuse_occupied(name_);
    throw;
  }
}

}  // namespace partylog::postgres
