#pragma once

#include <memory>

#include "log/store/store.hpp"

namespace partylog {

/// Whether `text` is a URL, or a mistyped one that must not become a directory. It may hold a
/// password, so no message repeats it.
bool is_meant_for_a_database(std::string_view text);

/// Any access but `read` keeps other writers out from now on. Throws `StoreError`.
std::shared_ptr<Log> open_log(const Location& location, Access access);

/// `destination` must be vacant. Throws `StoreError`.
std::unique_ptr<Staging> stage(const Location& destination);

/// For a log that is never published. It lies encrypted in the system's temporary directory, which
/// this also rids of those that killed processes have left. Throws `StoreError`.
std::unique_ptr<Staging> stage_temporarily();

/// Whether `file` is, or would be, one of those that make up the log in some directory.
bool belongs_to_a_log(const std::filesystem::path& file);

}  // namespace partylog
