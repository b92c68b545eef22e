#pragma once

#include <stop_token>

#include <rocksdb/db.h>

#include "log/store/rocks/disk/log_files.hpp"

namespace partylog::rocks {

/// Returns once the table files and write-ahead logs that `db` has replaced are gone for good, or
/// on `stop`. Throws `StoreError` if one cannot be deleted, or a reader keeps it for a minute.
void await_deletion_of_replaced_files(const LogFiles& files, rocksdb::DB& db,
                                      const std::stop_token& stop);

}  // namespace partylog::rocks
