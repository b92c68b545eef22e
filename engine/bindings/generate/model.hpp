#pragma once

// The commands, pushes and values as their JSON has them, for the code of other languages.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace partylog::bindings {

struct Type {
  enum class Kind : std::uint8_t {
    boolean,
    integer,
    wide_integer,
    number,
    time,
    /// As text, such as `30s`.
    duration,
    milliseconds,
    text,
    json_text,
    // These three have a name.
    id,
    choice,
    object,
    // These three hold another type.
    list,
    map,
    optional,
  };

  Kind kind;
  std::string_view name{};
  std::vector<Type> held{};
};

struct Field {
  std::string_view name;
  Type type;
  /// In JSON.
  std::string_view key = name;
  /// If set, JSON has an object under `key`, with the value under this one.
  std::string_view inner_key{};
  /// Empty if zero or false.
  std::string initial{};
};

struct Class {
  std::string_view name;
  std::vector<Field> fields{};
  /// Only for a command.
  bool has_actor = false;
};

struct Choice {
  std::string_view name;
  std::vector<std::string_view> words;
};

/// Each class comes after those that its fields hold.
struct Model {
  std::vector<std::string_view> ids;
  std::vector<Choice> choices;
  /// Commands have these, and so do answers.
  std::vector<Class> values;
  std::vector<Class> only_read;
  std::vector<Class> commands;
  std::vector<Class> queries;
  std::vector<Class> pushes;
};

Model model_of_the_engine();
/// Only what a player may send, with the answers and the changes of `/v1/socket`.
Model model_of_a_client();

// These print to the standard output.

/// `owner` is the class that raises the pushes.
void print_csharp(const Model& model, std::string_view owner);
void print_cpp_types(const Model& model);
/// What the client's own source needs to read and write those.
void print_cpp_fields(const Model& model);

}  // namespace partylog::bindings
