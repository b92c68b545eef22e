#pragma once

#include <filesystem>
#include <string>

#include <partylog/log/log.hpp>

namespace partylog::test {

/// `bytes`, and what any zstd frames among them expand to.
std::string expanded(const std::string& bytes);

/// All that a log shows of itself, uncompressed: its base, commits, snapshots and index.
std::string stored_text(Log& log);

/// The bytes of every file in a log's directory, and what its table files hold, whether or not a
/// database still uses them. A file that is removed meanwhile is left out.
std::string text_in_files(const std::filesystem::path& directory);

}  // namespace partylog::test
