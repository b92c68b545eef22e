#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/errors.hpp>

namespace partylog {

/// Quick, and true of nearly all ids. It is false if `text` has one of `Excepted`.
template <char... Excepted>
bool is_printable_ascii(std::string_view text) {
  constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
  if (text.size() < sizeof each_byte) {
    return std::ranges::all_of(
        text, [](char byte) { return byte >= ' ' && byte <= '~' && ((byte != Excepted) && ...); });
  }
  const auto high_bits_at = [&](std::size_t at) {
    std::uint64_t word = 0;
    std::memcpy(&word, &text[at], sizeof word);
    return (((word - ' ' * each_byte) | (word + each_byte) | word) | ... |
            ((word ^ Excepted * each_byte) - each_byte));
  };
  const std::size_t last = text.size() - sizeof each_byte;
  std::uint64_t high_bits = high_bits_at(last);
  for (std::size_t at = 0; at < last; at += sizeof each_byte) high_bits |= high_bits_at(at);
  return (high_bits & 0x80 * each_byte) == 0;
}

bool is_utf8(std::string_view text);

/// True for C0 and C1 controls and DEL. `text` must be UTF-8.
bool has_control_characters(std::string_view text);

/// Safe on a terminal: controls, direction overrides and stray bytes are written as escapes.
/// Since those are JSON's escapes, valid JSON stays valid and keeps its meaning.
std::string printable(std::string_view text);

/// At most the first `bytes` of `text`, and never half a character.
std::string_view cut_short(std::string_view text, std::size_t bytes);

/// Printable, in quotes and cut short, for repeating somebody's input in a message.
std::string quoted_input(std::string_view text);

/// Truncates any database URL in `text`, since it may hold a password.
std::string without_urls(std::string_view text);

/// `partylog` with these arguments, quoted for a shell. It is safe on a terminal, and hides URLs.
std::string command_line(const std::vector<std::string>& words);

/// Changes only A to Z.
std::string lower_case(std::string_view text);
/// The form in which a search compares ids and names: trimmed, and without case, accents, invisible
/// characters or variants such as full width. A text that has nothing else stays as it is. The
/// result is UTF-8. The index holds such forms, so a change here is a change of its layout.
std::string search_form(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

/// `CreateCode` and `createCode` become `create_code`.
std::string snake_case(std::string_view name);

/// The index of `word` in `choices`, ignoring case. Throws an `InputError` that lists them.
std::size_t choose(std::string_view word, std::span<const std::string_view> choices,
                   std::string_view kind);

/// Returns what `read` returns. If that throws an `InputError`, prefixes the message with `name`.
auto naming(std::string_view name, const auto& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(std::string{name} + ": " + error.what());
  }
}

/// Empty unless all of `text` is one.
std::optional<double> finite_number(std::string_view text);

}  // namespace partylog
