#include "log/text/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <memory>

#include <boost/algorithm/string/replace.hpp>
#include <boost/nowide/utf/utf.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <partylog/log/errors.hpp>

namespace partylog {
namespace {

namespace utf = boost::nowide::utf;

/// Calls `visit(code point, its bytes)`. Each byte that is part of no character comes by itself, as
/// `utf::illegal`.
void for_each_character(std::string_view text, auto visit) {
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next != end;) {
    const char* const start = next;
    utf::code_point point = utf::utf_traits<char>::decode(next, end);
    if (point == utf::illegal || point == utf::incomplete) {
      // The decoder has gone past the byte that did not fit, which may begin the next character.
      point = utf::illegal;
      next = start + 1;
    }
    visit(point, std::string_view{start, next});
  }
}

bool is_control(utf::code_point point) { return point < 0x20 || (point >= 0x7f && point <= 0x9f); }

bool breaks_layout(utf::code_point point) {
  return (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
}

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
char to_lower(char letter) { return is_upper(letter) ? static_cast<char>(letter + 32) : letter; }

std::string with_stray_bytes_replaced(std::string_view text) {
  std::string valid;
  for_each_character(text, [&](utf::code_point point, std::string_view bytes) {
    valid += point == utf::illegal ? "\ufffd" : bytes;
  });
  return valid;
}

/// `text` must be UTF-8.
std::string without_case_and_marks(std::string_view text) {
  // Composed, so that a part of a Korean name is made of whole syllables.
  constexpr auto options = static_cast<utf8proc_option_t>(  // NOLINT(*EnumCastOutOfRange): flags.
      UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE |
      UTF8PROC_STRIPMARK);
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                 std::ssize(text), &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owned{mapped, std::free};
  if (size < 0) throw std::bad_alloc{};
  std::string form{reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(size)};
  // Unicode does not take these apart, but people type them so.
  constexpr auto typed_as =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"æ", "ae"},
                                                                    {"ð", "d"},
                                                                    {"đ", "d"},
                                                                    {"ħ", "h"},
                                                                    {"ı", "i"},
                                                                    {"ł", "l"},
                                                                    {"ø", "o"},
                                                                    {"œ", "oe"},
                                                                    {"þ", "th"},
                                                                    {"’", "'"}});
  for (const auto& [letter, plain] : typed_as) {
    for (std::size_t at = 0; (at = form.find(letter, at)) != std::string::npos;)
      form.replace(at, letter.size(), plain);
  }
  return form;
}

}  // namespace

bool is_utf8(std::string_view text) {
  if (is_printable_ascii(text)) return true;
  bool valid = true;
  for_each_character(text, [&](auto point, auto /*bytes*/) { valid &= point != utf::illegal; });
  return valid;
}

bool has_control_characters(std::string_view text) {
  if (is_printable_ascii(text)) return false;
  bool found = false;
  for_each_character(text, [&](auto point, auto /*bytes*/) { found |= is_control(point); });
  return found;
}

std::string printable(std::string_view text) {
  if (is_printable_ascii(text)) return std::string{text};
  std::string safe;
  for_each_character(text, [&](utf::code_point point, std::string_view bytes) {
    if (point == utf::illegal) {
      safe += "\\ufffd";
    } else if (is_control(point) || breaks_layout(point)) {
      safe += fmt::format("\\u{:04x}", point);
    } else {
      safe += bytes;
    }
  });
  return safe;
}

std::string_view cut_short(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  using Utf8 = utf::utf_traits<char>;
  std::size_t end = bytes;
  while (end > 0 && bytes - end < Utf8::max_width - 1 && Utf8::is_trail(text[end])) --end;
  return text.substr(0, end);
}

std::string quoted_input(std::string_view text) {
  const std::string_view shown = cut_short(text, 60);
  return fmt::format("'{}{}'", printable(shown), shown.size() < text.size() ? "..." : "");
}

std::string lower_case(std::string_view text) {
  std::string lower{text};
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

std::string search_form(std::string_view text) {
  text = trimmed(text);
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }))
    return lower_case(text);
  const std::string valid = with_stray_bytes_replaced(text);
  const std::string form{trimmed(without_case_and_marks(valid))};
  return form.empty() ? valid : form;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(space)));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string snake_case(std::string_view name) {
  std::string snake;
  for (const char letter : name) {
    if (is_upper(letter) && !snake.empty()) snake += '_';
    snake += to_lower(letter);
  }
  return snake;
}

std::size_t choose(std::string_view word, std::span<const std::string_view> choices,
                   std::string_view kind) {
  const std::string_view bare = trimmed(word);
  const auto found = std::ranges::find_if(choices, [&](std::string_view choice) {
    return std::ranges::equal(choice, bare, {}, to_lower, to_lower);
  });
  if (found == choices.end()) {
    throw InputError(fmt::format("unknown {} {}; choose from {}", kind, quoted_input(word),
                                 fmt::join(choices, ", ")));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

std::string without_urls(std::string_view text) {
  constexpr std::string_view scheme = "postgres";
  std::string shown{text};
  for (std::size_t at = 0; (at = shown.find("://", at)) != std::string::npos;) {
    const std::size_t word = shown.find_last_of(' ', at) + 1;
    at += std::string_view{"://"}.size();
    const std::size_t length = std::min(shown.find(' ', at), shown.size()) - at;
    if (length > 0 && lower_case(shown.substr(word, at - word)).find(scheme) != std::string::npos)
      shown.replace(at, length, "…");
  }
  return shown;
}

std::string command_line(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view{"-_./:=+,@"}.find(static_cast<char>(letter)) != std::string_view::npos;
  };
  std::string line = "partylog";
  for (const std::string& given : words) {
    const std::string word = printable(without_urls(given));
    line += !word.empty() && std::ranges::all_of(word, is_plain)
                ? " " + word
                : " '" + boost::algorithm::replace_all_copy(word, "'", R"('\'')") + "'";
  }
  return line;
}

std::optional<double> finite_number(std::string_view text) {
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_number =
      error == std::errc{} && stop == text.data() + text.size() && std::isfinite(number);
  return is_number ? std::optional{number} : std::nullopt;
}

}  // namespace partylog
