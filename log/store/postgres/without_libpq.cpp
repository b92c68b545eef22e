// In place of connecting.cpp and connection.cpp, in a build without libpq.

#include "log/store/postgres/connection.hpp"

namespace partylog::postgres {
namespace {

[[noreturn]] void refuse() {
  throw StoreError("this build has no PostgreSQL; configure it with -DPARTYLOG_POSTGRES=ON");
}

}  // namespace

Connection::Connection(Client client) : client_(std::move(client)), connection_(nullptr, nullptr) {
  refuse();
}

std::vector<Row> Connection::exchange(std::span<const Statement> /*statements*/, Part /*part*/,
                                      Duration /*timeout*/) {
  refuse();
}

bool Connection::is_ready() const { refuse(); }

}  // namespace partylog::postgres
