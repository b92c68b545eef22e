#include "log/store/postgres/connection.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <functional>
#include <future>
#include <thread>

#include <boost/endian/buffers.hpp>
#include <boost/endian/conversion.hpp>
#include <fmt/format.h>
#include <libpq-fe.h>
#include <poll.h>

#include "log/codec/hash.hpp"
#include "log/store/postgres/connecting.hpp"

namespace partylog::postgres {
namespace {

constexpr Oid bytea_type = 17;
constexpr Oid bigint_type = 20;
constexpr Oid text_type = 25;
constexpr int binary_format = 1;

using Answer = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Each transaction makes its own settings, since those of a session survive neither a pooler nor a
// reload, and the database's defaults may be anything.

/// A fenced write relies on this level to wait for a lock and then look at the row again.
constexpr Statement::Sql postgresql_beginning{"BEGIN ISOLATION LEVEL READ COMMITTED"};
/// Without `BEGIN`, the pipeline is the transaction. That saves a `COMMIT`, which would also hide
/// from `pg_stat_activity` which statement waits for the replica.
constexpr Statement::Sql implicit_beginning{"SET transaction_isolation = 'read committed'"};
/// `off`, `local` and `remote_write` each let a commit return before it is safe. The warning that
/// `note_warning` looks for must be sent. Only PostgreSQL 17 and later have `transaction_timeout`.
constexpr Statement::Sql postgresql_settings{
    "SELECT current_setting('fsync'), set_config('statement_timeout', $1, true), "
    "set_config('lock_timeout', $2, true), "
    "set_config('idle_in_transaction_session_timeout', $3, true), "
    "set_config('application_name', "
    "  left(replace(current_setting('application_name'), $4, ''), 40) || $4, true), "
    "set_config('synchronous_commit', CASE current_setting('synchronous_commit') "
    "  WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true), "
    "set_config('client_min_messages', 'warning', true), "
    "CASE WHEN current_setting('transaction_timeout', true) <> '0' "
    "  THEN set_config('transaction_timeout', '0', true) END"};

/// CockroachDB always syncs and replicates.
constexpr Statement::Sql cockroachdb_beginning{"BEGIN ISOLATION LEVEL SERIALIZABLE"};
constexpr Statement::Sql cockroachdb_settings{
    "SELECT 'on', set_config('statement_timeout', $1, true), set_config('lock_timeout', $2, true), "
    "set_config('idle_in_transaction_session_timeout', $3, true), "
    "set_config('application_name', "
    "  left(replace(current_setting('application_name'), $4, ''), 40) || $4, true)"};

int milliseconds_in(Duration duration) {
  return static_cast<int>(std::min<Duration::rep>(duration.count(), INT_MAX));
}

/// A commit that is cancelled while it waits for the replica succeeds, with only a warning. The
/// warning has no code of its own and its text is localised, so it is recognised by its source
/// file.
void note_warning(void* is_unreplicated, const PGresult* notice) {
  const char* file = PQresultErrorField(notice, PG_DIAG_SOURCE_FILE);
  if (file != nullptr && std::string_view{file} == "syncrep.c")
    *static_cast<bool*>(is_unreplicated) = true;
}

/// Cancels the running statement and closes the connection. Closing alone would leave the backend
/// waiting, with its locks. Cancelling can hang on an unresponsive host, so it runs on its own
/// thread.
void abandon(Handle connection) {
  constexpr std::chrono::milliseconds usual_time{100};
  std::packaged_task<void()> cancel{[connection = std::move(connection)] {
    const std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> request{PQgetCancel(connection.get()),
                                                                     PQfreeCancel};
    std::array<char, 256> failure{};
    if (request) PQcancel(request.get(), failure.data(), failure.size());
  }};
  const std::future<void> done = cancel.get_future();
  std::thread{std::move(cancel)}.detach();
  // Wait briefly, so that the cancel request is sent even if the process is about to exit.
  done.wait_for(usual_time);
}

bool send_statement(PGconn* connection, const Statement& statement) {
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<boost::endian::big_int64_buf_t> integers(statement.parameters.size());
  const auto add = [&](Oid type, std::string_view bytes) {
    types.push_back(type);
    values.push_back(bytes.empty() ? "" : bytes.data());
    lengths.push_back(static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX)));
  };
  for (const auto& parameter : statement.parameters) {
    if (const auto* integer = std::get_if<std::int64_t>(&parameter)) {
      const auto& stored = integers[types.size()] = *integer;
      add(bigint_type, as_text({stored.data(), sizeof(stored)}));
    } else if (const auto* text = std::get_if<std::string_view>(&parameter)) {
      add(text_type, *text);
    } else {
      add(bytea_type, std::get<Bytes>(parameter).bytes);
    }
  }
  const std::vector formats(types.size(), binary_format);
  return PQsendQueryParams(connection, statement.sql.text, static_cast<int>(types.size()),
                           types.data(), values.data(), lengths.data(), formats.data(),
                           binary_format) == 1;
}

bool wait_for(const PGconn* connection, bool also_to_write, Duration timeout) {
  pollfd watched{PQsocket(connection),
                 static_cast<short>(also_to_write ? POLLIN | POLLOUT : POLLIN), 0};
  return ::poll(&watched, 1, milliseconds_in(timeout)) != 0;
}

class StatementTimeout : public Outage {
 public:
  using Outage::Outage;
};

