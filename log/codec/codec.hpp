#pragma once

// Cap'n Proto for any described type. Heavy to compile: include it from few files.

#include <bit>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

#include <capnp/any.h>
#include <capnp/message.h>

#include "log/codec/hash.hpp"
#include "log/codec/layout.hpp"
#include "log/codec/message.hpp"
#include "log/codec/player_ids.hpp"

namespace partylog {
namespace codec {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie");

/// Only commits have a format of their own, which is their first described field.
template <class T>
const int& format_of(const T& value) {
  static constexpr int first = 1;
  if constexpr (std::is_same_v<T, Commit>) {
    return value.format;
  } else {
    return first;
  }
}

/// Fills one struct of a message.
class Writer {
 public:
  explicit Writer(capnp::AnyStruct::Builder target)
      : data_(target.getDataSection()), pointers_(target.getPointerSection()) {}

  template <class T>
  void put_fields(const T& value, const Layout& layout) {
    const Layout* part = layout.parts.data();
    for_each_field(value, [&](auto /*name*/, const auto& field) { put(field, *part++); });
  }

 private:
  /// Cap'n Proto expects a terminating zero, which every `Textual` has.
  static capnp::Text::Reader text_of(std::string_view text) { return {text.data(), text.size()}; }

  template <class Bits>
  void put_bits(Bits bits, const Layout& layout) {
    bits ^= static_cast<Bits>(layout.default_bits);
    std::memcpy(data_.begin() + layout.offset * sizeof bits, &bits, sizeof bits);
  }

  template <class T>
  void put(const T& value, const Layout& layout) {
    if constexpr (std::is_same_v<T, std::optional<bool>>) {
      if (value) put_bits<std::uint16_t>(*value ? 2 : 1, layout);
    } else if constexpr (Nullable<T>) {
      if (value) put(*value, layout);
    } else if constexpr (std::is_same_v<T, bool>) {
      const std::uint64_t bit = (value ? 1 : 0) ^ layout.default_bits;
      data_[layout.offset / 8] |= static_cast<kj::byte>(bit << layout.offset % 8);
    } else if constexpr (std::is_same_v<T, double>) {
      put_bits(std::bit_cast<std::uint64_t>(value), layout);
    } else if constexpr (Number<T>) {
      put_bits(static_cast<std::uint64_t>(to_number(value)), layout);
    } else if constexpr (Named<T>) {
      put_bits(static_cast<std::uint16_t>(static_cast<int>(value) + 1), layout);
    } else if constexpr (is_a<T, std::variant>) {
      const Layout& member = layout.parts[value.index()];
      put_bits(member.tag, layout);
      std::visit([&](const auto& alternative) { put(alternative, member); }, value);
    } else {
      put_pointer(value, layout);
    }
  }

  template <class T>
  void put_pointer(const T& value, const Layout& layout) {
    if constexpr (requires { value.empty(); }) {
      if (value.empty()) return;
    }
    const auto pointer = [&] { return pointers_[layout.offset]; };
    if constexpr (Textual<T>) {
      pointer().template setAs<capnp::Text>(text_of(value));
    } else if constexpr (is_bytes<T>) {
      pointer().template setAs<capnp::Data>({value.data(), value.size()});
    } else if constexpr (is_a<T, std::map>) {
      std::vector<MapItem<typename T::mapped_type>> items;
      items.reserve(value.size());
      for (const auto& [key, mapped] : value) items.push_back({key, mapped});
      put_list(items, layout, pointer());
    } else if constexpr (is_a<T, std::vector>) {
      put_list(value, layout, pointer());
    } else {
      Writer{pointer().initAsAnyStruct(layout.data_words, layout.pointers)}.put_fields(value,
                                                                                       layout);
    }
  }

