// In place of connecting.cpp and connection.cpp, in a build without libpq.

#include "log/store/postgres/connection.hpp"

namespace partylog::postgres {
namespace {

[[noreturn]] void refuse() {
  throw StoreError("this build has no PostgreSQL; configure it with -DPARTYLOG_POSTGRES=ON");
}

}  // namespace

Connection::Connection(const std::string& /*url*/, Target /*target*/)
    : connection_(nullptr, nullptr) {
  refuse();
}

std::vector<Row> Connection::run(const Statement& /*statement*/, Duration /*patience*/) {
  refuse();
}

bool Connection::is_ready() const { refuse(); }

}  // namespace partylog::postgres