/// Returns the next result, or null at the boundary between two statements' results.
Answer receive(PGconn* connection, Duration timeout) {
  for (int unsent = 0; (unsent = PQflush(connection)) != 0 || PQisBusy(connection) != 0;) {
    if (unsent >= 0 && !wait_for(connection, unsent > 0, timeout))
      throw StatementTimeout(fmt::format("PostgreSQL has not answered for {}", to_string(timeout)));
    if (unsent < 0 || PQconsumeInput(connection) == 0)
      throw Outage(message_from(PQerrorMessage(connection)));
  }
  if (PQstatus(connection) != CONNECTION_OK) throw Outage(message_from(PQerrorMessage(connection)));
  return {PQgetResult(connection), PQclear};
}

void check(const PGresult* answer) {
  if (const auto status = PQresultStatus(answer);
      status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK)
    return;
  const char* state = PQresultErrorField(answer, PG_DIAG_SQLSTATE);
  if (state == nullptr) throw Outage(message_from(PQresultErrorMessage(answer)));
  const std::string message = message_from(PQresultErrorField(answer, PG_DIAG_MESSAGE_PRIMARY));
  if (kind_of_error(state) == ErrorKind::transient) throw Outage(message);
  throw Rejected(state, message);
}

std::vector<Row> rows_of(const PGresult* answer) {
  std::vector<Row> rows;
  for (int index = 0; index < PQntuples(answer); ++index) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < PQnfields(answer); ++column) {
      const std::string_view bytes{PQgetvalue(answer, index, column),
                                   static_cast<std::size_t>(PQgetlength(answer, index, column))};
      if (PQftype(answer, column) == bigint_type && !bytes.empty()) {
        row.emplace_back(boost::endian::load_big_s64(as_bytes(bytes).data()));
      } else {
        row.emplace_back(std::string{bytes});
      }
    }
  }
  return rows;
}

/// Waits for the next statement of a pipeline to succeed.
Answer next_answer(PGconn* connection, Duration timeout) {
  Answer answer = receive(connection, timeout);
  while (!answer) answer = receive(connection, timeout);
  if (PQresultStatus(answer.get()) != PGRES_PIPELINE_SYNC) check(answer.get());
  return answer;
}

void require_fsync(const PGresult* settings) {
  if (std::string_view{PQgetvalue(settings, 0, 0)} == "on") return;
  throw StoreError(
      "PostgreSQL runs with fsync=off, so a crash of its machine would lose commits; turn it on");
}

}  // namespace

Connection::Connection(Client client)
    : client_(std::move(client)), connection_(connect_to(client_)) {
  if (PQparameterStatus(connection_.get(), "crdb_version") != nullptr)
    dialect_ = Dialect::cockroachdb;
}

std::vector<Row> Connection::exchange(std::span<const Statement> statements, Part part,
                                      Duration timeout) {
  PGconn* const connection = connection_.get();
  bool is_unreplicated = false;
  // libpq reads notices only within this call.
  PQsetNoticeReceiver(connection, note_warning, &is_unreplicated);
  const bool is_implicit = part == Part::whole && dialect_ == Dialect::postgresql;
  const bool is_sent =
      PQenterPipelineMode(connection) == 1 &&
      (part == Part::end || send_beginning(is_implicit, timeout)) &&
      std::ranges::all_of(statements, std::bind_front(send_statement, connection)) &&
      (part != Part::whole || is_implicit || send_statement(connection, {"COMMIT"})) &&
      PQpipelineSync(connection) == 1;
  if (!is_sent) throw Outage(message_from(PQerrorMessage(connection)));

  Answer last{nullptr, PQclear};
  try {
    if (part != Part::end) {
      next_answer(connection, timeout);
      const Answer settings = next_answer(connection, timeout);
      if (client_.target == Target::primary) require_fsync(settings.get());
    }
    for (std::size_t left = statements.size(); left > 0; --left)
      last = next_answer(connection, timeout);
    while (PQresultStatus(next_answer(connection, timeout).get()) != PGRES_PIPELINE_SYNC) {
    }
  } catch (const StatementTimeout&) {
    abandon(std::move(connection_));
    throw;
  }
  PQexitPipelineMode(connection);
  if (is_unreplicated)
    throw Outage("PostgreSQL has stopped waiting for its synchronous replica to confirm a write");
  return rows_of(last.get());
}

bool Connection::send_beginning(bool is_implicit, Duration timeout) {
  const bool is_postgresql = dialect_ == Dialect::postgresql;
  const Statement::Sql explicit_beginning =
      is_postgresql ? postgresql_beginning : cockroachdb_beginning;
  const auto text_of = [](Duration duration) { return std::to_string(milliseconds_in(duration)); };
  return send_statement(connection_.get(),
                        {is_implicit ? implicit_beginning : explicit_beginning}) &&
         send_statement(connection_.get(),
                        {is_postgresql ? postgresql_settings : cockroachdb_settings,
                         {text_of(long_timeout), text_of(timeout), text_of(client_.timeout),
                          ' ' + client_.tag}});
}

bool Connection::is_ready() const {
  // The server sends to an idle connection only when it is closing it.
  return PQtransactionStatus(connection_.get()) == PQTRANS_IDLE &&
         !wait_for(connection_.get(), false, Duration::zero());
}

}  // namespace partylog::postgres
