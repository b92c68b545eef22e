#pragma once

// What it takes to turn a described value back into an earlier one. It is only ever in memory.

#include <memory>
#include <vector>

#include "log/codec/packing.hpp"
#include "projections/state/describe.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {

/// Undos, one after another. Each is about as large as the change, whatever the size of the value.
class UndoBuffer {
 public:
  ColumnWriter bytes;

  /// Appends what turns `after` into `before`.
  void add(const Party& before, const Party& after) { put(before, after); }

  /// Applies the undo at `offset` to `party`, which must equal that undo's `after`.
  void apply(std::size_t offset, Party& party) const {
    ColumnReader in{bytes.bytes().substr(offset)};
    get(in, party);
  }

  /// For when no more will be added.
  void shrink_to_fit() {
    players_.shrink_to_fit();
    shared_.shrink_to_fit();
  }

 private:
  using SharedMap = std::shared_ptr<const TextMap>;

  /// A bit for each field that differs.
  template <Described T>
  static std::uint64_t differences(const T& one, const T& other) {
    std::uint64_t bits = 0;
    unsigned index = 0;
    boost::mp11::mp_for_each<Fields<T>>([&](auto field) {
      bits |= std::uint64_t{!is_same(one.*field.pointer, other.*field.pointer)} << index++;
    });
    return bits;
  }

  template <class T>
  static bool is_same(const T& one, const T& other) {
    if constexpr (Described<T>) {
      return differences(one, other) == 0;
    } else if constexpr (is_a<T, std::vector>) {
      return std::ranges::equal(one, other, is_same<typename T::value_type>);
    } else {
      return one == other;
    }
  }

  /// Whether two elements of a list stand for the same thing, which their first fields name.
  template <class T>
  static bool is_about_the_same(const T& one, const T& other) {
    if constexpr (Described<T>) {
      constexpr auto key = boost::mp11::mp_front<Fields<T>>::pointer;
      return one.*key == other.*key;
    } else {
      return one == other;
    }
  }

  template <class T>
  static std::uint64_t bits_of(T value) {
    if constexpr (std::is_same_v<T, Time>) {
      return static_cast<std::uint64_t>(to_number(value));
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }

  template <class T>
  void put(const T& before, const T& after) {
    if constexpr (Described<T>) {
      std::uint64_t bits = differences(before, after);
      bytes.put(bits);
      boost::mp11::mp_for_each<Fields<T>>([&](auto field) {
        if (std::exchange(bits, bits / 2) % 2 == 1)
          put(before.*field.pointer, after.*field.pointer);
      });
    } else if constexpr (is_a<T, std::vector>) {
      put_list(before, after);
    } else if constexpr (is_a<T, std::optional>) {
      bytes.put(before.has_value());
      if (before) put(*before, after.value_or(Held<T>{}));
    } else if constexpr (is_a<T, std::shared_ptr>) {
      put_shared(before, after);
    } else if constexpr (std::is_same_v<T, PlayerId>) {
      bytes.put(players_.size());
      players_.push_back(before);
    } else if constexpr (std::is_same_v<T, std::string>) {
      put_text(before);
    } else if constexpr (!std::is_same_v<T, bool>) {
      bytes.put(packing::zigzag(bits_of(before) - bits_of(after)));
    }
  }

  template <class T>
  void get(ColumnReader& in, T& value) const {
    if constexpr (Described<T>) {
      std::uint64_t bits = in.number();
      for_each_field(value, [&](auto /*name*/, auto& field) {
        if (std::exchange(bits, bits / 2) % 2 == 1) get(in, field);
      });
    } else if constexpr (is_a<T, std::vector>) {
      get_list(in, value);
    } else if constexpr (is_a<T, std::optional>) {
      value = in.number() == 0 ? T{} : T{value.value_or(Held<T>{})};
      if (value) get(in, *value);
    } else if constexpr (is_a<T, std::shared_ptr>) {
      get_shared(in, value);
    } else if constexpr (std::is_same_v<T, PlayerId>) {
      value = players_[in.number()];
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = in.take(in.number());
    } else if constexpr (std::is_same_v<T, bool>) {
      value = !value;
    } else if constexpr (std::is_same_v<T, Time>) {
      value += Duration{packing::unzigzag(in.number())};
    } else {
      value = static_cast<T>(bits_of(value) + packing::unzigzag(in.number()));
    }
  }

  // A party's lists keep their order, and grow only at the end. Each element that has changed or
  // gone is stored behind the number of unchanged ones before it.

  template <class T>
  void put_list(const std::vector<T>& before, const std::vector<T>& after) {
    static const T blank{};
    bytes.put(before.size());
    std::size_t unchanged = 0;
    for (auto next = after.begin(); const T& element : before) {
      const bool has_stayed = next != after.end() && is_about_the_same(element, *next);
      const T& later = has_stayed ? *next++ : blank;
      if (has_stayed && is_same(element, later)) {
        ++unchanged;
        continue;
      }
      bytes.put(2 * std::exchange(unchanged, 0) + (has_stayed ? 1 : 0));
      put(element, later);
    }
    if (unchanged > 0) bytes.put(2 * unchanged);
  }

  template <class T>
  void get_list(ColumnReader& in, std::vector<T>& list) const {
    const std::size_t size = in.number();
    for (std::size_t index = 0; index < size; ++index) {
      const std::uint64_t header = in.number();
      index += header / 2;
      if (index == size) break;
      if (header % 2 == 0) list.emplace(list.begin() + static_cast<std::ptrdiff_t>(index));
      get(in, list[index]);
    }
    list.resize(size);
  }

  // A shared value is held on to if a command replaces it whole. A map is patched instead, and
  // holding on to each version would let a small command cost the whole map.

  template <class T>
  void put_shared(const T& before, const T& after) {
    if constexpr (std::is_same_v<T, SharedMap>) {
      bytes.put(before && after);
      if (before && after) return put_patch(*before, *after);
    }
    bytes.put(before ? shared_.size() + 1 : 0);
    if (before) shared_.push_back(before);
  }

  template <class T>
  void get_shared(ColumnReader& in, T& value) const {
    if constexpr (std::is_same_v<T, SharedMap>) {
      if (in.number() == 1) return get_patch(in, value);
    }
    const std::size_t count = in.number();
    value = count > 0 ? std::static_pointer_cast<const Held<T>>(shared_[count - 1]) : nullptr;
  }

  void put_patch(const TextMap& before, const TextMap& after) {
    const TextMap patch = patch_between(after, before);
    bytes.put(patch.size());
    for (const auto& [key, value] : patch) {
      put_text(key);
      put_text(value);
    }
  }

  static void get_patch(ColumnReader& in, SharedMap& map) {
    // Only the first of a run of undos has to copy the map.
    const auto own = map.use_count() == 1 ? std::const_pointer_cast<TextMap>(map)
                                          : std::make_shared<TextMap>(*map);
    for (std::uint64_t left = in.number(); left > 0; --left) {
      const std::string key{in.take(in.number())};
      patch(*own, key, in.take(in.number()));
    }
    map = own;
  }

  void put_text(std::string_view text) {
    bytes.put(text.size());
    bytes.put(text);
  }

  std::vector<PlayerId> players_;
  std::vector<std::shared_ptr<const void>> shared_;
};

}  // namespace partylog