  template <class T>
  void put_list(const std::vector<T>& values, const Layout& layout,
                capnp::AnyPointer::Builder pointer) {
    const auto size = static_cast<unsigned>(values.size());
    unsigned index = 0;
    if constexpr (Number<T>) {
      auto list = pointer.initAs<capnp::List<std::int64_t>>(size);
      for (const T& value : values) list.set(index++, to_number(value));
    } else if constexpr (Textual<T>) {
      auto list = pointer.initAs<capnp::List<capnp::Text>>(size);
      for (const T& value : values) list.set(index++, text_of(value));
    } else if constexpr (is_a<T, std::vector>) {
      auto lists = pointer.initAs<capnp::List<capnp::List<std::int64_t>>>(size);
      for (const T& numbers : values) {
        auto list = lists.init(index++, static_cast<unsigned>(numbers.size()));
        for (unsigned at = 0; at < list.size(); ++at) list.set(at, to_number(numbers[at]));
      }
    } else {
      auto list = pointer.initAsListOfAnyStruct(layout.data_words, layout.pointers, size);
      for (const T& value : values) Writer{list[index++]}.put_fields(value, layout);
    }
  }

  kj::ArrayPtr<kj::byte> data_;
  capnp::List<capnp::AnyPointer>::Builder pointers_;
};

/// Reads one struct of a message, which may be shorter than today's schema says.
class Reader {
 public:
  Reader(capnp::AnyStruct::Reader source, IdReader& ids)
      : data_(source.getDataSection()), pointers_(source.getPointerSection()), ids_(ids) {}

  template <class T>
  void get_fields(T& value, const Layout& layout) const {
    const Layout* part = layout.parts.data();
    for_each_field(value, [&](auto /*name*/, auto& field) { get(field, *part++); });
  }

 private:
  template <class Bits>
  Bits get_bits(const Layout& layout) const {
    Bits bits = 0;
    if ((layout.offset + 1) * sizeof bits <= data_.size()) {
      std::memcpy(&bits, data_.begin() + layout.offset * sizeof bits, sizeof bits);
    }
    return static_cast<Bits>(bits ^ layout.default_bits);
  }

  capnp::AnyPointer::Reader pointer(const Layout& layout) const {
    return layout.offset < pointers_.size() ? pointers_[layout.offset]
                                            : capnp::AnyPointer::Reader{};
  }

  template <class T>
  bool has(const Layout& layout) const {
    if constexpr (Number<T>) return get_bits<std::uint64_t>(layout) != absent_bits;
    if constexpr (std::is_same_v<T, double>)
      return get_bits<std::uint64_t>(layout) != layout.default_bits;
    if constexpr (Named<T> || std::is_same_v<T, bool>) return get_bits<std::uint16_t>(layout) != 0;
    return !pointer(layout).isNull();
  }

  template <class T>
  void get(T& value, const Layout& layout) const {
    if constexpr (std::is_same_v<T, std::optional<bool>>) {
      value = has<bool>(layout) ? T{get_bits<std::uint16_t>(layout) == 2} : std::nullopt;
    } else if constexpr (Nullable<T>) {
      has<Held<T>>(layout) ? get(fill(value), layout) : value.reset();
    } else if constexpr (std::is_same_v<T, bool>) {
      const unsigned byte = layout.offset / 8 < data_.size() ? data_[layout.offset / 8] : 0;
      value = (byte >> layout.offset % 8 & 1) != layout.default_bits;
    } else if constexpr (std::is_same_v<T, double>) {
      value = std::bit_cast<double>(get_bits<std::uint64_t>(layout));
    } else if constexpr (Number<T>) {
      value = from_number<T>(static_cast<std::int64_t>(get_bits<std::uint64_t>(layout)));
    } else if constexpr (Named<T>) {
      const auto ordinal = get_bits<std::uint16_t>(layout);
      if (ordinal == 0 || ordinal > enum_names<T>.size()) throw Undecodable("an unknown value");
      value = static_cast<T>(ordinal - 1);
    } else if constexpr (is_a<T, std::variant>) {
      const auto member =
          std::ranges::find(layout.parts, get_bits<std::uint16_t>(layout), &Layout::tag);
      if (member == layout.parts.end()) throw Undecodable("an unknown command or event");
      emplace_alternative(value, static_cast<std::size_t>(member - layout.parts.begin()),
                          [&](auto& alternative) { get(alternative, *member); });
    } else {
      get_pointer(value, layout, pointer(layout));
    }
  }

