#include "replay/cases/extract.hpp"

#include <map>

#include "replay/cases/aliases.hpp"
#include "replay/cases/footprint.hpp"
#include "replay/cases/lines.hpp"
#include "replay/history/search.hpp"
#include "replay/narration/wording.hpp"
#include "replay/past/rebuilding.hpp"
#include "replay/rerun/sandbox.hpp"

namespace partylog {
namespace {

/// Where an incident lies in the log.
struct Incident {
  Position first{};
  Position last{};
  /// A party that the player has left is followed until they try it again, if that is soon. So the
  /// case has what became of their seat. These give the end of each such span, by its start.
  std::multimap<Position, std::pair<PartyId, Position>> absences;
};

Incident find_incident(CommitCache& commits, const Filter& filter) {
  constexpr std::chrono::minutes soon{10};
  Incident incident;
  std::map<PartyId, std::pair<Position, Time>> last_dealings;
  PastStates states{commits};
  Search search{commits, {filter.player, filter.party, filter.since, filter.until}};
  while (const Commit* commit = search.next()) {
    if (incident.first == Position{}) incident.first = commit->position;
    incident.last = commit->position;
    if (!filter.player) continue;
    const std::optional<PartyId> tried =
        commit->refusal ? states.party_of_refusal(*commit) : search.party_after();
    const auto dealt =
        tried && tried != search.party_before() ? last_dealings.find(*tried) : last_dealings.end();
    if (dealt != last_dealings.end() && commit->at <= dealt->second.second + soon) {
      incident.absences.insert({dealt->second.first, {dealt->first, commit->position}});
      dealt->second = {commit->position, commit->at};
    }
    if (const auto party = search.party_before())
      last_dealings[*party] = {commit->position, commit->at};
  }
  return incident;
}

/// Writes the commits of an incident as steps. It keeps the state that running the case would give,
/// and before each step it writes where that differs from what the step needs of the real one.
class CaseWriter {
 public:
  CaseWriter(PastStates& states, const Filter& subject, Naming naming, Incident incident)
      : states_(states),
        subject_(subject),
        aliases_(naming == Naming::real),
        incident_(std::move(incident)) {
    case_.subject = subject.player ? aliases_.of(*subject.player).str()
                                   : fmt::format("party {}", subject.party.value_or(PartyId{}));
  }

  /// Writes the next commit after `passed` that may be a step, and returns its position. Empty at
  /// the end of the incident.
  std::optional<Position> go_on(Position passed) {
    const CommitRange rest{passed, incident_.last};
    if (rest.empty()) return std::nullopt;
    const PastStates::Excerpt state = follow_parties(passed);
    // In format 1, a refusal does not mention the party that it was aimed at.
    const std::shared_ptr<const Commit> commit =
        state->format == 1 ? states_.commits().at(passed + 1)
                           : states_.commits().first_with(watched(*state), rest, Commits::all);
    if (!commit) return std::nullopt;
    if (is_step(*state, *commit)) write_step(narrowed(*commit));
    return commit->position;
  }

  ExtractedCase finish() && { return std::move(case_); }

 private:
  void write_step(Commit step) {
    const PastStates::Excerpt excerpt =
        states_.before(step, {.followed = own_players(), .rosters = parties_, .is_lean = true});
    const State& real = *excerpt;
    hide_token(real, step.request);
    aliases_.keep_queues_of(real.rules);
    if (case_.lines.empty()) {
      write(header_json({case_.subject, real.time, real.rules}));
      sandbox_.replace_state(state_of({}, real.rules, real.time));
    }
    Footprint footprint{real, step.at};
    if (subject_.player) footprint.follow(*subject_.player);
    for (const PartyId party : parties_) footprint.follow(party);
    footprint.add(step);
    bring_about(footprint.records());

    Commit told = aliases_.of(step);
    json::object line = step_json(told);
    if (const auto* timeout = std::get_if<Timeout>(&step.request.command);
        timeout != nullptr && real.deadline(*timeout).value_or(step.at) < step.at &&
        sandbox_.state()->time < step.at)
      line["overdue"] = true;
    write(line);
    sandbox_.accept(std::move(told));
    ++case_.steps;
  }

  std::vector<PlayerId> own_players() const {
    return subject_.player ? std::vector{*subject_.player} : std::vector<PlayerId>{};
  }

  /// Returns the state after `passed`, with the parties that are followed from there on.
  PastStates::Excerpt follow_parties(Position passed) {
    auto& waiting = incident_.absences;
    for (; !waiting.empty() && waiting.begin()->first <= passed; waiting.erase(waiting.begin()))
      absences_.push_back(waiting.begin()->second);
    std::erase_if(absences_, [&](const auto& absence) { return absence.second <= passed; });

    parties_.clear();
    if (subject_.party) parties_.push_back(*subject_.party);
    for (const auto& absence : absences_) parties_.push_back(absence.first);
    PastStates::Excerpt state =
        states_.after(passed, {.players = own_players(), .parties = parties_, .is_lean = true});
    if (const Party* own = state->player(subject_.player.value_or(PlayerId{})).party)
      parties_.push_back(own->id);
    return state;
  }

