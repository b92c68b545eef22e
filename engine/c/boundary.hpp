#pragma once

#include <cstring>
#include <optional>
#include <string>

#include <partylog/log/errors.hpp>
#include <partylog/partylog.h>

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
  try {
    const Reply result = call();
    return tell(result.status, result.text ? result.text->c_str() : nullptr);
  } catch (const InputError& error) {
    return tell(PARTYLOG_INPUT_ERROR, error.what());
  } catch (const UsageError& error) {
    return tell(PARTYLOG_USAGE_ERROR, error.what());
  } catch (const StoreError& error) {
    return tell(PARTYLOG_STORE_ERROR, error.what());
  } catch (const std::exception& error) {
    return tell(PARTYLOG_OTHER_ERROR, error.what());
  } catch (...) {
    return tell(PARTYLOG_OTHER_ERROR, "an unknown exception");
  }
}

}  // namespace partylog
