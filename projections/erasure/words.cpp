#include "projections/erasure/words.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>

#include <absl/strings/ascii.h>
#include <boost/algorithm/string/replace.hpp>
#include <boost/json.hpp>
#include <boost/spirit/home/support/char_encoding/unicode/query.hpp>
#include <utf8proc.h>

#include "log/codec/hash.hpp"
#include "log/text/text.hpp"

namespace partylog {
namespace {

// Words are told apart as in Unicode's annex 29, but all punctuation ends one, since `ann's`,
// `partner:ann` and `vote_ann` all name Ann.
enum class Glyph : std::uint8_t {
  /// A space, punctuation or a symbol.
  other,
  /// It belongs to the character before it.
  mark,
  /// A digit, or a letter of a script that puts spaces between words.
  spaced,
  katakana,
  /// A letter of a script in which nothing shows where a name ends.
  unspaced,
};

Glyph glyph_of(utf8proc_int32_t point) {
  using Script = boost::spirit::ucd::properties;
  if (point < 0x80)
    return absl::ascii_isalnum(static_cast<unsigned char>(point)) ? Glyph::spaced : Glyph::other;
  const std::string_view category = utf8proc_category_string(point);
  if (category[0] == 'M' || category == "Lm") return Glyph::mark;
  if (category[0] != 'L' && category[0] != 'N') return Glyph::other;
  switch (boost::spirit::ucd::get_script(static_cast<std::uint32_t>(point))) {
    case Script::katakana: return Glyph::katakana;
    case Script::han:
    case Script::hiragana:
    case Script::hangul:
    case Script::thai:
    case Script::lao:
    case Script::khmer:
    case Script::myanmar: return Glyph::unspaced;
    default: return Glyph::spaced;
  }
}

/// The form in which words are compared: decomposed for compatibility, and without case.
void append_folded(std::string_view text, std::string& out) {
  if (std::ranges::all_of(text, absl::ascii_isascii)) {
    for (const unsigned char letter : as_bytes(text)) out += absl::ascii_tolower(letter);
    return;
  }
  constexpr auto options = static_cast<utf8proc_option_t>(  // NOLINT(*EnumCastOutOfRange): flags.
      UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  utf8proc_uint8_t* folded = nullptr;
  const auto size = utf8proc_map(as_bytes(text).data(), std::ssize(text), &folded, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owned{folded, std::free};
  std::string form{size < 0 ? text : as_text({folded, static_cast<std::size_t>(size)})};
  // Turkish pairs its two kinds of i otherwise than Unicode's folding does.
  for (const char* turkish : {"\u0131", "i\u0307"}) boost::replace_all(form, turkish, "i");
  out += form;
}

/// A text, cut at each place where a word can begin or end.
class Segments {
 public:
  explicit Segments(std::string_view text) : text_(text) {
    for (std::size_t at = 0; at < text.size();) {
      utf8proc_int32_t point = as_bytes(text)[at];
      const std::string_view rest = text.substr(at);
      const auto size =
          point < 0x80 ? 1 : utf8proc_iterate(as_bytes(rest).data(), std::ssize(rest), &point);
      const Glyph glyph = size < 0 ? Glyph::other : glyph_of(point);
      const bool makes_runs = glyph == Glyph::spaced || glyph == Glyph::katakana;
      const bool goes_on = !starts_.empty() &&
                           (glyph == Glyph::mark || (makes_runs && glyph == starts_.back().glyph));
      if (!goes_on) start(at, glyph);
      at += size < 0 ? 1 : static_cast<std::size_t>(size);
    }
    start(text.size(), Glyph::other);
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::size_t offset(std::size_t index) const { return starts_[index].offset; }

  /// Of the segments from `first` up to, but not including, `end`.
  std::string_view folded(std::size_t first, std::size_t end) const {
    const std::size_t from = starts_[first].folded_offset;
    return std::string_view{folded_}.substr(from, starts_[end].folded_offset - from);
  }

  /// Whether those segments are only a piece of a word: one letter among others of an unspaced
  /// script, or a short number within a decimal, a time or a date.
  bool is_fragment(std::size_t first, std::size_t end) const {
    if (end != first + 1) return false;
    const auto is_unspaced = [&](std::size_t index) {
      return index < size() && starts_[index].glyph == Glyph::unspaced;
    };
    const auto is_number = [&](std::size_t index) {
      return index < size() && std::ranges::all_of(folded(index, index + 1), absl::ascii_isdigit) &&
             starts_[index].glyph == Glyph::spaced;
    };
    const auto joins_numbers = [&](std::size_t index) {
      return is_number(index) && is_number(index + 2) &&
             folded(index + 1, index + 2).find_first_of(".:-/") == 0;
    };
    constexpr std::size_t short_number = 4;
    const bool is_short = folded(first, end).size() <= short_number;
    return (is_unspaced(first) && (is_unspaced(first - 1) || is_unspaced(end))) ||
           (is_short && (joins_numbers(first) || joins_numbers(first - 2)));
  }

 private:
  struct Start {
    std::size_t offset;
    std::size_t folded_offset;
    Glyph glyph;
  };

  void start(std::size_t at, Glyph glyph) {
    if (!starts_.empty())
      append_folded(text_.substr(starts_.back().offset, at - starts_.back().offset), folded_);
    starts_.push_back({at, folded_.size(), glyph});
  }

  std::string_view text_;
  std::string folded_;
  /// The last is the end of the text.
  boost::container::small_vector<Start, 32> starts_;
};

/// FNV-1a, since a search extends one hash segment by segment.
std::uint64_t word_hash(std::string_view more, std::uint64_t hash = 0xcbf2'9ce4'8422'2325) {
  for (const std::uint8_t byte : as_bytes(more)) hash = (hash ^ byte) * 0x100'0000'01b3;
  return hash;
}

bool any_string_of(const boost::json::value& value, const auto& holds) {
  const auto is_inside = [&](const boost::json::value& inner) {
    return any_string_of(inner, holds);
  };
  if (const auto* array = value.if_array()) return std::ranges::any_of(*array, is_inside);
  if (const auto* object = value.if_object()) {
    return std::ranges::any_of(
        *object, [&](const auto& field) { return holds(field.key()) || is_inside(field.value()); });
  }
  return value.is_string() && holds(value.get_string());
}

}  // namespace

bool is_distinctive(std::string_view id) {
  const auto digits = std::ranges::count_if(id, absl::ascii_isdigit);
  const bool has_year =
      id.find("19") != std::string_view::npos || id.find("20") != std::string_view::npos;
  const bool is_code = std::ranges::any_of(id, absl::ascii_isalpha) && id.size() >= 6 &&
                       digits >= (has_year ? 5 : 4);
  const bool is_email = id.find('.', id.find('@')) != std::string_view::npos;
  const bool is_long = std::ranges::count_if(id, absl::ascii_isgraph) >= 20;
  return is_code || is_email || is_long || digits >= 9;
}

void Words::add(std::string_view word, Owner owner, Reach reach) {
  const Segments segments{trimmed(word)};
  const std::string_view folded = segments.folded(0, segments.size());
  if (folded.empty()) return;
  auto& uses = uses_[word_hash(folded)];
  if (std::ranges::count(uses, Use{owner, reach}) == 0) uses.push_back({owner, reach});
  reaches_everywhere_ |= reach == Reach::everywhere;
  first_bytes_.set(as_bytes(folded).front());
  sizes_.resize(std::max(sizes_.size(), folded.size() + 1));
  sizes_[folded.size()] = true;
}

const Words::Use* Words::use_of(std::uint64_t hash, std::span<const Owner> owners) const {
  const auto found = uses_.find(hash);
  if (found == uses_.end()) return nullptr;
  for (const Use& use : found->second) {
    if (use.reach == Reach::everywhere || std::ranges::binary_search(owners, use.owner))
      return &use;
  }
  return nullptr;
}

std::vector<Words::Hit> Words::find(std::string_view text, std::span<const Owner> owners) const {
  std::vector<Hit> hits;
  if (text.empty() || (owners.empty() && !reaches_everywhere_)) return hits;
  const Segments segments{text};
  for (std::size_t first = 0, next = 1; first < segments.size(); first = next++) {
    const std::string_view start = segments.folded(first, first + 1);
    if (start.empty() || !first_bytes_[as_bytes(start).front()]) continue;
    std::optional<Hit> longest;
    std::uint64_t hash = word_hash({});
    for (std::size_t end = first + 1; end <= segments.size(); ++end) {
      const std::size_t size = segments.folded(first, end).size();
      if (size >= sizes_.size()) break;
      hash = word_hash(segments.folded(end - 1, end), hash);
      const Use* use = sizes_[size] ? use_of(hash, owners) : nullptr;
      if (use == nullptr || segments.is_fragment(first, end)) continue;
      longest = Hit{segments.offset(first), segments.offset(end), use->owner};
      next = end;
    }
    if (longest) hits.push_back(*longest);
  }
  return hits;
}

bool Words::occur_in(std::string_view text, std::span<const Owner> owners) const {
  if (!find(text, owners).empty()) return true;
  if (text.find('\\') == std::string_view::npos) return false;
  boost::system::error_code is_no_json;
  return any_string_of(boost::json::parse(text, is_no_json),
                       [&](std::string_view inner) { return occur_in(inner, owners); });
}

}  // namespace partylog
