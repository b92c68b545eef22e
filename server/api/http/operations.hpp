#pragma once

#include <span>

#include "server/api/http/exchange.hpp"

namespace partylog::server::http {

struct Operation {
  std::string_view method;
  /// Each `{}` stands for one segment.
  std::string_view path;
  Plan (*plan)(Exchange&);
};

/// Where two paths fit, the first is meant.
std::span<const Operation> operations();

}  // namespace partylog::server::http
