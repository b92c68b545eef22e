#pragma once

#include <cstddef>

namespace partylog::server {

/// How the process's open files are shared out, so that the network cannot starve the log.
struct OpenFileBudget {
  std::size_t connections;
  std::size_t outgoing_requests;
};

/// First raises the process's limit as far as it may.
OpenFileBudget open_file_budget();

}  // namespace partylog::server
