#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/bindings/generate/model.hpp"
#include "log/text/text.hpp"

namespace partylog::bindings {
namespace {

std::string pascal_case(std::string_view name) {
  std::string text;
  for (bool is_first = true; const char letter : name) {
    if (letter != '_') text += is_first ? static_cast<char>(std::toupper(letter)) : letter;
    is_first = letter == '_';
  }
  return text;
}

/// A type in C#, and the code that moves it from and to JSON.
struct Mapping {
  std::string type;
  /// An expression that reads it from `json`.
  std::string read;
  /// One that writes `value` to `line`.
  std::string write;
  /// Empty if C#'s default will do.
  std::string initial{};
};

Mapping mapping_of(const Type& type) {
  const auto simple = [](std::string_view name, std::string_view kind, std::string initial = {}) {
    return Mapping{std::string{name}, fmt::format("Read.{}(json)", kind),
                   fmt::format("Write.{}(line, value)", kind), std::move(initial)};
  };
  const Mapping held = type.held.empty() ? Mapping{} : mapping_of(type.held.front());
  const auto container = [&](std::string_view kind, std::string_view name) {
    return Mapping{
        fmt::format("{}{}>", name, held.type),
        fmt::format("Read.{}(json, json => {})", kind, held.read),
        fmt::format("Write.{}<{}>(line, value, (line, value) => {})", kind, held.type, held.write),
        "new()"};
  };
  switch (type.kind) {
    case Type::Kind::boolean: return simple("bool", "Bool");
    case Type::Kind::integer: return simple("int", "Int");
    case Type::Kind::wide_integer: return simple("long", "Long");
    case Type::Kind::number: return simple("double", "Double");
    case Type::Kind::time: return simple("DateTimeOffset", "Time");
    case Type::Kind::duration: return simple("TimeSpan", "Duration");
    case Type::Kind::milliseconds: return simple("TimeSpan", "Milliseconds");
    case Type::Kind::text: return simple("string", "Text", R"("")");
    case Type::Kind::json_text: return simple("string?", "JsonText");
    case Type::Kind::id:
    case Type::Kind::choice: return simple(type.name, type.name);
    case Type::Kind::object: return simple(type.name, type.name, "new()");
    case Type::Kind::list: return container("List", "List<");
    case Type::Kind::map: return container("Map", "Dictionary<string, ");
    case Type::Kind::optional: break;
  }
  return {held.type + "?", held.read, held.write};
}

enum class Use : std::uint8_t { read, written, both };

void print_property(const std::string& name, const Mapping& mapping, Use use) {
  // Most lists and maps stay empty and are never looked at, so they are made on demand.
  if (mapping.initial == "new()" && use == Use::read) {
    fmt::print(
        "        internal {0}? held{1};\n"
        "        public {0} {1} {{ get => held{1} ?\?= new(); internal set => held{1} = value; "
        "}}\n",
        mapping.type, name);
    return;
  }
  fmt::print("        public {} {} {{ get; {}set; }}{}\n", mapping.type, name,
             use == Use::read ? "internal " : "",
             mapping.initial.empty() ? "" : fmt::format(" = {};", mapping.initial));
}

/// `base` is empty if there is none, and `more` is further members.
void print_class(const Class& type, Use use, std::string_view base = {},
                 std::string_view more = {}) {
  fmt::print("    public sealed partial class {}{}{}\n    {{\n{}", type.name,
             base.empty() ? "" : " : ", base, more);
  std::string reads;
  std::string writes;
  for (const Field& field : type.fields) {
    // C# gives no member the name of its class.
    const std::string name =
        pascal_case(field.name) + (pascal_case(field.name) == type.name ? "Id" : "");
    Mapping mapping = mapping_of(field.type);
    if (!field.initial.empty()) mapping.initial = field.initial;
    if (!field.inner_key.empty())
      mapping.read =
          fmt::format("Read.Field(json, \"{}\", json => {})", field.inner_key, mapping.read);
    print_property(name, mapping, use);
    reads += fmt::format("            {}if (json.Is(\"{}\")) {} = {};\n",
                         reads.empty() ? "" : "else ", field.key, name, mapping.read);
    writes += fmt::format("            {{ if ({} is {{ }} value) {{ line.Key(\"{}\"); {}; }} }}\n",
                          name, field.key, mapping.write);
  }
  if (use != Use::written) {
    fmt::print(
        "        {} {}() {{ }}\n        {} void ReadField(Json json)\n        {{\n{}        }}\n",
        use == Use::both ? "public" : "internal", type.name,
        base.empty() ? "internal" : "private protected override", reads);
  }
  if (use != Use::read) {
    fmt::print("        internal {}void AddTo(Line line)\n        {{\n{}        }}\n",
               base.empty() ? "" : "override ", writes);
  }
  fmt::print("    }}\n");
}

/// With the members of the classes `Read` and `Write` for each.
void print_values(const Model& model) {
  std::string reads;
  std::string writes;
  for (const std::string_view id : model.ids) {
    fmt::print("    public enum {} : long {{ }}\n", id);
    reads += fmt::format("        internal static {0} {0}(Json json) => ({0})Long(json);\n", id);
    writes += fmt::format(
        "        internal static void {0}(Line line, {0} id) => Long(line, (long)id);\n", id);
  }
  for (const auto& [name, words] : model.choices) {
    std::vector<std::string> values;
    std::ranges::transform(words, std::back_inserter(values), pascal_case);
    fmt::print("    public enum {} {{ {} }}\n", name, fmt::join(values, ", "));
    reads += fmt::format(
        "        internal static readonly string[] {0}Words = {{ \"{1}\" }};\n"
        "        internal static {0} {0}(Json json) => ({0})Choice(json, {0}Words);\n",
        name, fmt::join(words, R"(", ")"));
    writes += fmt::format(
        "        internal static void {0}(Line line, {0} value) => Text(line, "
        "Read.{0}Words[(int)value]);\n",
        name);
  }
  const auto print_value = [&](const Class& type, Use use) {
    print_class(type, use);
    reads += fmt::format(
        "        internal static {0} {0}(Json json)\n        {{\n"
        "            var value = new {0}();\n"
        "            for (json.Open(); json.NextField();) value.ReadField(json);\n"
        "            return value;\n        }}\n",
        type.name);
  };
  for (const Class& type : model.only_read) print_value(type, Use::read);
  for (const Class& type : model.values) {
    print_value(type, Use::both);
    writes += fmt::format(
        "        internal static void {0}(Line line, {0} value) => Object(line, value.AddTo);\n",
        type.name);
  }
  fmt::print("    internal static partial class Read\n    {{\n{}    }}\n", reads);
  fmt::print("    internal static partial class Write\n    {{\n{}    }}\n", writes);
}

void print_request(const Class& request, std::string_view base) {
  const bool names_party = std::ranges::count(request.fields, "party", &Field::name) > 0;
  print_class(
      request, Use::written, base,
      fmt::format("        internal override string Word => \"{}\";\n{}", snake_case(request.name),
                  names_party
                      ? "        internal override bool NamesParty => (object?)Party != null;\n"
                      : ""));
}

void print_events(const Model& model, std::string_view owner) {
  fmt::print("    public sealed partial class {}\n    {{\n", owner);
  for (const Class& push : model.pushes)
    fmt::print("        public event Action<Pushes.{0}>? On{0};\n", push.name);
  fmt::print(R"(        private void RaisePush(Json json)
        {{
            var start = json.Place;
            json.Open();
            json.Seek("type").NextWord();
            json.Place = start;
)");
  for (const Class& push : model.pushes) {
    fmt::print(
        "            if (json.Is(\"{1}\")) Raise(new Pushes.{0}(), json, On{0});\n            "
        "else\n",
        push.name, snake_case(push.name));
  }
  fmt::print("            Raise<Push>(new Push(), json, null);\n        }}\n    }}\n");
}

}  // namespace

void print_csharp(const Model& model, std::string_view owner) {
  fmt::print(
      "// <auto-generated/>\n#nullable enable\nusing System;\nusing System.Collections.Generic;\n"
      "namespace Partylog\n{{\n");
  print_values(model);
  print_events(model, owner);
  fmt::print("}}\nnamespace Partylog.Commands\n{{\n");
  for (const Class& command : model.commands)
    print_request(command, command.has_actor ? "PlayerCommand" : "HostCommand");
  fmt::print("}}\nnamespace Partylog.Queries\n{{\n");
  for (const Class& query : model.queries) print_request(query, "Query");
  fmt::print("}}\nnamespace Partylog.Pushes\n{{\n");
  for (const Class& push : model.pushes) print_class(push, Use::read, "Push");
  fmt::print("}}\n");
}

}  // namespace partylog::bindings
