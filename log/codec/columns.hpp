#pragma once

// Bytes and varints, written and read in order.

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <boost/container/vector.hpp>

namespace partylog {

/// Marks each byte of a varint but its last.
inline constexpr std::uint8_t more_follows = 0x80;

/// Bytes that are appended to. It keeps its memory when it is cleared.
class ColumnWriter {
 public:
  std::string_view bytes() const { return {room_.data(), size_}; }
  /// For overwriting what has been put.
  char* data() { return room_.data(); }
  void clear() { size_ = 0; }
  void shrink_to_fit();

  [[gnu::always_inline]] void put(std::string_view bytes) {
    const std::size_t start = size_;
    std::copy_n(bytes.data(), bytes.size(), make_room(bytes.size()));
    size_ = start + bytes.size();
  }

  /// As a varint: seven bits to a byte, the lowest first.
  [[gnu::always_inline]] void put(std::uint64_t number) {
    if (number < more_follows && size_ < room_.size()) [[likely]] {
      room_[size_++] = static_cast<char>(number);
    } else {
      put_long(number);
    }
  }

  /// Returns where the next bytes go.
  char* make_room(std::size_t bytes) {
    if (size_ + bytes > room_.size()) [[unlikely]]
      grow(bytes);
    return room_.data() + size_;
  }

 private:
  void grow(std::size_t bytes);
  void put_long(std::uint64_t number);

  boost::container::vector<char> room_;  // It can grow without writing to its new bytes.
  std::size_t size_ = 0;
};

/// Takes what a `ColumnWriter` has put off the front of `rest`. Throws `Undecodable`.
struct ColumnReader {
  std::string_view rest;

  [[gnu::always_inline]] std::string_view take(std::uint64_t bytes) {
    if (bytes > rest.size()) fail("cut short");
    const std::string_view taken{rest.begin(), rest.begin() + bytes};
    rest.remove_prefix(bytes);
    return taken;
  }

  [[gnu::always_inline]] std::uint64_t number() {
    const auto first = static_cast<std::uint8_t>(take(1).front());
    return first < more_follows ? first : long_number(first);
  }

  [[noreturn]] static void fail(const char* cause);

 private:
  std::uint64_t long_number(std::uint8_t byte);
};

}  // namespace partylog
