#pragma once

// Matches a described C++ type with its Cap'n Proto schema, once, so that the codec can go
// straight to each field.

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <capnp/schema.h>

#include "log/codec/numbers.hpp"
#include "log/describe/describe.hpp"

namespace partylog {

/// Where one value is kept in its struct, and likewise for the values inside it.
struct Layout {
  /// In units of the value's own width.
  std::uint32_t offset = 0;
  /// The schema's default, with which Cap'n Proto XORs the value.
  std::uint64_t default_bits = 0;
  /// For a member of a union.
  std::uint16_t tag = 0;
  /// For a struct or a list of them.
  std::uint16_t data_words = 0;
  std::uint16_t pointers = 0;
  /// A struct's fields, or a union's members, in the C++ order.
  std::vector<Layout> parts;
};

/// What an optional number is stored as when it has no value.
inline constexpr std::uint64_t absent_bits = std::uint64_t{1} << 63;

/// How a map's element is stored.
template <class Value>
struct MapItem {
  std::string key;
  Value value;
  BOOST_DESCRIBE_CLASS(MapItem, (), (key, value), (), ())
};

/// One field of a schema. Every `expect` throws `std::logic_error` if the schema says otherwise.
class SchemaField {
 public:
  explicit SchemaField(capnp::StructSchema root);

  /// Requires a list, and returns the description of its elements.
  SchemaField expect_list() const;
  SchemaField expect_member(std::string_view name) const;
  Layout expect(capnp::schema::Type::Which type) const;
  Layout expect_optional_number() const;
  Layout expect_enum(std::span<const std::string_view> names) const;
  Layout expect_struct(std::size_t fields) const;
  Layout expect_union(std::size_t members) const;

 private:
  void require(bool holds, std::string_view what) const;

  capnp::Type type_;
  std::string name_;
  Layout place_;
};

template <class T>
Layout layout_of(const SchemaField& field) {
  using Type = capnp::schema::Type;
  if constexpr (std::is_same_v<T, std::optional<bool>>) {
    return field.expect_enum(std::array<std::string_view, 2>{"no", "yes"});
  } else if constexpr (Nullable<T>) {
    return Number<Held<T>> ? field.expect_optional_number() : layout_of<Held<T>>(field);
  } else if constexpr (std::is_same_v<T, bool>) {
    return field.expect(Type::BOOL);
  } else if constexpr (std::is_same_v<T, double>) {
    return field.expect(Type::FLOAT64);
  } else if constexpr (Number<T>) {
    return field.expect(Type::INT64);
  } else if constexpr (Named<T>) {
    return field.expect_enum(enum_names<T>);
  } else if constexpr (Textual<T>) {
    return field.expect(Type::TEXT);
  } else if constexpr (is_bytes<T>) {
    return field.expect(Type::DATA);
  } else if constexpr (is_a<T, std::vector>) {
    return layout_of<typename T::value_type>(field.expect_list());
  } else if constexpr (is_a<T, std::map>) {
    return layout_of<MapItem<typename T::mapped_type>>(field.expect_list());
  } else if constexpr (is_a<T, std::variant>) {
    Layout layout = field.expect_union(std::variant_size_v<T>);
    boost::mp11::mp_for_each<boost::mp11::mp_transform<std::type_identity, T>>([&](auto type) {
      layout.parts.push_back(
          layout_of<typename decltype(type)::type>(field.expect_member(type_name(type))));
    });
    return layout;
  } else {
    Layout layout = field.expect_struct(boost::mp11::mp_size<Fields<T>>::value);
    const T sample{};
    for_each_field(sample, [&]<class Part>(std::string_view name, const Part& /*part*/) {
      layout.parts.push_back(layout_of<Part>(field.expect_member(name)));
    });
    return layout;
  }
}

}  // namespace partylog
