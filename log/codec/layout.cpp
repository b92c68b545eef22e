#include "log/codec/layout.hpp"

#include <bit>
#include <stdexcept>

#include "log/text/text.hpp"

namespace partylog {
namespace {

using Type = capnp::schema::Type;

std::uint64_t default_bits(capnp::schema::Value::Reader value) {
  if (value.isInt64()) return static_cast<std::uint64_t>(value.getInt64());
  if (value.isFloat64()) return std::bit_cast<std::uint64_t>(value.getFloat64());
  if (value.isEnum()) return value.getEnum();
  return value.isBool() && value.getBool() ? 1 : 0;
}

}  // namespace

SchemaField::SchemaField(capnp::StructSchema root)
    : type_(root), name_(root.getShortDisplayName().cStr()) {}

void SchemaField::require(bool holds, std::string_view what) const {
  if (!holds) throw std::logic_error("schema and C++ disagree on " + name_ + ": " += what);
}

SchemaField SchemaField::expect_list() const {
  require(type_.isList(), "not a list");
  SchemaField element = *this;
  element.type_ = type_.asList().getElementType();
  return element;
}

SchemaField SchemaField::expect_member(std::string_view name) const {
  for (const auto field : type_.asStruct().getFields()) {
    const auto proto = field.getProto();
    if (snake_case(proto.getName().cStr()) != snake_case(name)) continue;
    SchemaField member = *this;
    member.type_ = field.getType();
    member.name_ += "." + std::string{name};
    member.place_ = {};
    member.place_.tag = proto.getDiscriminantValue();
    if (proto.isSlot()) {
      member.place_.offset = proto.getSlot().getOffset();
      member.place_.default_bits = default_bits(proto.getSlot().getDefaultValue());
    }
    return member;
  }
  require(false, "no member " + std::string{name});
  return *this;
}

Layout SchemaField::expect(Type::Which type) const {
  require(type_.which() == type, "another type");
  return place_;
}

Layout SchemaField::expect_optional_number() const {
  require(place_.default_bits == absent_bits, "its default is not .absent");
  return expect(Type::INT64);
}

Layout SchemaField::expect_enum(std::span<const std::string_view> names) const {
  Layout layout = expect(Type::ENUM);
  const auto enumerants = type_.asEnum().getEnumerants();
  require(enumerants.size() == names.size() + 1, "another number of enumerants");
  for (unsigned index = 0; index < names.size(); ++index) {
    const std::string stored = snake_case(enumerants[index + 1].getProto().getName().cStr());
    require(stored == names[index], names[index]);
  }
  return layout;
}

Layout SchemaField::expect_struct(std::size_t fields) const {
  Layout layout = expect(Type::STRUCT);
  require(type_.asStruct().getFields().size() == fields, "another number of members");
  const auto node = type_.asStruct().getProto().getStruct();
  layout.data_words = node.getDataWordCount();
  layout.pointers = node.getPointerCount();
  return layout;
}

Layout SchemaField::expect_union(std::size_t members) const {
  Layout layout = expect_struct(members);
  layout.offset = type_.asStruct().getProto().getStruct().getDiscriminantOffset();
  return layout;
}

}  // namespace partylog
