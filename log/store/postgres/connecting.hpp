#pragma once

#include <memory>
#include <string>

#include <libpq-fe.h>

#include "log/store/postgres/connection.hpp"

namespace partylog::postgres {

/// A non-blocking connection to the first of the URL's hosts that takes it. A host that is silent
/// delays the next by only a moment. Throws `InputError` for a malformed URL, and `Outage`.
Handle connect_to(const std::string& url, Target target);

/// One line, from what libpq or the server has said.
std::string message_from(const char* text);

}  // namespace partylog::postgres
