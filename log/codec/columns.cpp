#include "log/codec/columns.hpp"

#include <span>

#include "log/codec/undecodable.hpp"

namespace partylog {

void ColumnWriter::shrink_to_fit() {
  room_.resize(size_);
  room_.shrink_to_fit();
}

void ColumnWriter::grow(std::size_t bytes) {
  constexpr std::size_t least = 64;
  room_.resize(std::max(2 * size_ + bytes, least), boost::container::default_init);
}

void ColumnWriter::put_long(std::uint64_t number) {
  constexpr std::size_t longest = 10;
  const std::span room{make_room(longest), longest};
  std::size_t used = 0;
  for (; number >= more_follows; number >>= 7U)
    room[used++] = static_cast<char>(number | more_follows);
  room[used++] = static_cast<char>(number);
  size_ += used;
}

void ColumnReader::fail(const char* cause) { throw Undecodable(cause); }

std::uint64_t ColumnReader::long_number(std::uint8_t byte) {
  std::uint64_t number = byte % more_follows;
  for (unsigned shift = 7; byte >= more_follows; shift += 7) {
    if (shift >= 64) fail("a number is too long");
    byte = static_cast<std::uint8_t>(take(1).front());
    number |= static_cast<std::uint64_t>(byte % more_follows) << shift;
  }
  return number;
}

}  // namespace partylog
