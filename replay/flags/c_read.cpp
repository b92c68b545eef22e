// The one function of the C API that reads the past.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/c/boundary.hpp"
#include "engine/jsonl/queries.hpp"
#include "replay/flags/questions.hpp"

namespace partylog {
namespace {

/// An array repeats a flag, and `false` or null leaves it out.
void add_flag(TextQuestion& question, std::string name, const json::value& value) {
  std::ranges::replace(name, '_', '-');
  if (value.is_object())
    throw InputError(fmt::format("{} cannot be an object", quoted_input(name)));
  if (value.is_array()) {
    for (const json::value& each : value.get_array()) add_flag(question, name, each);
  } else if (!value.is_null() && value != false) {
    question.flags.emplace_back(
        name, value.is_string() ? std::string{value.get_string()} : json_line(value));
  }
}

std::string read_as_json(const std::filesystem::path& directory, std::string_view request) {
  const json::value fields = object_in_line(request);
  TextQuestion question{JsonReader{fields}.require<std::string>("read")};
  for (const auto& [name, value] : fields.get_object()) {
    if (name != "read") add_flag(question, name, value);
  }
  const auto [lines, has_finding, damaged_at] = answer_in_json(Reader::open(directory), question);
  return fmt::format(
      R"({{"ok":{},"more":{},{}"lines":[{}],"notes":{}}})", !has_finding, lines.next.has_value(),
      lines.next ? fmt::format(R"("cursor":{},)", json_line(json::value(lines.next->str()))) : "",
      fmt::join(lines.items, ","), json_line(as_json(lines.notes)));
}

}  // namespace
}  // namespace partylog

int partylog_read(const char* directory, const char* request, char** text) {
  using partylog::given;
  return partylog::reply(text, [&] {
    return partylog::Reply{
        .text = partylog::read_as_json(given(directory, "directory"), given(request, "request"))};
  });
}