  template <Textual T>
  T text_from(capnp::Text::Reader stored) const {
    const std::string_view text{stored.begin(), stored.size()};
    if constexpr (std::is_same_v<T, PlayerId>) {
      return ids_.id_for(text);
    } else {
      return T{text};
    }
  }

  template <class T>
  void get_pointer(T& value, const Layout& layout, capnp::AnyPointer::Reader pointer) const {
    if constexpr (std::is_same_v<T, std::string>) {
      const auto text = pointer.getAs<capnp::Text>();
      value.assign(text.begin(), text.size());  // Keeps its memory.
    } else if constexpr (Textual<T>) {
      value = text_from<T>(pointer.getAs<capnp::Text>());
    } else if constexpr (is_bytes<T>) {
      const auto bytes = pointer.getAs<capnp::Data>();
      if (bytes.size() != value.size()) throw Undecodable("an id or hash of the wrong size");
      std::ranges::copy(bytes, value.begin());
    } else if constexpr (is_a<T, std::map>) {
      std::vector<MapItem<typename T::mapped_type>> items;
      get_list(items, layout, pointer);
      value.clear();
      for (auto& item : items) value.emplace(std::move(item.key), std::move(item.value));
    } else if constexpr (is_a<T, std::vector>) {
      get_list(value, layout, pointer);
    } else {
      Reader{pointer.getAs<capnp::AnyStruct>(), ids_}.get_fields(value, layout);
    }
  }

  // Grows the vector element by element, so that a forged size cannot force a large allocation.
  template <class T>
  void get_list(std::vector<T>& values, const Layout& layout,
                capnp::AnyPointer::Reader pointer) const {
    values.clear();
    if constexpr (Number<T>) {
      for (const auto number : pointer.getAs<capnp::List<std::int64_t>>()) {
        values.push_back(from_number<T>(number));
      }
    } else if constexpr (Textual<T>) {
      for (const auto text : pointer.getAs<capnp::List<capnp::Text>>()) {
        values.push_back(text_from<T>(text));
      }
    } else if constexpr (is_a<T, std::vector>) {
      for (const auto list : pointer.getAs<capnp::List<capnp::List<std::int64_t>>>()) {
        T& numbers = values.emplace_back();
        for (const auto number : list)
          numbers.push_back(from_number<typename T::value_type>(number));
      }
    } else {
      for (const auto element :
           pointer.getAs<capnp::AnyList>().as<capnp::List<capnp::AnyStruct>>()) {
        Reader{element, ids_}.get_fields(values.emplace_back(), layout);
      }
    }
  }

  kj::ArrayPtr<const kj::byte> data_;
  capnp::List<capnp::AnyPointer>::Reader pointers_;
  IdReader& ids_;
};

}  // namespace codec

/// Converts between `T` and packed messages whose root is the generated struct `Schema`.
template <class T, class Schema>
class Codec {
 public:
  /// Appends one message to `out`.
  static void encode(const T& value, std::string& out) {
    MessageBuilder message;
    build(value, message);
    message.pack_onto(out);
  }

  /// Takes one message off the front of `bytes` and overwrites every described field of `value`.
  /// Throws `Undecodable`.
  static void decode(std::string_view& bytes, T& value) {
    read_packed(bytes, [&](capnp::AnyStruct::Reader root) {
      codec::IdReader ids{codec::format_of(value)};
      codec::Reader{root, ids}.get_fields(value, layout());
    });
  }

  /// Hashes the canonical form, which stays the same when the schema gains optional fields.
  static void hash(const T& value, Sha256& hasher) {
    MessageBuilder message;
    const auto words = build(value, message).asReader().canonicalize();
    hasher.add({words.asChars().begin(), words.asChars().size()});
  }

 private:
  static const Layout& layout() {
    static const Layout layout = layout_of<T>(SchemaField{capnp::Schema::from<Schema>()});
    return layout;
  }

  static capnp::AnyStruct::Builder build(const T& value, MessageBuilder& message) {
    auto root = message.getRoot<capnp::AnyPointer>().initAsAnyStruct(layout().data_words,
                                                                     layout().pointers);
    codec::Writer{root}.put_fields(value, layout());
    return root;
  }
};

}  // namespace partylog
