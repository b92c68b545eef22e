#pragma once

#include <memory>
#include <string>

#include <libpq-fe.h>

#include "log/store/postgres/connection.hpp"

namespace partylog::postgres {

/// Opens a non-blocking connection to the first of the URL's hosts that accepts it. An unresponsive
/// host delays the next only briefly. Throws `InputError` for a malformed URL, and `Outage`.
Handle connect_to(const Client& client);

/// Turns a message from libpq or the server into one line.
std::string message_from(const char* text);

}  // namespace partylog::postgres
