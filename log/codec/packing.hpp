#pragma once

// The stored form of commits and of the state's records, for any described type.
// docs/log-format.md specifies it. Heavy to compile: instantiate it in few files.

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <string>

#include "log/codec/columns.hpp"
#include "log/codec/hash.hpp"
#include "log/codec/hex_ids.hpp"
#include "log/codec/numbers.hpp"
#include "log/describe/describe.hpp"
#include "log/platform/cache_hints.hpp"

namespace partylog {
namespace packing {

/// How a text is stored.
enum class Form : std::uint8_t { plain, hex_id, reference };
inline constexpr std::uint64_t forms = 4;

/// A value refers back to its first few players instead of repeating them.
inline constexpr std::size_t most_references = 8;

/// Rules are all stored, since one that a log is too old for need not read as blank.
inline constexpr std::size_t rule_count = boost::mp11::mp_size<Fields<Rules>>::value;

/// How a counter relates to those of its type that came before it in the block.
enum class Step : std::uint8_t { same, next, other };

using Counters = boost::mp11::mp_list<PartyId, InviteId, CodeId, EntryId, TicketId, Position,
                                      Generation, Version>;

/// What the values so far predict of the next. Its arithmetic wraps around.
struct Context {
  struct Seen {
    std::uint64_t last = 0;
    std::uint64_t highest = 0;

    void note(std::uint64_t number) { highest = std::max(highest, last = number); }
  };

  std::array<Seen, boost::mp11::mp_size<Counters>::value> counters{};
  /// The first time in a value counts from that in the value before, and its others from the first.
  std::uint64_t time = 0;
  bool has_time = false;
  std::size_t players = 0;

  template <Counter T>
  Seen& seen() {
    return std::get<boost::mp11::mp_find<Counters, T>::value>(counters);
  }
  void note_time(std::uint64_t number) {
    if (!std::exchange(has_time, true)) time = number;
  }
  void begin_value() {
    has_time = false;
    players = 0;
  }
};

/// Gives the numbers near zero, of either sign, short varints.
constexpr std::uint64_t zigzag(std::uint64_t number) {
  return number << 1U ^ (0 - (number >> 63U));
}
constexpr std::uint64_t unzigzag(std::uint64_t coded) { return coded >> 1U ^ (0 - (coded & 1U)); }

/// A field that is blank is left out.
template <class T>
bool is_blank(const T& value) {
  if constexpr (Described<T> || is_a<T, std::variant> || is_bytes<T> || std::is_same_v<T, double> ||
                std::is_same_v<T, Time>) {
    return false;
  } else if constexpr (Nullable<T>) {
    return !value;
  } else if constexpr (requires { value.empty(); }) {
    return value.empty();
  } else {
    return value == T{};
  }
}

}  // namespace packing

/// Packs values into a *block* of three columns, so that like bytes lie together: the values'
/// shapes, their text, and the noise that would not compress.
class Packer {
 public:
  /// Returns the bytes that `value` takes.
  std::size_t add(const auto& value) {
    const std::size_t before = size();
    prefetch_for_appends(shapes_.bytes(), text_.bytes(), noise_.bytes());
    context_.begin_value();
    put(value);
    return size() - before;
  }

  std::size_t size() const { return shapes_.bytes().size() + text_.bytes().size() + noise_size(); }
  /// The noise is at the end of the block.
  std::size_t noise_size() const { return noise_.bytes().size(); }

  /// Lets an `Unpacker` start at the next value, and puts its place into `places`.
  void restart(ColumnWriter& places);

  /// Appends the block to `out`, and starts a new one in the same memory.
  void finish(std::string& out);

 private:
  static std::uint64_t bits_of(Number auto value) {
    return static_cast<std::uint64_t>(to_number(value));
  }

  template <class T>
  void put(const T& value) {
    if constexpr (Nullable<T>) {
      put(*value);
    } else if constexpr (std::is_same_v<T, bool> || Named<T>) {
      shapes_.put(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<T, double>) {
      put(std::bit_cast<std::array<std::uint8_t, sizeof value>>(value));
    } else if constexpr (is_bytes<T>) {
      noise_.put(as_text(value));
    } else if constexpr (Counter<T>) {
      put_counter(bits_of(value), context_.seen<T>());
    } else if constexpr (std::is_same_v<T, Time>) {
      shapes_.put(packing::zigzag(bits_of(value) - context_.time));
      context_.note_time(bits_of(value));
    } else if constexpr (Number<T>) {
      shapes_.put(packing::zigzag(bits_of(value)));
    } else if constexpr (std::is_same_v<T, PlayerId>) {
      put_player(value);
    } else if constexpr (Textual<T>) {
      put_text(value);
    } else if constexpr (is_a<T, std::variant>) {
      shapes_.put(value.index());
      std::visit([&](const auto& held) { put(held); }, value);
    } else if constexpr (is_a<T, std::pair>) {
      put(value.first);
      put(value.second);
    } else if constexpr (is_a<T, std::vector> || is_a<T, std::map>) {
      shapes_.put(value.size());
      for (const auto& element : value) put(element);
    } else if constexpr (std::is_same_v<T, Rules>) {
      shapes_.put(packing::rule_count);
      for_each_field(value, [&](auto /*name*/, const auto& rule) { put(rule); });
    } else {
      put_fields(value);
    }
  }

  template <class T>
  void put_fields(const T& value) {
    static_assert(boost::mp11::mp_size<Fields<T>>::value < 64);
    std::uint64_t present = 0;
    unsigned index = 0;
    for_each_field(value, [&](auto /*name*/, const auto& field) {
      present |= std::uint64_t{!packing::is_blank(field)} << index++;
    });
    shapes_.put(present);
    for_each_field(value, [&]<class Field>(auto /*name*/, const Field& field) {
      if (!std::is_same_v<Field, bool> && !packing::is_blank(field)) put(field);
    });
  }

  void put_counter(std::uint64_t number, packing::Context::Seen& seen);
  void put_player(const PlayerId& player);
  void put_text(std::string_view text);

  ColumnWriter shapes_;
  ColumnWriter text_;
  ColumnWriter noise_;
  packing::Context context_;
  std::array<const PlayerId*, packing::most_references> players_{};
};

/// Reads the values of a block, in order. Each call throws `Undecodable`.
class Unpacker {
 public:
  /// Takes one block off the front of `bytes`, which must outlive the unpacker.
  explicit Unpacker(std::string_view& bytes);