  /// Every step has one of these.
  std::vector<Mention> watched(const State& state) const {
    std::vector<Mention> mentions{parties_.begin(), parties_.end()};
    if (subject_.player) mentions.emplace_back(*subject_.player);
    mentions.emplace_back(HostChange{});
    for (const PartyId id : parties_) {
      if (const Party* party = state.parties.find(id))
        std::ranges::transform(party->members, std::back_inserter(mentions), &Member::id);
    }
    return mentions;
  }

  bool is_followed(const Party* party) const {
    return party != nullptr && std::ranges::count(parties_, party->id) > 0;
  }

  bool names_subject(const auto& part) const {
    return (subject_.player && names(part, *subject_.player)) ||
           std::ranges::any_of(parties_, [&](PartyId party) { return names(part, party); });
  }

  bool is_step(const State& real, const Commit& commit) const {
    const Request& request = commit.request;
    const bool is_refused_for_its_id = commit.refusal == Refusal{Reason::request_id_reused} ||
                                       commit.refusal == Refusal{Reason::too_many_request_ids};
    if (is_bookkeeping(request.command) || is_refused_for_its_id) return false;
    if (is_host_change(commit) || names_subject(commit)) return true;
    if (is_followed(real.player(request.actor).party)) return true;
    if (commit.refusal) return std::ranges::count(parties_, states_.party_of_refusal(commit)) > 0;

    // A timer of something that a member holds.
    const auto* timeout = std::get_if<Timeout>(&request.command);
    if (timeout == nullptr || commit.events.empty()) return false;
    const auto* invite = commit.events.front().as<InviteEnded>();
    const auto* handoff = commit.events.front().as<HandoffEnded>();
    return (timeout->timer == TimerKind::invite && invite != nullptr &&
            is_followed(real.player(invite->from).party)) ||
           (handoff != nullptr && is_followed(real.player(handoff->player).party));
  }

  static void hide_token(const State& real, Request& request) {
    auto* accept = std::get_if<AcceptMatch>(&request.command);
    if (accept == nullptr) return;
    const Ticket* ticket = real.player(request.actor).ticket;
    accept->token = ticket != nullptr && ticket->token == accept->token ? sandbox_token : "wrong";
  }

  /// Without the entries of a match that are other people's, unless it has teams.
  Commit narrowed(Commit commit) const {
    if (auto* match = std::get_if<Match>(&commit.request.command);
        match != nullptr && !commit.refusal && match->teams.empty()) {
      std::erase_if(commit.events, [&](const Event& event) { return !names_subject(event); });
      std::erase_if(match->entries, [&](EntryId entry) { return !names(commit.events, entry); });
    }
    return commit;
  }

  void bring_about(const Givens& real_records) {
    const State& before = *sandbox_.state();
    Givens needed;
    for (const auto* record : in_order(real_records))
      add_given(needed, aliases_.of(record->second));
    const std::shared_ptr<State> after = state_of(needed, before.rules, before.time);
    needed = givens_of(*after);
    const Givens held = givens_of(before);

    Drop drop;
    for (const auto* record : in_order(held)) {
      if (!needed.contains(record->first)) drop.keys.push_back(record->first);
    }
    if (!drop.keys.empty()) write(drop_json(drop));
    for (const auto* record : in_order(needed)) {
      const json::object line = given_json(record->second);
      const auto old = held.find(record->first);
      if (old == held.end() || given_json(old->second) != line) write(line);
    }
    sandbox_.replace_state(after);
  }

  void write(const json::object& line) {
    if (case_.lines.size() == limits::case_lines) {
      throw InputError(fmt::format("the case would have more than {} lines; give a shorter window",
                                   limits::case_lines));
    }
    case_.lines.push_back(json_line(line));
  }

  PastStates& states_;
  const Filter& subject_;
  Aliases aliases_;
  Incident incident_;
  std::vector<std::pair<PartyId, Position>> absences_;
  /// Those that are followed now.
  std::vector<PartyId> parties_;
  Sandbox sandbox_{nullptr, {}};
  ExtractedCase case_;
};

}  // namespace

ExtractedCase extract_case(Log& log, const Filter& filter, Naming naming,
                           const Progress& progress) {
  if (filter.player.has_value() == filter.party.has_value())
    throw InputError("a case is about one player or one party");
  CommitCache commits{log, index_for(log, filter)};
  Incident incident = find_incident(commits, filter);
  if (incident.first == Position{}) return {};
  const CommitRange range{incident.first - 1, incident.last};
  PastStates states{commits};
  CaseWriter writer{states, filter, naming, std::move(incident)};
  for (std::optional passed{range.after}; (passed = writer.go_on(*passed));) {
    if (progress) progress(*passed, range.last);
  }
  return std::move(writer).finish();
}

}  // namespace partylog
