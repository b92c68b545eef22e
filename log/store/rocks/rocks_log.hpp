#pragma once

#include <filesystem>
#include <memory>

#include "log/store/store.hpp"

namespace rocksdb {
class Env;
}

namespace partylog {

/// Any access but `read` locks other writers out at once, though no file of an existing log
/// changes before `claim`. Tests pass a `disk` to inject faults. Throws `StoreError`.
std::shared_ptr<Log> open_rocks_log(const std::filesystem::path& path, Access access,
                                    rocksdb::Env* disk = nullptr);

}  // namespace partylog
