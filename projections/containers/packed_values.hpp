#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <partylog/log/time.hpp>

#include "log/describe/reflect.hpp"

namespace partylog {

/// Keeps copies of described values in a fraction of their usual memory. The form is never stored.
///
/// A number is a varint, and a time counts from an epoch. A struct starts with a bit for each
/// field, and leaves out the fields that are zero or empty. Player ids and shared values are kept
/// by reference.
class PackedValues {
 public:
  /// Times near `epoch` take the least room.
  explicit PackedValues(Time epoch = {}) : epoch_(epoch) {}

  /// The offset of the next values to be added.
  std::size_t end() const { return bytes_.size(); }

  /// A plain pointer stands for an optional.
  void add(const auto&... values) {
    put_number(first_id_ = ids_.size());
    (put(values), ...);
  }

  /// Overwrites `values` with those that were added at `offset`. Returns the offset of the next.
  std::size_t read(std::size_t offset, auto&... values) const {
    Reader reader{*this, &bytes_[offset]};
    reader.first_id = reader.get_number();
    (reader.get(values), ...);
    return static_cast<std::size_t>(reader.next - bytes_.data());
  }

  /// Returns the values with no room to spare. This is left empty, and keeps its room.
  PackedValues take() {
    PackedValues taken{epoch_};
    taken.bytes_ = bytes_;
    taken.ids_.assign(std::move_iterator{ids_.begin()}, std::move_iterator{ids_.end()});
    taken.shared_ = std::exchange(shared_, {});
    bytes_.clear();
    ids_.clear();
    return taken;
  }

  /// Only while it is empty.
  void set_epoch(Time epoch) { epoch_ = epoch; }

 private:
  static constexpr unsigned more = 0x80;
  template <class T>
  static constexpr std::size_t mask_bytes = (boost::mp11::mp_size<Fields<T>>::value + 7) / 8;

  void put_number(std::uint64_t number) {
    for (; number >= more; number >>= 7U) bytes_.push_back(static_cast<char>(number | more));
    bytes_.push_back(static_cast<char>(number));
  }

  /// Whether `value` is packed as the number zero.
  template <class T>
  static bool is_blank(const T& value) {
    if constexpr (std::is_same_v<T, PlayerId> || std::is_same_v<T, Time> || Described<T>) {
      return false;
    } else if constexpr (requires { value.empty(); }) {
      return value.empty();
    } else if constexpr (Nullable<T>) {
      return !value;
    } else {
      return value == T{};
    }
  }

  void put_id(const PlayerId& id) {
    // Only the first id is looked for, since it is the one that recurs: a party's leader.
    const bool is_first = ids_.size() > first_id_ && ids_[first_id_] == id;
    if (!is_first) ids_.push_back(id);
    put_number(is_first ? 0 : ids_.size() - 1 - first_id_);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_same_v<T, PlayerId>) {
      put_id(value);
    } else if constexpr (is_a<T, std::shared_ptr>) {
      if (value) shared_.push_back(value);
      put_number(value ? shared_.size() : 0);
    } else if constexpr (is_a<T, std::optional> || std::is_pointer_v<T>) {
      put_number(value ? 1 : 0);
      if (value) put(*value);
    } else if constexpr (std::is_same_v<T, Time>) {
      const std::int64_t after = (value - epoch_).count();
      put_number(static_cast<std::uint64_t>(after < 0 ? -2 * after - 1 : 2 * after));
    } else if constexpr (std::is_same_v<T, std::string> || is_a<T, Text>) {
      const std::string_view text = value;
      put_number(text.size());
      bytes_.insert(bytes_.end(), text.begin(), text.end());
    } else if constexpr (is_a<T, std::vector>) {
      put_number(value.size());
      for (const auto& element : value) put(element);
    } else if constexpr (Described<T>) {
      put_fields(value);
    } else {
      static_assert(!std::is_floating_point_v<T>);
      put_number(static_cast<std::uint64_t>(value));
    }
  }

  template <class T>
  void put_fields(const T& value) {
    std::size_t bit = 8 * bytes_.size();
    for (std::size_t byte = 0; byte < mask_bytes<T>; ++byte) bytes_.push_back('\0');
    for_each_field(value, [&](auto /*name*/, const auto& field) {
      if (!is_blank(field)) {
        bytes_[bit / 8] = static_cast<char>(bytes_[bit / 8] | 1 << bit % 8);
        put(field);
      }
      ++bit;
    });
  }

  struct Reader {
    const PackedValues& from;
    const char* next;
    std::size_t first_id = 0;

    std::uint64_t get_number() {
      std::uint64_t number = 0;
      for (unsigned shift = 0;; shift += 7) {
        const auto byte = static_cast<std::uint8_t>(*next++);
        number |= std::uint64_t{byte % more} << shift;
        if (byte < more) return number;
      }
    }

    template <class T>
    void get(T& value) {
      if constexpr (Described<T>) {
        get_fields(value);
      } else {
        get_from(get_number(), value);
      }
    }

    template <class T>
    void get_from(std::uint64_t number, T& value) {
      if constexpr (std::is_same_v<T, PlayerId>) {
        value = from.ids_[first_id + number];
      } else if constexpr (is_a<T, std::shared_ptr>) {
        value = number == 0 ? nullptr
                            : std::static_pointer_cast<const Held<T>>(from.shared_[number - 1]);
      } else if constexpr (is_a<T, std::optional>) {
        number == 0 ? value.reset() : get(value.emplace());
      } else if constexpr (std::is_same_v<T, Time>) {
        const auto half = static_cast<std::int64_t>(number / 2);
        value = from.epoch_ + Duration{number % 2 == 0 ? half : -half - 1};
      } else if constexpr (std::is_same_v<T, std::string> || is_a<T, Text>) {
        value = std::string_view{std::exchange(next, next + number), number};
      } else if constexpr (is_a<T, std::vector>) {
        value.resize(number);
        for (auto& element : value) get(element);
      } else {
        value = static_cast<T>(number);
      }
    }

    template <class T>
    void get_fields(T& value) {
      const char* const mask = std::exchange(next, next + mask_bytes<T>);
      std::size_t bit = 0;
      for_each_field(value, [&]<class Field>(auto /*name*/, Field& field) {
        if ((mask[bit / 8] >> bit % 8 & 1) != 0) {
          get(field);
        } else if constexpr (!Described<Field>) {
          get_from(0, field);
        }
        ++bit;
      });
    }
  };

  Time epoch_;
  std::vector<char> bytes_;
  std::vector<PlayerId> ids_;
  /// Where the ids of the values being added begin.
  std::size_t first_id_ = 0;
  std::vector<std::shared_ptr<const void>> shared_;
};

}  // namespace partylog
