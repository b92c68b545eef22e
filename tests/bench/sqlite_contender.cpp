#include <unordered_map>

#include <sqlite3.h>

#include "tests/bench/contender.hpp"

namespace partylog::bench {
namespace {

constexpr const char* tables = R"sql(
  PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
  PRAGMA cache_size = -524288; PRAGMA wal_autocheckpoint = 10000;
  CREATE TABLE players(id TEXT PRIMARY KEY, party INTEGER, joined INTEGER) WITHOUT ROWID;
  CREATE INDEX members ON players(party, joined) WHERE party IS NOT NULL;
  CREATE TABLE parties(id INTEGER PRIMARY KEY, leader TEXT);
  CREATE TABLE invites(target TEXT, inviter TEXT, expires INTEGER, PRIMARY KEY(target, inviter)) WITHOUT ROWID;
  CREATE INDEX sent ON invites(inviter);
  CREATE TABLE events(id INTEGER PRIMARY KEY, at INTEGER, verb INTEGER, actor TEXT, other TEXT, request TEXT, outcome TEXT);
  CREATE TABLE receipts(actor TEXT, request TEXT, event INTEGER, PRIMARY KEY(actor, request)) WITHOUT ROWID;
)sql";

class Database {
 public:
  explicit Database(const std::filesystem::path& file) {
    check(sqlite3_open_v2(file.c_str(), &db_,
                          SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                          nullptr));
    check(sqlite3_exec(db_, tables, nullptr, nullptr, nullptr));
  }
  ~Database() {
    for (const auto& prepared : statements_) sqlite3_finalize(prepared.second);
    sqlite3_close(db_);
  }
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  /// Runs a literal `sql`, prepared once, and calls `take` with each row.
  void each(const char* sql, const auto& take, const auto&... values) {
    sqlite3_stmt*& statement = statements_[sql];
    if (statement == nullptr)
      check(sqlite3_prepare_v3(db_, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
    if constexpr (sizeof...(values) > 0) {
      int index = 0;
      (bind(statement, ++index, values), ...);
    }
    while (sqlite3_step(statement) == SQLITE_ROW) take(statement);
    check(sqlite3_reset(statement));
  }

  /// The first column of the last row, if there is one.
  std::optional<std::int64_t> run(const char* sql, const auto&... values) {
    std::optional<std::int64_t> found;
    each(sql, [&](sqlite3_stmt* row) { found = sqlite3_column_int64(row, 0); }, values...);
    return found;
  }

 private:
  static void bind(sqlite3_stmt* statement, int index, std::int64_t value) {
    sqlite3_bind_int64(statement, index, value);
  }
  static void bind(sqlite3_stmt* statement, int index, std::string_view text) {
    sqlite3_bind_text(statement, index, text.data(), static_cast<int>(text.size()), SQLITE_STATIC);
  }
  void check(int status) const {
    if (status != SQLITE_OK) throw std::runtime_error(sqlite3_errmsg(db_));
  }

  sqlite3* db_ = nullptr;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
};

class Sqlite final : public Contender {
 public:
  explicit Sqlite(const std::filesystem::path& directory) : db_(directory / "parties.db") {}

  std::int64_t run(Orders orders) override {
    std::int64_t accepted = 0;
    db_.run("BEGIN");
    for (const Order& order : orders) {
      now_ = order.at.time_since_epoch().count();
      accepted += run_once(order) ? 1 : 0;
    }
    db_.run("COMMIT");
    return accepted;
  }

  std::vector<std::string> rosters() override {
    std::vector<std::string> rosters;
    std::int64_t last = 0;
    const auto take = [&](sqlite3_stmt* row) {
      const auto text = [&](int column) {
        return std::string{reinterpret_cast<const char*>(sqlite3_column_text(row, column))};
      };
      const std::int64_t party = sqlite3_column_int64(row, 0);
      if (std::exchange(last, party) != party)
        rosters.push_back(std::to_string(party) + " " + text(1));
      rosters.back() += " " + text(2);
    };
    db_.each(
        "SELECT party, leader, players.id FROM players JOIN parties ON parties.id = party ORDER BY "
        "party, joined",
        take);
    return rosters;
  }

 private:
  static constexpr std::int64_t max_size = 4;
  static constexpr std::int64_t invite_ttl = 60'000;
  static constexpr std::int64_t request_window = 600'000;

  bool run_once(const Order& order) {
    const auto& [at, verb, actor, other, request] = order;
    const std::optional<std::int64_t> is_retry = db_.run(
        "SELECT verb = ? AND other = ? FROM receipts JOIN events ON id = event "
        "WHERE receipts.actor = ? AND receipts.request = ? AND at > ?",
        static_cast<int>(verb), other, actor, request, now_ - request_window);
    if (is_retry) return *is_retry != 0;
    const std::string_view outcome = decide(order);
    db_.run("INSERT INTO events VALUES(?, ?, ?, ?, ?, ?, ?)", ++events_, now_,
            static_cast<int>(verb), actor, other, request, outcome);
    if (outcome != "ok") return false;
    db_.run("REPLACE INTO receipts VALUES(?, ?, ?)", actor, request, events_);
    return true;
  }

  std::string_view decide(const Order& order) {
    const auto& [at, verb, actor, other, request] = order;
    if (verb == Verb::connect)
      return db_.run("INSERT OR IGNORE INTO players(id) VALUES(?)", actor), "ok";
    const std::optional<std::int64_t> own = party_of(actor);
    if (!own) return "not_connected";
    switch (verb) {
      case Verb::invite: return invite(actor, other, *own);
      case Verb::accept: return accept(actor, other, *own);
      case Verb::decline: return decline(actor, other);
      case Verb::leave: return *own == 0 ? "not_in_party" : (remove(actor, *own), "ok");
      case Verb::kick:
      case Verb::promote: return lead(order, *own);
      default: return disconnect(actor, *own);
    }
  }

  /// Empty if they are offline, and 0 if they are in none.
  std::optional<std::int64_t> party_of(const std::string& player) {
    return db_.run("SELECT party FROM players WHERE id = ?", player);
  }
  bool is_full(std::int64_t party) {
    return party != 0 && db_.run("SELECT count(*) FROM players WHERE party = ?", party) >= max_size;
  }
  bool is_invited(const std::string& target, const std::string& inviter) {
    return db_.run("SELECT expires FROM invites WHERE target = ? AND inviter = ?", target,
                   inviter) > now_;
  }
  void seat(const std::string& player, std::int64_t party) {
    db_.run("UPDATE players SET party = ?, joined = ? WHERE id = ?", party, ++joins_, player);
  }

  void remove(const std::string& player, std::int64_t party) {
    if (party == 0) return;
    db_.run("UPDATE players SET party = NULL WHERE id = ?", player);
    db_.run(
        "UPDATE parties SET leader = (SELECT id FROM players WHERE party = ?1 ORDER BY joined "
        "LIMIT 1) WHERE id = ?1 AND leader = ?2",
        party, player);
    db_.run("DELETE FROM parties WHERE id = ? AND leader IS NULL", party);
  }

  std::string_view disconnect(const std::string& actor, std::int64_t own) {
    remove(actor, own);
    db_.run("DELETE FROM invites WHERE target = ?", actor);
    db_.run("DELETE FROM invites WHERE inviter = ?", actor);
    db_.run("DELETE FROM players WHERE id = ?", actor);
    return "ok";
  }

  std::string_view invite(const std::string& actor, const std::string& target, std::int64_t own) {
    if (target == actor) return "self";
    const std::optional<std::int64_t> theirs = party_of(target);
    if (!theirs) return "no_target";
    if (is_full(own)) return "party_full";
    if (own != 0 && theirs == own) return "already_member";
    db_.run("INSERT INTO invites VALUES(?1, ?2, ?3) ON CONFLICT DO UPDATE SET expires = ?3", target,
            actor, now_ + invite_ttl);
    return "ok";
  }

  std::string_view accept(const std::string& actor, const std::string& inviter, std::int64_t own) {
    if (!is_invited(actor, inviter)) return "no_invite";
    std::int64_t party = party_of(inviter).value_or(0);
    if (is_full(party)) return "party_full";
    remove(actor, own);
    if (party == 0) {
      db_.run("INSERT INTO parties VALUES(?, ?)", party = ++parties_, inviter);
      seat(inviter, party);
    }
    db_.run(
        "DELETE FROM invites WHERE target = ? AND (SELECT party FROM players WHERE id = inviter) = "
        "?",
        actor, party);
    db_.run(
        "DELETE FROM invites WHERE inviter = ? AND (SELECT party FROM players WHERE id = target) = "
        "?",
        actor, party);
    seat(actor, party);
    return "ok";
  }

  std::string_view decline(const std::string& actor, const std::string& inviter) {
    if (!is_invited(actor, inviter)) return "no_invite";
    db_.run("DELETE FROM invites WHERE target = ? AND inviter = ?", actor, inviter);
    return "ok";
  }

  std::string_view lead(const Order& order, std::int64_t own) {
    const bool kicks = order.verb == Verb::kick;
    const bool leads =
        db_.run("SELECT 1 FROM parties WHERE id = ? AND leader = ?", own, order.actor).has_value();
    if (!leads || (kicks && order.other == order.actor)) return "not_leader";
    if (party_of(order.other) != own) return "not_member";
    kicks ? db_.run("UPDATE players SET party = NULL WHERE id = ?", order.other)
          : db_.run("UPDATE parties SET leader = ? WHERE id = ?", order.other, own);
    return "ok";
  }

  Database db_;
  std::int64_t now_ = 0;
  std::int64_t events_ = 0;
  std::int64_t joins_ = 0;
  std::int64_t parties_ = 0;
};

}  // namespace

std::unique_ptr<Contender> open_sqlite(const std::filesystem::path& directory) {
  create_directories(directory);
  return std::make_unique<Sqlite>(directory);
}

}  // namespace partylog::bench
