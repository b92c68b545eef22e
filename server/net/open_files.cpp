#include "server/net/open_files.hpp"

#include <algorithm>

#include <sys/resource.h>

#include "server/limits.hpp"

namespace partylog::server {

OpenFileBudget open_file_budget() {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  const rlimit raised{files.rlim_max, files.rlim_max};
  const std::size_t limit =
      ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? files.rlim_max : files.rlim_cur;
  const std::size_t reserved = std::min(limits::reserved_files, limit / 2);
  const std::size_t spare = reserved - std::min(reserved, limits::log_files);
  return {limit - reserved, std::clamp<std::size_t>(spare, 1, limits::outgoing_requests)};
}

}  // namespace partylog::server
