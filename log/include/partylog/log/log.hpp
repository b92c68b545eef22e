#pragma once

#include <memory>
#include <string_view>

#include <partylog/log/location.hpp>

namespace partylog {

/// A stored log, to be handed to `Engine` or to the functions that read the past.
class Log;

/// Opens a log for reading. This changes nothing and is safe while another process writes. Throws
/// `StoreError` if there is no log there.
std::shared_ptr<Log> read_log(const Location& location);

/// An empty log that lives as long as the pointer does, for tests. Handing it to a second `Engine`
/// is a restart.
std::shared_ptr<Log> memory_log();

/// This release, such as `0.3.0`.
std::string_view release();

/// The log format that this release writes. It reads all older ones too.
inline constexpr int format_version = 3;

}  // namespace partylog
