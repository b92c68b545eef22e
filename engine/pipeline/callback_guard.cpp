#include "engine/pipeline/callback_guard.hpp"

#include <iostream>

#include "log/text/text.hpp"

namespace partylog {

void CallbackGuard::report(const std::string& message) const noexcept {
  try {
    if (on_error_) {
      on_error_(message);
      return;
    }
  } catch (...) {
    std::cerr << "partylog: on_error threw\n";
  }
  std::cerr << "partylog: " << printable(message) << '\n';
}

}  // namespace partylog
