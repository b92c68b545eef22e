#pragma once

#include <cstring>
#include <optional>
#include <string>

#include <partylog/log/errors.hpp>
#include <partylog/partylog.h>

#include "log/text/text.hpp"

namespace partylog {

struct Reply {
  int status = PARTYLOG_OK;
  std::optional<std::string> text{};
};

template <class T>
T* given(T* argument, const char* name) {
  if (argument == nullptr) throw UsageError(std::string{name} + " is NULL");
  return argument;
}

/// The only boundary between C++ and C. Turns what `call` returns or throws into a status and a
/// string.
int reply(char** text, const auto& call) noexcept {
  const auto tell = [&](int status, const char* message) {
    if (text == nullptr) return status;
    *text = message == nullptr ? nullptr : ::strdup(message);
    return message != nullptr && *text == nullptr ? int{PARTYLOG_OTHER_ERROR} : status;
  };
  // A message may quote a path, or the system's own words, in another encoding.
  const auto fail = [&](int status, const std::exception& error) {
    try {
      return tell(status, is_utf8(error.what()) ? error.what() : printable(error.what()).c_str());
    } catch (const std::bad_alloc&) {
      return tell(status, nullptr);
    }
  };
  try {
    const Reply result = call();
    return tell(result.status, result.text ? result.text->c_str() : nullptr);
  } catch (const InputError& error) {
    return fail(PARTYLOG_INPUT_ERROR, error);
  } catch (const UsageError& error) {
    return fail(PARTYLOG_USAGE_ERROR, error);
  } catch (const StoreError& error) {
    return fail(PARTYLOG_STORE_ERROR, error);
  } catch (const std::exception& error) {
    return fail(PARTYLOG_OTHER_ERROR, error);
  } catch (...) {
    return tell(PARTYLOG_OTHER_ERROR, "an unknown exception");
  }
}

}  // namespace partylog
