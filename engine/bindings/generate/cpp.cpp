#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/bindings/generate/model.hpp"
#include "log/text/text.hpp"

namespace partylog::bindings {
namespace {

std::string cpp_name_of(const Type& type) {
  const std::string held = type.held.empty() ? "" : cpp_name_of(type.held.front());
  switch (type.kind) {
    case Type::Kind::boolean: return "bool";
    case Type::Kind::integer: return "int";
    case Type::Kind::wide_integer: return "std::int64_t";
    case Type::Kind::number: return "double";
    case Type::Kind::time: return "Time";
    case Type::Kind::duration:
    case Type::Kind::milliseconds: return "Duration";
    case Type::Kind::text: return "std::string";
    case Type::Kind::json_text: return "JsonText";
    case Type::Kind::list: return fmt::format("std::vector<{}>", held);
    case Type::Kind::map: return fmt::format("std::map<std::string, {}>", held);
    case Type::Kind::optional: return fmt::format("std::optional<{}>", held);
    case Type::Kind::id:
    case Type::Kind::choice:
    case Type::Kind::object: break;
  }
  return std::string{type.name};
}

void print_structs(const std::vector<Class>& classes) {
  for (const Class& type : classes) {
    fmt::print("struct {} {{\n", type.name);
    for (const Field& field : type.fields)
      fmt::print("  {} {}{{{}}};\n", cpp_name_of(field.type), field.name, field.initial);
    fmt::print("}};\n");
  }
}

/// Each of `kinds` in the namespace `scope`, and then the variant of them.
void print_variant(std::string_view name, std::string_view scope, const std::vector<Class>& kinds) {
  fmt::print("\nnamespace {} {{\n", scope);
  print_structs(kinds);
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const Class& kind : kinds) names.push_back(fmt::format("{}::{}", scope, kind.name));
  fmt::print("}}\nusing {} = std::variant<\n    {}>;\n", name, fmt::join(names, ",\n    "));
}

void print_descriptions(std::string_view scope, const std::vector<Class>& classes) {
  for (const Class& type : classes) {
    fmt::print(
        "template <>\nstruct Description<{}{}> {{\n  static constexpr std::string_view word = "
        "\"{}\";\n"
        "  static void for_each_field([[maybe_unused]] auto& self, [[maybe_unused]] const auto& "
        "visit) {{\n",
        scope, type.name, snake_case(type.name));
    for (const Field& field : type.fields)
      fmt::print("    visit(Key{{\"{}\", \"{}\"}}, self.{});\n", field.key, field.inner_key,
                 field.name);
    fmt::print("  }}\n}};\n");
  }
}

}  // namespace

void print_cpp_types(const Model& model) {
  fmt::print(R"(#pragma once

// Generated from the engine's descriptions. The manual says what each command and push means.

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace partylog::client {{

using Duration = std::chrono::milliseconds;
using Time = std::chrono::time_point<std::chrono::system_clock, Duration>;
/// One JSON value, or else empty.
struct JsonText {{
  std::string text{{}};
}};

)");
  for (const std::string_view id : model.ids)
    fmt::print("enum class {} : std::int64_t {{}};\n", id);
  fmt::print("\n// A value that a later server adds is `unknown`.\n");
  for (const auto& [name, words] : model.choices)
    fmt::print("enum class {} : std::uint8_t {{ {}, unknown }};\n", name, fmt::join(words, ", "));
  print_structs(model.values);
  print_structs(model.only_read);
  print_variant("Command", "command", model.commands);
  print_variant("Query", "query", model.queries);
  print_variant("Push", "push", model.pushes);
  fmt::print("\n}}\n");
}

void print_cpp_fields(const Model& model) {
  for (const auto& [name, words] : model.choices) {
    fmt::print(
        "template <>\nstruct Description<{}> {{\n  static constexpr std::string_view "
        "words[]{{\"{}\"}};\n}};\n",
        name, fmt::join(words, R"(", ")"));
  }
  print_descriptions("", model.values);
  print_descriptions("", model.only_read);
  print_descriptions("command::", model.commands);
  print_descriptions("query::", model.queries);
  print_descriptions("push::", model.pushes);
}

}  // namespace partylog::bindings
