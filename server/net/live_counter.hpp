#pragma once

#include <memory>
#include <variant>

namespace partylog::server {

/// Counts live objects. Each holds a `Mark`, which may outlive the counter.
class LiveCounter {
 public:
  using Mark = std::shared_ptr<const std::monostate>;

  Mark mark() const { return mark_; }
  std::size_t count() const { return static_cast<std::size_t>(mark_.use_count() - 1); }

 private:
  Mark mark_ = std::make_shared<std::monostate>();
};

}  // namespace partylog::server
