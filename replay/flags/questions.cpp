#include "replay/flags/questions.hpp"

#include <fmt/format.h>

#include "log/text/text.hpp"
#include "replay/reader/paging.hpp"
#include "replay/stats/trouble.hpp"

namespace partylog {
namespace {

PlayerQuestion player_question(const Flags& flags) {
  const Filter filter = flags.filter();
  return {filter.player.value_or(PlayerId{}), filter.since, filter.until};
}

/// With a player or a party, and not both.
Filter subject_of(const Flags& flags) {
  flags.forbid_together("--player", "--party");
  if (!flags.has("--player") && !flags.has("--party"))
    throw InputError("give a --player or a --party");
  return flags.filter();
}

std::size_t top_of(const Flags& flags, std::size_t usual) {
  const std::optional<std::int64_t> top = flags.number("--top", 1);
  return top ? static_cast<std::size_t>(*top) : usual;
}

}  // namespace

Selection ask_show(const Flags& flags) {
  flags.forbid_together("--player", "--party");
  const ShowQuestion question{flags.moment(), flags.player(), flags.party()};
  return flags.reader().show(question);
}

Rules ask_rules(const Flags& flags) { return flags.reader().rules(flags.moment()); }

Difference ask_diff(const Flags& flags) {
  Moment from = flags.moment("FROM");
  // A second or a minute counts whole, so the state is that just before it, if the log has one.
  if (const Duration rest = rest_of(flags.text("FROM")); from.at && rest > Duration{}) {
    const Time start = *from.at - rest;
    from.at = start > flags.reader().extent().first_at ? start - Duration{1} : start;
  }
  return flags.reader().diff(from, flags.moment("TO"));
}

HistoryQuestion history_question(const Flags& flags) {
  flags.forbid_together("--sentences", "--share");
  flags.forbid_together("--states", "--share");
  if (flags.has("--states") && !flags.has("--party")) throw InputError("--states needs a --party");
  Filter filter = flags.filter();
  // Whoever resumes from a position keeps what they read.
  filter.durable = flags.has("--after");
  return {std::move(filter), flags.recipient(), flags.has("--sentences"), flags.has("--states")};
}

Page<Explanation> ask_why(const Flags& flags) {
  return flags.reader().why(player_question(flags), flags.recipient(), flags.paging());
}

Page<Teammate> ask_teammates(const Flags& flags) {
  return flags.reader().teammates(player_question(flags), flags.paging());
}

Page<Timeline> ask_timeline(const Flags& flags) {
  const Filter subject = subject_of(flags);
  const auto [timeline, damage] = sound_part([&] {
    return flags.reader().timeline({subject.player, subject.party, subject.since, subject.until});
  });
  Page<Timeline> page{.notes = timeline.notes};
  if (!timeline.lanes.empty()) page.items = {timeline};
  return whole(std::move(page), damage);
}

Report ask_report(const Flags& flags) {
  return flags.reader().report(flags.filter(), flags.recipient());
}

Statistics ask_stats(const Flags& flags) {
  if (flags.has("--top")) throw InputError("--top is for --by and --unusual");
  return flags.reader().stats(flags.filter(), flags.duration("--interval"),
                              flags.has("--exact") ? Accuracy::exact : Accuracy::fast);
}

Groups ask_groups(const Flags& flags) {
  flags.forbid_together("--by", "--unusual");
  flags.forbid_together("--by", "--interval");
  const auto by = static_cast<Grouping>(choose(flags.text("--by"), grouping_names, "key for --by"));
  return flags.reader().groups(flags.filter(), by, top_of(flags, Groups::usual));
}

Spikes ask_spikes(const Flags& flags) {
  flags.forbid_together("--unusual", "--positions");
  return flags.reader().spikes(flags.filter(), flags.duration("--interval"),
                               top_of(flags, Spikes::usual));
}

Past ask_replay(const Flags& flags) {
  for (const char* option : {"--from", "--player", "--party", "--since", "--until", "--around"}) {
    if (flags.has(option)) throw InputError(fmt::format("{} is for --set or --check", option));
  }
  return flags.reader().replay(flags.moment());
}

Comparison ask_redecide(const Flags& flags) {
  if (flags.has("--fork") && !flags.has("--set"))
    throw InputError("--fork needs a rule to change, with --set");
  const Filter scope = flags.filter();
  return flags.reader().redecide({flags.changes(), flags.time("--from"), scope.player, scope.party,
                                  scope.since, scope.until, flags.moment()});
}

ExtractedCase ask_extract(const Flags& flags) {
  const Filter subject = subject_of(flags);
  return flags.reader().extract(subject,
                                flags.has("--real-names") ? Naming::real : Naming::aliases);
}

Verification ask_verify(const Flags& flags) { return flags.reader().verify(); }

std::string advice_on(const DamageError& damage) {
  return fmt::format("{}. Nothing from there on was used; {}.", damage.what(),
                     damage.position() > Position{1}
                         ? "'partylog salvage' copies what is sound"
                         : "no beginning is left to salvage, so look for a backup");
}

namespace {

Page<HistoryLine> ask_history(const Flags& flags) {
  return flags.reader().history(history_question(flags), flags.paging());
}

Page<KnownPlayer> ask_players(const Flags& flags) {
  return flags.reader().players(flags.text("TEXT"), flags.paging());
}

JsonAnswer stopped_by(const DamageError& damage, Page<std::string> lines = {}) {
  lines.notes.push_back(advice_on(damage));
  return {std::move(lines), true, damage.position()};
}

template <auto Ask>
JsonAnswer in_json(const Flags& flags) {
  const auto [answer, damage] = sound_part([&] { return Ask(flags); });
  JsonAnswer given{json_lines(answer), is_finding(answer, flags)};
  given.lines.notes = notes_of(answer);
  return damage ? stopped_by(*damage, std::move(given.lines)) : std::move(given);
}

JsonAnswer stats_in_json(const Flags& flags) {
  if (flags.has("--by")) return in_json<ask_groups>(flags);
  return flags.has("--unusual") ? in_json<ask_spikes>(flags) : in_json<ask_stats>(flags);
}

JsonAnswer case_in_json(const Flags& flags) {
  ExtractedCase found = ask_extract(flags);
  const auto no_key = [](const std::string& /*line*/) { return std::string{}; };
  return {page_of<std::string>({std::move(found.lines), {}, found.notes}, flags.paging(), no_key)};
}

JsonAnswer replay_in_json(const Flags& flags) {
  return decides_again(flags) ? in_json<ask_redecide>(flags) : in_json<ask_replay>(flags);
}

constexpr Parameter player_parameter{"--player", "ID", "Only what concerns this player"};
constexpr Parameter party_parameter{"--party", "N", "Only what concerns this party"};
constexpr Parameter match_parameter{"--match", "ID",
                                    "Only this match, from its first entry to its end"};
constexpr Parameter since_parameter{"--since", "TIME",
                                    "From then on: 21:40, '2026-03-01 21:40' or '15m ago'"};
constexpr Parameter until_parameter{"--until", "TIME", "Up to then"};
constexpr Parameter around_parameter{"--around", "TIME", "The ten minutes on each side of then"};
constexpr Parameter refused_parameter{"--refused", "", "Only refusals"};
constexpr Parameter event_parameter{"--event", "TYPE",
                                    "Only commits with such an event: Kicked, or Left:expired"};
constexpr Parameter cause_parameter{"--cause", "CAUSE",
                                    "Only commits with an event of this cause: expired"};
constexpr Parameter reason_parameter{"--reason", "REASON",
                                     "Only refusals for this reason: party_full"};
constexpr Parameter origin_parameter{"--origin", "TEXT", "Only commands with this origin"};
constexpr Parameter positions_parameter{"--positions", "FIRST..LAST",
                                        "Only these commits; either end may be left out"};
constexpr Parameter share_parameter{"--share", "", "Give only what may be sent to that player"};
constexpr Parameter whose_parameter{"--player", "ID", "Whose", Need::required};

/// The parameters of `Flags::filter`, and then `more`.
std::vector<Parameter> filter_parameters(std::initializer_list<Parameter> more) {
  std::vector all{player_parameter, party_parameter,  match_parameter,     since_parameter,
                  until_parameter,  around_parameter, positions_parameter, refused_parameter,
                  event_parameter,  cause_parameter,  reason_parameter,    origin_parameter};
  all.insert(all.end(), more);
  return all;
}

struct NamedQuestion {
  std::string_view name;
  JsonAnswer (*answer)(const Flags&);
  std::vector<Parameter> parameters;
  bool is_list = false;
};

const NamedQuestion& question_named(std::string_view name) {
  static const std::vector<NamedQuestion> all{
      {"diff",
       in_json<ask_diff>,
       {{"FROM", "", "A time or a position", Need::required},
        {"TO", "", "A time or a position", Need::required}}},
      {"extract",
       case_in_json,
       {{"--player", "ID", "Whose incident"},
        {"--party", "N", "Or which party's"},
        since_parameter,
        until_parameter,
        around_parameter,
        {"--real-names", "", "Keep ids, names and the rest of the players' text"}}},
      {"history", in_json<ask_history>,
       filter_parameters({{"--after", "POSITION",
                           "Only past this commit, such as the last one that a feed has stored"},
                          share_parameter,
                          {"--sentences", "", "With --json, add each commit's sentence"},
                          {"--states", "",
                           "With --json and --party, add the party before and after each commit"}}),
       true},
      {"players", in_json<ask_players>, {{"TEXT", "", "", Need::required}}, true},
      {"replay",
       replay_in_json,
       {at_parameter,
        position_parameter,
        {"--check", "", "Decide again with this release, and exit 1 if an outcome differs"},
        {"--set", "RULE=VALUE",
         "Run the recorded requests again under this rule, and say what differs", Need::repeatable},
        {"--fork", "", "Follow the consequences of --set, which is the default"},
        {"--from", "TIME", "Begin then, and not where the log begins"},
        player_parameter,
        party_parameter,
        since_parameter,
        until_parameter,
        around_parameter}},
      {"report", in_json<ask_report>, filter_parameters({share_parameter})},
      {"rules", in_json<ask_rules>, {at_parameter, position_parameter}},
      {"show",
       in_json<ask_show>,
       {player_parameter, party_parameter, at_parameter, position_parameter}},
      {"stats", stats_in_json,
       filter_parameters(
           {{"--interval", "DURATION", "Such as 1m; by default one that gives about 40"},
            {"--exact", "", "Count the players of a long window too, which reads all its commits"},
            {"--by", "KEY", "Count for each player, origin or party"},
            {"--unusual", "", "Rank the spikes against the log's own normal rate"},
            {"--top", "N", "How many groups or spikes; by default 20 groups, or 5 spikes"}})},
      {"teammates",
       in_json<ask_teammates>,
       {whose_parameter, around_parameter, since_parameter, until_parameter},
       true},
      {"timeline",
       in_json<ask_timeline>,
       {{"--player", "ID", "Whose"},
        {"--party", "N", "Or which party's"},
        around_parameter,
        since_parameter,
        until_parameter}},
      {"verify", in_json<ask_verify>, {}},
      {"why",
       in_json<ask_why>,
       {whose_parameter, around_parameter, since_parameter, until_parameter, share_parameter},
       true}};
  std::vector<std::string_view> names;
  std::ranges::transform(all, std::back_inserter(names), &NamedQuestion::name);
  return all[choose(name, names, "subcommand for reading")];
}

/// `--real-names` is `real-names`, and the positional `TEXT` is `text`.
std::string flag_for(const Parameter& parameter) {
  return lower_case(parameter.name.substr(parameter.name.find_first_not_of('-')));
}

Flags::Values values_for(const NamedQuestion& named, const TextQuestion& question) {
  std::vector<Parameter> parameters = named.parameters;
  parameters.insert(
      parameters.end(),
      {zone_parameter, {"--limit", "N", ""}, {"--cursor", "N", ""}, {"--json", "", ""}});
  std::vector<std::string> flags;
  std::ranges::transform(parameters, std::back_inserter(flags), flag_for);
  const std::vector<std::string_view> names{flags.begin(), flags.end()};
  Flags::Values values;
  for (const auto& [flag, value] : question.flags) {
    const Parameter& parameter =
        parameters[choose(flag, names, fmt::format("flag of {}", named.name))];
    if (parameter.is_flag() && !value.empty() && value != "true")
      throw InputError(fmt::format("{} takes no value", flag));
    std::vector<std::string>& given = values[std::string{parameter.name}];
    if (!given.empty() && parameter.need != Need::repeatable)
      throw InputError(fmt::format("{} is given twice", flag));
    given.push_back(value);
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.need == Need::required && !values.contains(parameter.name))
      throw InputError(fmt::format("{} is required", flag_for(parameter)));
  }
  return values;
}

}  // namespace

const std::vector<Parameter>& parameters_of(std::string_view name) {
  return question_named(name).parameters;
}

JsonAnswer answer_in_json(const Reader& reader, const TextQuestion& question,
                          const PageLimits& limits) try {
  const NamedQuestion& named = question_named(question.name);
  Flags::Values values = values_for(named, question);
  if (named.is_list) values.try_emplace("--limit", 1, std::to_string(limits.usual));
  const Flags flags{std::move(values), [&] { return reader; }};
  flags.number("--limit", 1, limits.most);
  return named.answer(flags);
} catch (const DamageError& damage) {
  return stopped_by(damage);
}

}  // namespace partylog
