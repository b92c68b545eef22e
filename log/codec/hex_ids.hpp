#pragma once

// Most of a busy log is random ids of 32 hexadecimal digits. Packing one into 16 bytes takes a
// tenth of the time that zstd needs to come close. Byte N holds digits N and N + 16.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace partylog {

struct HexId {
  static constexpr std::size_t digits = 32;
  static constexpr std::size_t uuid_size = 36;
  using Spelling = std::array<char, uuid_size>;

  std::array<std::uint8_t, digits / 2> bytes{};
  bool has_capitals = false;
  /// As in a UUID.
  bool has_dashes = false;

  /// Empty unless `spell` would give `text` back.
  static std::optional<HexId> of(std::string_view text) {
    const bool has_dashes = text.size() == uuid_size && text[8] == '-' && text[13] == '-' &&
                            text[18] == '-' && text[23] == '-';
    if (!has_dashes && text.size() != digits) return std::nullopt;
    const auto half = [&](std::size_t first) {
      const auto quad = [&](std::size_t index) {
        std::uint32_t four = 0;
        std::memcpy(&four, &text[place_of(first + index, has_dashes)], sizeof four);
        return four;
      };
      return std::bit_cast<Lanes>(Quads{quad(0), quad(1), quad(2), quad(3)});
    };
    const Lanes front = half(0);
    const Lanes back = half(4);
    const Lanes high = values_of(front);
    const Lanes low = values_of(back);
    for (const bool has_capitals : {false, true}) {
      const auto differences = std::bit_cast<std::array<std::uint64_t, 2>>(
          (digits_of(high, has_capitals) ^ front) | (digits_of(low, has_capitals) ^ back));
      if ((differences[0] | differences[1]) == 0)
        return HexId{std::bit_cast<decltype(bytes)>(high << 4 | low), has_capitals, has_dashes};
    }
    return std::nullopt;
  }

  /// The result points into `room`.
  std::string_view spell(Spelling& room) const {
    const auto both = std::bit_cast<Lanes>(bytes);
    const auto quads = std::bit_cast<std::array<std::uint32_t, digits / 4>>(
        std::array{digits_of(both >> 4, has_capitals), digits_of(both & 15, has_capitals)});
    room.fill('-');
#pragma GCC unroll 8
    for (std::size_t quad = 0; quad < quads.size(); ++quad)
      std::memcpy(&room[place_of(quad, has_dashes)], &quads[quad], sizeof quads[quad]);
    return {room.data(), has_dashes ? uuid_size : digits};
  }

 private:
  // The compiler makes one instruction of each operation on these.
  using Lanes [[gnu::vector_size(16)]] = std::uint8_t;
  using Quads [[gnu::vector_size(16)]] = std::uint32_t;

  /// Where a group of four digits is in the text.
  static std::size_t place_of(std::size_t quad, bool has_dashes) {
    constexpr std::array<std::uint8_t, digits / 4> dashes_before{0, 0, 1, 2, 3, 4, 4, 4};
    return 4 * quad + (has_dashes ? dashes_before[quad] : 0);
  }

  static Lanes values_of(Lanes text) { return (text > '9' ? text + 9 : text) & 15; }
  static Lanes digits_of(Lanes values, bool has_capitals) {
    const std::uint8_t letters = has_capitals ? 'A' - 10 : 'a' - 10;
    return values > 9 ? values + letters : values + '0';
  }
};

}  // namespace partylog
