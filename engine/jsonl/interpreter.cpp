#include "engine/jsonl/interpreter.hpp"

#include <array>
#include <set>

#include <fmt/format.h>

#include "engine/jsonl/json.hpp"
#include "engine/push/pushes.hpp"
#include "engine/validation.hpp"
#include "log/json/json_reader.hpp"

namespace partylog {

PARTYLOG_DESCRIBE(Facts, veto, friends, attitude, forbidden, profiles, blocked)

namespace {

std::optional<Time> take_time(JsonReader& reader, Time log_time) {
  std::optional<Time> at;
  if (reader.take("at", at) && *at > log_time) check_not_far_ahead(*at);
  return at;
}

/// Counts the members whose own grace, or whose party's abandonment timer, expires by `now`.
std::size_t members_due(const State& state, Time now) {
  std::set<std::string_view> members;
  for (const Timer& timer : state.timers.due_by(now)) {
    if (timer.kind == TimerKind::grace && state.player(timer.player).party != nullptr)
      members.insert(state.player(timer.player).id);
    if (timer.kind != TimerKind::abandonment) continue;
    for (const Member& member : state.parties.find(PartyId{timer.id})->members)
      members.insert(member.id);
  }
  return members.size();
}

/// Rejects a word that is not a host or player command, and lists the valid ones.
void check_command_word(const json::value& word) {
  static const std::vector<std::string_view> words = public_command_names();
  if (!word.is_string()) return;
  if (std::ranges::find(words, std::string_view{word.get_string()}) != words.end()) return;
  if (Query::is_question(lower_case(word.get_string()))) {
    throw InputError(
        fmt::format("{} is a query: give it as 'ask', not 'do'", quoted_input(word.get_string())));
  }
  choose(word.get_string(), words, "command");
}

}  // namespace

HostLine read_host_line(std::string_view text, const Engine& engine, const TimeZone& zone,
                        Timing timing) {
  std::array<unsigned char, 2048> room;
  json::monotonic_resource memory{room.data(), room.size()};
  json::object object = object_in_line(text, &memory);
  if (timing == Timing::by_clock && is_given(object, "at"))
    throw InputError("leave out 'at': a server goes by its own clock");
  const bool asks = is_query(object);
  const json::value value = std::move(object);
  JsonReader reader{value, zone};
  HostLine line{.at = take_time(reader, engine.now())};
  // A server has just ticked, and must not be held up by timers that have come due since.
  if (timing == Timing::by_clock) line.at = engine.now();
  if (asks) {
    line.query = Query::take(reader);
  } else {
    check_command_word(value.at("do"));
    line.facts = take_facts(reader);
    line.request = reader.take_request();
  }
  reader.finish();
  // A server names its sockets' sessions itself, so its host could not say which to close.
  if (auto* disconnect = std::get_if<Disconnect>(&line.request.command);
      disconnect != nullptr && timing == Timing::by_clock &&
      !value.get_object().contains("session"))
    disconnect->all = true;
  validate(line.request, engine.state());
  return line;
}

Facts take_facts(JsonReader& reader) {
  Facts given;
  reader.take("facts", given);
  for (const Profile& profile : given.profiles) validate(profile);
  return given;
}

std::string invalid_line(const InputError& error, std::size_t number) {
  return object_text([&](JsonWriter& out) {
    write_outcome_fields(out, Refusal{Reason::invalid});
    out.key("line").value(number);
    out.key("message").value(error.what());
  });
}

void write_answer_fields(JsonWriter& out, const Answer& answer) {
  answer.reply ? out.fields_of(*answer.reply) : write_result_fields(out, answer.result);
  if (answer.is_invalid) return;
  write_events(out.key("fired"), answer.fired);
  out.key("pushes").array(answer.pushes,
                          [&](const Push& push) { write_push(out, push, Detail::plain); });
}

json::object answer_json(const Answer& answer) {
  return json_object([&](JsonWriter& out) { write_answer_fields(out, answer); });
}

Interpreter::Interpreter(Engine& engine, Manner manner)
    : engine_(engine),
      manner_(std::move(manner)),
      watching_(engine.watch(std::bind_front(&Interpreter::note, this))) {}

Answer Interpreter::answer(const Line& line) {
  HostLine read;
  try {
    read = read_host_line(line.text, engine_, manner_.zone, manner_.timing);
  } catch (const InputError& error) {
    return {.reply = invalid_line(error, line.number), .is_invalid = true};
  }
  const Time at = make_way_for(read);
  Answer& answer = answer_.emplace();
  if (const auto* erase = std::get_if<Erase>(&read.request.command))
    answer.to_erase = erase->players;
  const bool passes_for_matcher = is_by_matcher(read.request);
  answer.result = engine_.decide(std::move(read.request), read.facts, at);
  if (passes_for_matcher) answer.fired.resize(answer.fired.size() - answer.result.events.size());
  if (read.query) answer.reply = read.query->answer(engine_);
  return *std::exchange(answer_, std::nullopt);
}

Time Interpreter::make_way_for(const HostLine& line) {
  const Time at = line.at ? *line.at : engine_.clock();
  if (!line.at) check_leap(engine_.now(), at, manner_.max_clock_leap);
  const bool resumes_itself = std::holds_alternative<Resume>(line.request.command);
  if (manner_.downtime == Downtime::resume && !resumes_itself)
    engine_.decide({.command = Resume{}}, {}, at);
  if (manner_.downtime == Downtime::ask && !resumes_itself && !line.at) {
    if (const auto members = members_due(engine_.state(), at); members > 0) {
      throw WouldEvict(fmt::format(
          "{} would lose their seat, since their grace ran out while the log lay closed",
          members == 1 ? "1 member" : fmt::format("{} members", members)));
    }
  }
  manner_.downtime = Downtime::ignore;
  return at;
}

void Interpreter::note(const Commit& commit) {
  if (!answer_) return;
  if (sender_of(commit.request.command) == Sender::engine || is_by_matcher(commit.request))
    std::ranges::copy(commit.events, std::back_inserter(answer_->fired));
  if (manner_.lists_pushes) add_pushes(commit, engine_.state(), answer_->pushes);
}

}  // namespace partylog
