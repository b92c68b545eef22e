#pragma once

#include <stdexcept>
#include <string>

#include <partylog/log/ids.hpp>

namespace partylog {

/// The base of every fault. A refused command is no fault: it comes back as a value.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Text, a file or an option that cannot be understood. Nothing was changed.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A call that the contract of its class rules out. Nothing was changed.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The log cannot be opened, read or written.
class StoreError : public Error {
 public:
  using Error::Error;
};

/// The log is not what was written. Everything before `position()` is sound.
class DamageError : public StoreError {
 public:
  DamageError(Position position, const std::string& cause)
      : StoreError("the log is damaged at position " + std::to_string(number(position)) + ": " +
                   cause),
        position_(position) {}

  Position position() const { return position_; }

 private:
  Position position_;
};

}  // namespace partylog