  /// One that goes on from a `Packer::restart`, whose place it takes from `places`. This one must
  /// not have read anything.
  Unpacker restarted(ColumnReader& places) const;

  /// Overwrites every described field of `value`, and reuses its memory. Returns the bytes taken.
  std::size_t next(auto& value) {
    const std::size_t before = size();
    context_.begin_value();
    get(value);
    return before - size();
  }

  /// The bytes that are left.
  std::size_t size() const { return shapes_.rest.size() + text_.rest.size() + noise_.rest.size(); }

 private:
  template <Number T>
  static T from_bits(std::uint64_t bits) {
    return from_number<T>(static_cast<std::int64_t>(bits));
  }

  std::size_t choice_among(std::size_t count, const char* otherwise) {
    const std::uint64_t choice = shapes_.number();
    if (choice >= count) ColumnReader::fail(otherwise);
    return choice;
  }

  template <class T>
  void get(T& value) {
    if constexpr (Nullable<T>) {
      get(fill(value));
    } else if constexpr (std::is_same_v<T, bool>) {
      value = choice_among(2, "an unknown value") == 1;
    } else if constexpr (Named<T>) {
      value = static_cast<T>(choice_among(enum_names<T>.size(), "an unknown value"));
    } else if constexpr (std::is_same_v<T, double>) {
      std::array<std::uint8_t, sizeof value> bytes{};
      get(bytes);
      value = std::bit_cast<double>(bytes);
    } else if constexpr (is_bytes<T>) {
      std::memcpy(value.data(), noise_.take(value.size()).data(), value.size());
    } else if constexpr (Counter<T>) {
      value = from_bits<T>(get_counter(context_.seen<T>()));
    } else if constexpr (std::is_same_v<T, Time>) {
      const std::uint64_t bits = context_.time + packing::unzigzag(shapes_.number());
      context_.note_time(bits);
      value = from_bits<T>(bits);
    } else if constexpr (Number<T>) {
      value = from_bits<T>(packing::unzigzag(shapes_.number()));
    } else if constexpr (std::is_same_v<T, PlayerId>) {
      get_player(value);
    } else if constexpr (Textual<T>) {
      value = text_after(shapes_.number());
    } else if constexpr (is_a<T, std::variant>) {
      emplace_alternative(value,
                          choice_among(std::variant_size_v<T>, "an unknown command or event"),
                          [&](auto& held) { get(held); });
    } else if constexpr (is_a<T, std::vector> || is_a<T, std::map>) {
      get_elements(value);
    } else if constexpr (std::is_same_v<T, Rules>) {
      get_rules(value);
    } else {
      get_fields(value);
    }
  }

  // It grows element by element, so that a forged size cannot force a large allocation.
  template <class T>
  void get_elements(T& values) {
    values.clear();
    for (std::uint64_t left = shapes_.number(); left > 0; --left) {
      if constexpr (is_a<T, std::map>) {
        typename T::key_type key;
        get(key);
        get(values[std::move(key)]);
      } else {
        get(values.emplace_back());
      }
    }
  }

  template <class T>
  void get_fields(T& value) {
    std::size_t present = choice_among(std::uint64_t{1} << boost::mp11::mp_size<Fields<T>>::value,
                                       "an unknown field");
    for_each_field(value, [&]<class Field>(auto /*name*/, Field& field) {
      const bool is_present = std::exchange(present, present / 2) % 2 == 1;
      if constexpr (std::is_same_v<Field, bool>) {
        field = is_present;
      } else if (is_present) {
        get(field);
      } else if constexpr (requires { field.clear(); }) {
        field.clear();
      } else if constexpr (Nullable<Field>) {
        field.reset();
      } else {
        field = Field{};
      }
    });
  }

  void get_rules(Rules& rules);
  std::uint64_t get_counter(packing::Context::Seen& seen);
  void get_player(PlayerId& player);
  /// Valid until the next call.
  std::string_view text_after(std::uint64_t header);

  ColumnReader shapes_;
  ColumnReader text_;
  ColumnReader noise_;
  packing::Context context_;
  std::array<PlayerId, packing::most_references> players_;
  HexId::Spelling spelled_{};
};

}  // namespace partylog
