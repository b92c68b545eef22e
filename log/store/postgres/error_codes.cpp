#include "log/store/postgres/error_codes.hpp"

#include <algorithm>
#include <array>

namespace partylog::postgres {
namespace {

struct ErrorClass {
  std::string_view prefix;
  ErrorKind kind;
};

// The first matching prefix decides. The classes that are left out are permanent. They are about
// the statement and its data (03, 0A, 20 to 24, 27, 42, 44), about rights and names (0L, 0P, 28,
// 2B, 3D, 3F), or come from routines and triggers, of which partylog has none (09, 0F, 0Z, 2D, 2F,
// 38, 39, 3B, HV, P0).
constexpr auto error_classes = std::to_array<ErrorClass>({
    // The connection. PgBouncer reports all its own trouble as 08P01.
    {"08", ErrorKind::transient},
    // The session's state, which a new connection does not have: a server that has become
    // read-only, a transaction that timed out, or what another client left behind in a pooler.
    {"0B", ErrorKind::transient},
    {"25", ErrorKind::transient},
    {"26", ErrorKind::transient},
    {"34", ErrorKind::transient},
    // Rollbacks. 40002 is a violated constraint, 40003 has an unknown outcome, and the rest are
    // races.
    {"40002", ErrorKind::permanent},
    {"40003", ErrorKind::transient},
    {"40", ErrorKind::conflict},
    // Disk, memory and connections.
    {"53", ErrorKind::transient},
    // This code also covers a database that takes no writes until it has been vacuumed.
    {"54000", ErrorKind::transient},
    // Locks, objects in use, and a server in recovery.
    {"55", ErrorKind::transient},
    // An operator, a shutdown or a timeout; but a database that was dropped does not come back.
    {"57P04", ErrorKind::permanent},
    {"57", ErrorKind::transient},
    // The operating system, a snapshot that is too old, and the server's configuration files.
    {"58", ErrorKind::transient},
    {"72", ErrorKind::transient},
    {"F0", ErrorKind::transient},
    // A race with a change to the catalog gives this code. The rest of its class is corruption.
    {"XX000", ErrorKind::transient},
});

}  // namespace

ErrorKind kind_of_error(std::string_view state) {
  const auto* found = std::ranges::find_if(
      error_classes, [&](const ErrorClass& known) { return state.starts_with(known.prefix); });
  return found != error_classes.end() ? found->kind : ErrorKind::permanent;
}

}  // namespace partylog::postgres
