#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include <partylog/log/errors.hpp>
#include <partylog/partylog.h>

#include "log/text/text.hpp"

namespace partylog {

/// A copy of a text, which the caller gives to `partylog_free`; or none.
class CallersText {
 public:
  CallersText() = default;
  CallersText(const std::string& text) : CallersText(std::string_view{text}) {}
  CallersText(std::string_view text) : text_(static_cast<char*>(std::malloc(text.size() + 1))) {
    if (!text_) throw std::bad_alloc{};
    text_.get()[text.copy(text_.get(), text.size())] = '\0';
  }

  char* release() { return text_.release(); }

 private:
  struct Free {
    void operator()(char* text) const { std::free(text); }
  };
  std::unique_ptr<char, Free> text_;
};

struct Reply {
  int status = PARTYLOG_OK;
  CallersText text{};
};

template <class T>
T* given(T* argument, const char* name) {
  if (argument == nullptr) throw UsageError(std::string{name} + " is NULL");
  return argument;
}

/// The only boundary between C++ and C. Turns what `call` returns or throws into a status and a
/// string.
int reply(char** text, const auto& call) noexcept {
  const auto tell = [&](Reply told) {
    if (text != nullptr) *text = told.text.release();
    return told.status;
  };
  // A message may quote a path, or the system's own words, in another encoding.
  const auto fail = [&](int status, std::string_view message) {
    try {
      return tell({status, is_utf8(message) ? std::string{message} : printable(message)});
    } catch (const std::bad_alloc&) {
      return tell({status});
    }
  };
  try {
    return tell(call());
  } catch (const InputError& error) {
    return fail(PARTYLOG_INPUT_ERROR, error.what());
  } catch (const UsageError& error) {
    return fail(PARTYLOG_USAGE_ERROR, error.what());
  } catch (const StoreError& error) {
    return fail(PARTYLOG_STORE_ERROR, error.what());
  } catch (const std::exception& error) {
    return fail(PARTYLOG_OTHER_ERROR, error.what());
  } catch (...) {
    return fail(PARTYLOG_OTHER_ERROR, "an unknown exception");
  }
}

}  // namespace partylog
