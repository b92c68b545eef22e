#pragma once

#include <partylog/log/errors.hpp>

namespace partylog {

/// Bytes that do not decode as the expected message. The caller adds where they came from.
class Undecodable : public Error {
 public:
  using Error::Error;
};

}  // namespace partylog
