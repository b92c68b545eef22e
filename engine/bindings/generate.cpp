// Prints the C# types of the commands, pushes and values, from their descriptions. What their JSON
// has beyond those is in csharp/OwnFields.cs.

#include <boost/preprocessor/stringize.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/jsonl/json.hpp"
#include "engine/push/describe.hpp"
#include "engine/validation.hpp"
#include "projections/state/describe.hpp"

namespace partylog {

PARTYLOG_DESCRIBE_ALL(MatchView, id, queue, state, region, teams, data, ends_at, confirmed,
                      has_confirmed, token)
PARTYLOG_DESCRIBE(QueueStatus, name, waiting)

namespace {

namespace mp = boost::mp11;

template <class T>
constexpr std::string_view name_in_csharp{};
#define PARTYLOG_NAME(unused, prefix, Type) \
  template <>                               \
  constexpr std::string_view name_in_csharp<Type> = BOOST_PP_STRINGIZE(Type);
#define PARTYLOG_LIST(List, ...)         \
  using List = mp::mp_list<__VA_ARGS__>; \
  BOOST_PP_SEQ_FOR_EACH(PARTYLOG_NAME, , BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))

// A type that is missing from these lists fails to compile where a field has it.
using SyncCause = push::Cause;
PARTYLOG_LIST(Ids, PartyId, InviteId, CodeId, EntryId, TicketId, Position)
PARTYLOG_LIST(Enums, Reason, Attitude, Mode, PartyAccess, PartyState, TicketState, InviteEnd,
              QueueEnd, RequestEnd, ReadyCheckEnd, SyncCause, MatchState, MatchEnd, PartyOrder)
using BothWays = mp::mp_list<Settings, Properties, TagRange>;
using OnlyRead = mp::mp_list<Member, Party, PendingInvite, Ticket, TicketHolder, Entry, Listing,
                             EngineStats, MatchView, QueueStatus, Suspension>;

/// The fields that JSON has in another form, or not at all.
bool is_irregular(std::string_view type, std::string_view field) {
  return (type == "Member" && field == "joined_at") ||
         (type == "Party" && (field == "roster_version" || field == "presence_sequence"));
}
template <class T>
constexpr bool is_irregular_type =
    std::is_same_v<T, std::vector<Suggestion>> || std::is_same_v<T, std::vector<JoinRequest>>;

std::string pascal_case(std::string_view name) {
  std::string text;
  for (bool is_first = true; const char letter : name) {
    if (letter != '_') text += is_first ? static_cast<char>(std::toupper(letter)) : letter;
    is_first = letter == '_';
  }
  return text;
}

/// A field's type in C#, and the code that moves it from and to JSON.
struct Mapping {
  std::string type;
  /// An expression that reads it from `json`.
  std::string read;
  /// One that writes `value` to `line`.
  std::string write;
  /// Empty if C#'s default will do.
  std::string initial{};
};

template <class T>
Mapping mapping_of(const T& usual = {}) {
  const auto simple = [](std::string_view type, std::string_view kind, std::string initial = {}) {
    return Mapping{std::string{type}, fmt::format("Read.{}(json)", kind),
                   fmt::format("Write.{}(line, value)", kind), std::move(initial)};
  };
  const auto container = [](std::string_view kind, std::string_view type, const Mapping& each) {
    return Mapping{
        fmt::format("{}{}>", type, each.type),
        fmt::format("Read.{}(json, json => {})", kind, each.read),
        fmt::format("Write.{}<{}>(line, value, (line, value) => {})", kind, each.type, each.write),
        "new()"};
  };
  if constexpr (Nullable<T>) {
    // JSON leaves out an empty map.
    if constexpr (is_a<Held<T>, std::map>) return mapping_of<Held<T>>();
    const Mapping held = mapping_of<Held<T>>();
    return {held.type + "?", held.read, held.write};
  } else if constexpr (std::is_same_v<T, bool>) {
    return simple("bool", "Bool", usual ? "true" : "");
  } else if constexpr (std::is_same_v<T, int>) {
    return simple("int", "Int", usual != 0 ? std::to_string(usual) : "");
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, Version>) {
    return simple("long", "Long");
  } else if constexpr (std::is_same_v<T, double>) {
    return simple("double", "Double");
  } else if constexpr (std::is_same_v<T, Time>) {
    return simple("DateTimeOffset", "Time");
  } else if constexpr (std::is_same_v<T, Duration>) {
    return simple("TimeSpan", "Duration");
  } else if constexpr (std::is_same_v<T, JsonText>) {
    return simple("string?", "JsonText");
  } else if constexpr (std::is_same_v<T, std::string> || is_a<T, Text>) {
    return simple("string", "Text", R"("")");
  } else if constexpr (is_a<T, std::vector>) {
    return container("List", "List<", mapping_of<typename T::value_type>());
  } else if constexpr (is_a<T, std::map>) {
    return container("Map", "Dictionary<string, ", mapping_of<typename T::mapped_type>());
  } else if constexpr (Described<T>) {
    static_assert(mp::mp_contains<mp::mp_append<BothWays, OnlyRead>, T>::value);
    const std::string_view name = type_name(std::type_identity<T>{});
    return simple(name, name, "new()");
  } else {
    static_assert(!name_in_csharp<T>.empty());
    return simple(name_in_csharp<T>, name_in_csharp<T>);
  }
}

struct ClassText {
  std::string properties;
  std::string reads;
  std::string writes;
};

std::string property_text(const std::string& name, const Mapping& mapping,
                          std::string_view setter) {
  // Most lists and maps stay empty and are never looked at, so they are made on demand.
  if (mapping.initial == "new()" && setter != "set") {
    return fmt::format(
        "        private {0}? held{1};\n"
        "        public {0} {1} {{ get => held{1} ?\?= new(); {2} => held{1} = value; }}\n",
        mapping.type, name, setter);
  }
  return fmt::format("        public {} {} {{ get; {}; }}{}\n", mapping.type, name, setter,
                     mapping.initial.empty() ? "" : fmt::format(" = {};", mapping.initial));
}

template <class T>
ClassText text_of(std::string_view setter) {
  const std::string_view type = type_name(std::type_identity<T>{});
  ClassText text;
  const T usual{};
  for_each_field(usual, [&]<class Field>(std::string_view key, const Field& field) {
    if constexpr (!is_irregular_type<Field>) {
      if (is_irregular(type, key)) return;
      // C# gives no member the name of its class.
      const std::string name = pascal_case(key) + (pascal_case(key) == type ? "Id" : "");
      const Mapping mapping = mapping_of(field);
      text.properties += property_text(name, mapping, setter);
      text.reads += fmt::format("            if (json.Is(\"{}\")) {} = {};\n            else\n",
                                key, name, mapping.read);
      text.writes +=
          fmt::format("            {{ if ({} is {{ }} value) {{ line.Key(\"{}\"); {}; }} }}\n",
                      name, key, mapping.write);
    }
  });
  return text;
}

enum class Use : std::uint8_t { read, written, both };

/// `base` is empty if there is none, and `more` is further members.
template <class T>
void print_class(Use use, std::string_view base = {}, std::string_view more = {}) {
  const std::string_view name = type_name(std::type_identity<T>{});
  const ClassText text = text_of<T>(use == Use::read ? "private set" : "set");
  fmt::print("    public sealed partial class {}{}{}\n    {{\n{}{}", name,
             base.empty() ? "" : " : ", base, text.properties, more);
  if (use != Use::written) {
    fmt::print(
        "        {} {}() {{ }}\n"
        "        {} void ReadField(Json json)\n        {{\n{}            ReadOwnField(json);\n"
        "        }}\n        partial void ReadOwnField(Json json);\n",
        use == Use::both ? "public" : "internal", name,
        base.empty() ? "internal" : "private protected override", text.reads);
  }
  if (use != Use::read) {
    fmt::print("        internal {}void AddTo(Line line)\n        {{\n{}        }}\n",
               base.empty() ? "" : "override ", text.writes);
  }
  fmt::print("    }}\n");
}

/// The members of the C# classes `Read` and `Write`.
struct Converters {
  std::string reads;
  std::string writes;
};

template <class Id>
void print_id(Converters& converters) {
  const std::string_view name = name_in_csharp<Id>;
  fmt::print("    public enum {} : long {{ }}\n", name);
  converters.reads +=
      fmt::format("        internal static {0} {0}(Json json) => ({0})Long(json);\n", name);
  converters.writes += fmt::format(
      "        internal static void {0}(Line line, {0} id) => Long(line, (long)id);\n", name);
}

template <class Enum>
void print_enum(Converters& converters) {
  const std::string_view name = name_in_csharp<Enum>;
  std::vector<std::string> values;
  std::ranges::transform(enum_names<Enum>, std::back_inserter(values), pascal_case);
  fmt::print("    public enum {} {{ {} }}\n", name, fmt::join(values, ", "));
  converters.reads += fmt::format(
      "        internal static readonly string[] {0}Words = {{ \"{1}\" }};\n"
      "        internal static {0} {0}(Json json) => ({0})Choice(json, {0}Words);\n",
      name, fmt::join(enum_names<Enum>, R"(", ")"));
  converters.writes += fmt::format(
      "        internal static void {0}(Line line, {0} value) =>\n"
      "            Text(line, Read.{0}Words[(int)value]);\n",
      name);
}

template <class T>
void print_value(Use use, Converters& converters) {
  const std::string_view name = type_name(std::type_identity<T>{});
  print_class<T>(use);
  converters.reads += fmt::format(
      "        internal static {0} {0}(Json json)\n        {{\n"
      "            var value = new {0}();\n"
      "            for (json.Open(); json.NextField();) value.ReadField(json);\n"
      "            return value;\n        }}\n",
      name);
  if (use == Use::both) {
    converters.writes += fmt::format(
        "        internal static void {0}(Line line, {0} value) => Object(line, value.AddTo);\n",
        name);
  }
}

void print_values() {
  Converters converters;
  mp::mp_for_each<Ids>([&]<class Id>(Id /*id*/) { print_id<Id>(converters); });
  mp::mp_for_each<Enums>([&]<class Enum>(Enum /*value*/) { print_enum<Enum>(converters); });
  mp::mp_for_each<BothWays>(
      [&]<class T>(const T& /*value*/) { print_value<T>(Use::both, converters); });
  mp::mp_for_each<OnlyRead>(
      [&]<class T>(const T& /*value*/) { print_value<T>(Use::read, converters); });
  fmt::print("    internal static partial class Read\n    {{\n{}    }}\n", converters.reads);
  fmt::print("    internal static partial class Write\n    {{\n{}    }}\n", converters.writes);
}

void print_commands() {
  mp::mp_for_each<Command>([]<class Kind>(const Kind& command) {
    if constexpr (sender_for<Kind> != Sender::engine) {
      constexpr bool has_party = requires { command.party; };
      const std::string more = fmt::format(
          "        internal override string Word => \"{}\";\n{}", name_of(command),
          has_party ? "        internal override bool NamesParty => (object?)Party != null;\n"
                    : "");
      print_class<Kind>(Use::written, needs_actor(command) ? "PlayerCommand" : "HostCommand", more);
    }
  });
}

void print_pushes_and_events() {
  std::string events;
  std::string cases;
  fmt::print("namespace Partylog.Pushes\n{{\n");
  mp::mp_for_each<decltype(Push::content)>([&]<class Kind>(const Kind& /*push*/) {
    const std::string_view name = type_name(std::type_identity<Kind>{});
    print_class<Kind>(Use::read, "Push");
    events += fmt::format("        public event Action<Pushes.{0}>? On{0};\n", name);
    cases += fmt::format(
        "            if (json.Is(\"{1}\")) Raise(new Pushes.{0}(), json, On{0});\n            "
        "else\n",
        name, snake_case(name));
  });
  fmt::print(R"(}}
namespace Partylog
{{
    public sealed partial class Engine
    {{
{}        private void RaisePush(Json json)
        {{
            var start = json.Place;
            json.Open();
            json.Seek("type").NextWord();
            json.Place = start;
{}            Raise<Push>(new Push(), json, null);
        }}
    }}
}}
)",
             events, cases);
}

void print_all() {
  fmt::print(
      "// <auto-generated/>\n#nullable enable\nusing System;\nusing System.Collections.Generic;\n"
      "namespace Partylog\n{{\n");
  print_values();
  fmt::print("}}\nnamespace Partylog.Commands\n{{\n");
  print_commands();
  fmt::print("}}\n");
  print_pushes_and_events();
}

}  // namespace
}  // namespace partylog

// NOLINTNEXTLINE(bugprone-exception-escape): a failure to print should stop the build.
int main() { partylog::print_all(); }
