#include "replay/cases/lines.hpp"

#include <partylog/engine/configuration.hpp>
#include <partylog/log/log.hpp>

#include "replay/narration/wording.hpp"
#include "replay/past/differing_rules.hpp"

namespace partylog {
namespace {

constexpr int case_format = 1;

const TimeZone& utc_zone() {
  static const TimeZone zone = TimeZone::named("UTC");
  return zone;
}

CaseHeader take_header(JsonReader& reader) {
  if (const int format = reader.require<int>("case"); format != case_format)
    throw InputError(
        fmt::format("this release reads cases of format {}, not {}", case_format, format));
  CaseHeader header;
  std::string preset_name = "lobby";
  RuleChanges changes;
  reader.take("about", header.about);
  reader.take("at", header.at);
  reader.take("preset", preset_name);
  reader.take("rules", changes);
  reader.finish();
  header.rules = with_changes(preset(preset_name), changes);
  return header;
}

CaseStep take_step(JsonReader& reader, const json::object& source, Time now) {
  CaseStep step{{.at = now, .format = format_version}, source};
  reader.take("at", step.commit.at);
  step.commit.request = reader.take_request();
  reader.take("overdue", step.is_overdue);
  reader.take("facts", step.commit.facts);
  const json::value* expect = source.if_contains("expect");
  if (expect == nullptr || !expect->is_string()) {
    reader.take("expect", step.commit.events);
  } else if (lower_case(expect->get_string()) == "ok") {
    reader.take_raw("expect");
  } else {
    step.commit.refusal = Refusal{reader.require<Reason>("expect")};
  }
  reader.finish();
  // A case keeps no request ids, and an expectation must never steer its own outcome.
  if (!step.commit.request.request_id.empty()) throw InputError("a case has no request ids");
  if (step.commit.at < now)
    throw InputError(fmt::format("its time is before that of the line above, {}", to_string(now)));
  return step;
}

/// Whether a field of an event only restates a rule or the request.
bool is_echo(std::string_view name, const json::value& value) {
  constexpr std::array echoes{"version",  "until",      "rules", "max_size", "max_uses", "hash",
                              "settings", "properties", "name",  "source",   "waited"};
  constexpr std::array unless_set{"repeat", "with_party", "provisional", "banned",
                                  "clears_readiness"};
  return name.ends_with("_at") || std::ranges::count(echoes, name) > 0 ||
         (value == false && std::ranges::count(unless_set, name) > 0);
}

json::object without_echoes(const json::object& fields) {
  json::object kept;
  for (const auto& [name, value] : fields) {
    if (is_echo(name, value)) continue;
    // The only other objects are maps of players' text, whose keys may be anything.
    const bool has_fields = name == "by_player" || name == "by_source";
    kept[name] = has_fields ? without_echoes(value.get_object()) : value;
  }
  return kept;
}

/// Whether `expected` and `actual` agree on the fields of `written`, of which `expected` is the
/// canonical form.
bool agree(const json::value& written, const json::value* expected, const json::value* actual) {
  if (expected == nullptr || actual == nullptr) return expected == actual;
  if (written.is_object() && expected->is_object() && actual->is_object()) {
    return std::ranges::all_of(written.get_object(), [&](const auto& field) {
      return agree(field.value(), expected->get_object().if_contains(field.key()),
                   actual->get_object().if_contains(field.key()));
    });
  }
  if (!written.is_array() || !expected->is_array() || !actual->is_array())
    return *expected == *actual;
  const json::array& elements = written.get_array();
  bool is_same = elements.size() == actual->get_array().size();
  for (std::size_t index = 0; is_same && index < elements.size(); ++index)
    is_same = agree(elements[index], &expected->at(index), &actual->at(index));
  return is_same;
}

}  // namespace

CaseLine read_case_line(std::string_view text, Time now) {
  if (text.size() > limits::exported_line_bytes)
    throw InputError(fmt::format("a line is at most {} bytes", limits::exported_line_bytes));
  if (trimmed(text).empty() || trimmed(text).starts_with('#')) return {};
  const json::value value = parse_json(text, limits::json_depth);
  JsonReader reader{value, utc_zone()};
  const json::object& fields = value.get_object();
  if (fields.contains("case")) return take_header(reader);
  if (fields.contains("given")) return take_given(reader);
  if (fields.contains("do")) return take_step(reader, fields, now);
  Drop drop;
  if (!reader.take("drop", drop.keys))
    throw InputError("a line of a case has 'case', 'given', 'drop' or 'do'");
  reader.finish();
  return drop;
}

json::object header_json(const CaseHeader& header) {
  constexpr std::array presets{"lobby", "casual", "strict", "coop", "ranked"};
  const char* nearest = std::ranges::min(presets, {}, [&](const char* name) {
    return differing_rules(preset(name), header.rules).size();
  });
  json::object line{{"case", case_format}};
  if (!header.about.empty()) line["about"] = header.about;
  line["at"] = to_string(header.at);
  line["preset"] = nearest;
  json::object& changes = line["rules"].emplace_object();
  for (const RuleDifference& change : differing_rules(preset(nearest), header.rules))
    changes[change.rule] = rule_value_json(change.after);
  return line;
}

json::object drop_json(const Drop& drop) { return {{"drop", as_json(drop.keys)}}; }

json::object step_json(const Commit& commit) {
  json::object line{{"at", to_string(commit.at)}};
  const json::object request = request_json(commit.request, Detail::secrets);
  line.insert(request.begin(), request.end());

  // Only the answers that did not let the command through.
  const RecordedFacts& facts = commit.facts;
  RecordedFacts kept;
  if (facts.veto == true) kept.veto = true;
  if (facts.friends == false) kept.friends = false;
  if (facts.attitude != Attitude::friendly) kept.attitude = facts.attitude;
  if (facts.forbidden == true) kept.forbidden = true;
  if (facts.throttled > Duration{}) kept.throttled = facts.throttled;
  kept.profiles = facts.profiles;
  kept.ping = facts.ping;
  kept.found = facts.found;
  if (json::value given = as_json(kept); !given.get_object().empty())
    line["facts"] = std::move(given);
  line["expect"] = expectation_json(commit);
  return line;
}

json::value expectation_json(const Commit& commit) {
  if (commit.refusal) return as_json(commit.refusal->reason);
  json::array events;
  for (const Event& event : commit.events) events.emplace_back(without_echoes(event_json(event)));
  return events;
}

bool fulfils(const Commit& actual, const CaseStep& step) {
  const json::value* written = step.source.if_contains("expect");
  const auto reason = [](const Commit& commit) {
    return commit.refusal ? std::optional{commit.refusal->reason} : std::nullopt;
  };
  if (written == nullptr || written->is_null() || reason(actual) != reason(step.commit))
    return false;
  // A timer that is not due is accepted too, and does nothing.
  if (written->is_string())
    return !std::holds_alternative<Timeout>(actual.request.command) || !actual.events.empty();
  const json::value expected = events_json(step.commit.events);
  const json::value found = events_json(actual.events);
  return agree(*written, &expected, &found);
}

}  // namespace partylog
