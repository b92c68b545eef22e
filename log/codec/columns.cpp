#include "log/codec/columns.hpp"

#include "log/codec/undecodable.hpp"

namespace partylog {

void ColumnWriter::grow(std::size_t bytes) {
  constexpr std::size_t least = 64;
  room_.resize(std::max(2 * size_ + bytes, least));
}

void ColumnWriter::put_long(std::uint64_t number) {
  constexpr std::size_t longest = 10;
  char* next = make_room(longest);
  for (; number >= more_follows; number >>= 7U) *next++ = static_cast<char>(number | more_follows);
  *next++ = static_cast<char>(number);
  size_ = static_cast<std::size_t>(next - room_.data());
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
