#pragma once

#include <rocksdb/env.h>

namespace partylog::rocks {

/// The disk, encrypted under a key that is only in this process's memory. What it writes cannot be
/// read once the process has ended, however that ends.
rocksdb::Env& encrypted_disk();

}  // namespace partylog::rocks
