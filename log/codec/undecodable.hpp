#pragma once

#include <partylog/log/errors.hpp>

namespace partylog {

/// Bytes that are not the message they should be. The caller knows where they were, and says so.
class Undecodable : public Error {
 public:
  using Error::Error;
};

}  // namespace partylog
