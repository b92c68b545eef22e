#pragma once

#include <filesystem>
#include <string_view>

#include <rocksdb/env.h>

namespace partylog::rocks {

/// Replaces `file` atomically. Readers see the old content or the new, even after a crash.
rocksdb::Status replace_file(rocksdb::Env& env, const std::filesystem::path& file,
                             std::string_view content);

/// Syncs `directory` and its parent, so that their entries survive a power loss.
rocksdb::Status sync_entries(rocksdb::Env& env, const std::filesystem::path& directory);

}  // namespace partylog::rocks
