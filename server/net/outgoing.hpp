#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace partylog::server {

/// Bytes that many sockets send. They are held once, and made only if one comes to send them.
class SharedBytes {
 public:
  explicit SharedBytes(std::string bytes) : bytes_(std::move(bytes)) {}
  explicit SharedBytes(std::function<std::string()> make) : make_(std::move(make)) {}

  std::string_view view() {
    if (make_) bytes_ = std::exchange(make_, nullptr)();
    return bytes_;
  }

 private:
  std::function<std::string()> make_;
  std::string bytes_;
};

/// A message for one socket: its own bytes, and then any that it shares with others.
struct Outgoing {
  std::string own{};
  std::shared_ptr<SharedBytes> shared{};

  std::string_view rest() const { return shared ? shared->view() : std::string_view{}; }
  std::size_t size() const { return own.size() + rest().size(); }
};

}  // namespace partylog::server
