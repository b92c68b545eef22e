#include <partylog/replay/redecide.hpp>

#include "engine/config/rule_text.hpp"
#include "log/codec/packing.hpp"
#include "projections/finding.hpp"
#include "projections/state/target.hpp"
#include "replay/history/conditions.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/narration/wording.hpp"
#include "replay/past/rebuilding.hpp"
#include "replay/rerun/carry_over.hpp"
#include "replay/rerun/comparison.hpp"
#include "replay/rerun/reach.hpp"
#include "replay/rerun/recorded_oracle.hpp"
#include "replay/rerun/rematching.hpp"
#include "replay/rerun/sandbox.hpp"

namespace partylog {
namespace {

std::string stored_form(const Outcome& outcome) {
  Packer packer;
  packer.add(outcome.events);
  if (outcome.refusal) packer.add(*outcome.refusal);
  std::string bytes;
  packer.finish(bytes);
  return bytes;
}

/// Whether a check has nothing to decide the commit on.
bool is_input(const Command& command) {
  // An erasure drops what its `Redact` and `Forget` were decided on.
  return is_command<CountRefusals, NoteWait, Redact, Forget>(command);
}

/// Whether the outcome depends on what the log does not fully record: heartbeats, and the commands
/// that a rate limit let through. For example, the log cannot show whether a player who takes a
/// seat would have kept it under a shorter timeout.
bool depends_on_soft_state(const Commit& commit, const Rules& recorded, const Rules& rules) {
  const auto* timeout = std::get_if<Timeout>(&commit.request.command);
  const bool missed_heartbeat = timeout != nullptr && timeout->timer == TimerKind::heartbeat;
  return (missed_heartbeat && rules.heartbeat_timeout != recorded.heartbeat_timeout &&
          rules.heartbeat_timeout != never) ||
         (rules.heartbeat_timeout < recorded.heartbeat_timeout &&
          std::ranges::any_of(commit.events, arrival_by)) ||
         (commit.request.client && rules.client_rate != recorded.client_rate);
}

/// Whether the recorded veto answers another question than the one that would be asked.
bool asks_other_vetoes(const Commit& commit, const Rules& recorded, const Rules& rules) {
  const Command& command = commit.request.command;
  const bool is_uninvited = is_command<Join, Enter, AskToJoin>(command);
  // No veto of one pair says nothing of the others, and a veto of any may not be the leader's.
  return is_uninvited && rules.check_on_entry != recorded.check_on_entry &&
         commit.facts.veto == recorded.check_on_entry;
}

bool changes_queues(const RedecideQuestion& question) {
  return std::ranges::any_of(
      question.changes, [](const auto& change) { return !queue_of_rule(change.first).empty(); });
}

bool has_subject(const RedecideQuestion& question) { return question.player || question.party; }

/// Folds the recorded commits, and decides each again: on the recorded state, or in a fork.
class Redecider {
 public:
  Redecider(Log& log, const RedecideQuestion& question) : log_(log), question_(question) {
    if (question.player || question.party || question.since || question.until)
      comparison_.differences.emplace();
    if (changes_queues(question)) rematching_.emplace(question);
  }

  void run(const Progress& progress) {
    Bound end = bound();
    if (is_fork()) end.position = std::min(end.position, find_spare_ids());
    recorded_ = question_.from > Time::min()
                    ? folded_to(log_, {end.position, *question_.from - Duration{1}})
                    : beginning_of(log_);
    const ProgressReporter reporter{log_, progress};
    fold(recorded_, log_, end, [&](const Commit& commit) {
      reporter.reached(commit.position);
      // The first commit brings the rules, and is no decision.
      if (recorded().position == Position{}) return;
      is_fork() ? rerun(commit) : check(commit);
      if (rematching_) rematching_->before(commit, recorded());
    });
    end_at(end);
    if (rematching_) conclude_rematching();
  }

  /// As `run`, for a fork with a subject. It runs only what can reach them. Throws as `reach_of`
  /// does.
  void run_within_reach() {
    CommitCache commits{log_};
    Slices slices{commits};
    const Position last = position_at(log_, Time::max());
    Bound end = bound();
    end.position = std::min(end.position, last);
    const Position stop = std::min(end.position, position_at(log_, end.time));
    const Position start =
        std::max({question_.from > Time::min() ? position_at(log_, *question_.from - Duration{1})
                                               : Position{},
                  commits.base(), Position{1}});
    if (start > stop) throw NeedsWholeState{};
    const Reach reach = reach_of(question_, {start, stop}, commits, slices);
    comparison_.reach = std::ssize(reach.subjects.followed);
    recorded_.state = excerpt(slices, start, reach.subjects);
    const std::shared_ptr<State> forked = excerpt(slices, start, reach.subjects);
    slices.go_to(last);
    spare_ = slices.last_ids();

    split_off(forked);
    for (const Position position : reach.commits) {
      const std::shared_ptr<const Commit> commit = commits.at(position);
      rerun(*commit);
      evolve_past_gap(*recorded_.state, *commit);
    }
    recorded_.state->position = stop;
    if (stop > start) recorded_.state->time = commits.stamp_at(stop).at;
    end_at(end);
  }

  /// It also works after damage has ended `run`.
  Comparison conclude() && {
    comparison_.recorded = View{recorded_.state};
    if (is_fork()) comparison_.forked = View{sandbox_ ? sandbox_->state() : recorded_.state};
    return std::move(comparison_);
  }

 private:
  bool is_fork() const { return !question_.changes.empty(); }
  const State& recorded() const { return *recorded_.state; }
  const State& forked() const { return *sandbox_->state(); }

  Bound bound() const {
    Bound end = bound_of(question_.end);
    end.time = std::min(end.time, question_.until.value_or(end.time));
    return end;
  }

  void end_at(const Bound& end) {
    if (!question_.until) check_covers(log_, recorded(), question_.end);
    if (!is_fork() || recorded().position == Position{}) return;
    const Time last = recorded().position == end.position ? recorded().time : end.time;
    // As a timer, it leaves those of its own moment, which the log may not have fired yet either.
    fire_before(
        {.position = recorded().position + 1, .at = last, .request = {.command = Timeout{}}});
  }

  void conclude_rematching() {
    auto [queues, divergences] = std::move(*rematching_).conclude(recorded());
    comparison_.queues = std::move(queues);
    for (Divergence& divergence : divergences) add(std::move(divergence));
    if (comparison_.differences) {
      std::multimap<Time, Divergence> by_time;
      for (Divergence& each : std::exchange(*comparison_.differences, {}))
        by_time.emplace(each.at, std::move(each));
      for (auto& each : by_time) comparison_.differences->push_back(std::move(each.second));
    }
  }

  /// Returns how far the log may be read without meeting one of them.
  Position find_spare_ids() {
    Projection last = nearest_to(log_);
    Position known{INT64_MAX};
    try {
      fold(last, log_);
      known = last.head.position;
    } catch (const DamageError&) {
      known = last.head.position + 1;  // So that `run` meets the damage, if it gets so far.
    }
    spare_ = last.state->last;
    return known;
  }

  void check(const Commit& commit) {
    if (is_input(commit.request.command) || !is_in_scope(recorded(), commit)) return;
    RecordedOracle oracle{commit};
    Decision decision = decide(recorded(), recorded().rules, commit.request, commit.at, oracle);
    count(commit, oracle.has_guessed() ? comparison_.undecidable : comparison_.decided);
    comparison_.guessed += oracle.has_guessed() ? 1 : 0;
    Outcome was{commit.events, commit.refusal};
    Outcome anew{std::move(decision.events), decision.refusal};
    if (!oracle.has_guessed() && stored_form(was) != stored_form(anew))
      add({commit.position, commit.at, commit.request, std::move(was), std::move(anew)});
  }

  void rerun(const Commit& commit) {
    if (is_bookkeeping(commit.request.command)) return;
    fire_before(commit);
    Divergence divergence{
        commit.position, commit.at, commit.request, {commit.events, commit.refusal}};
    const bool concerns_scope = is_in_scope(recorded(), commit) || is_in_scope(forked(), commit);
    std::optional<Request> request = carry_over(commit, recorded(), forked());
    if (!request) {
      if (!concerns_scope) return;
      count(commit, comparison_.meaningless);
      divergence.has_lost_meaning = true;
      add(std::move(divergence));
      return;
    }

    Commit again = commit;
    again.request = *std::move(request);
    hold_rules(again.request, question_.changes);
    const std::optional<PartyId> target = Target{forked(), again.request}.party_id();
    const bool is_soft = depends_on_soft_state(commit, recorded().rules, forked().rules);
    if (asks_other_vetoes(commit, recorded().rules, forked().rules)) again.facts.veto.reset();
    const bool searches_again = search_again(again);
    const std::int64_t guesses = sandbox_->guesses();
    again = sandbox_->run(again);
    if (again.refusal) again.party = target;
    if (rematching_) rematching_->note_fork(commit, again, forked());
    if (!concerns_scope && !is_in_scope(forked(), again)) return;

    const bool is_guess = sandbox_->guesses() > guesses || (searches_again && !again.refusal);
    count(commit, is_guess || is_soft ? comparison_.undecidable : comparison_.decided);
    comparison_.guessed += is_guess ? 1 : 0;
    divergence.anew = {std::move(again.events), again.refusal};
    add_if_it_matters(std::move(divergence));
  }

  /// A `quick_join` keeps the party that it found, for the sake of the blocks that the log lacks,
  /// unless the fork has another to offer. Returns whether it has.
  bool search_again(Commit& commit) const {
    const auto* join = std::get_if<QuickJoin>(&commit.request.command);
    if (join == nullptr) return false;
    const auto best_in = [&](const State& state) {
      return party_to_join(state, commit.request.actor, join->tags, {});
    };
    const std::optional<PartyId> best = best_in(forked());
    if (!commit.refusal && best == best_in(recorded())) return false;
    commit.facts.found = best;
    return true;
  }

  void split_off(std::shared_ptr<State> copy) {
    const RuleChanges changes = changes_for(recorded().rules, question_.changes);
    rules_for_rerun(recorded().rules, changes);
    sandbox_.emplace(std::move(copy), spare_);
    sandbox_->run({.at = forked().time, .request = {.command = SetRules{changes}}});
  }

  /// Brings the fork up to `next`.
  void fire_before(const Commit& next) {
    if (!sandbox_) split_off(folded_to(log_, {recorded().position}).state);
    while (std::optional<Commit> fired = sandbox_->fire_before(next)) {
      if (!is_in_scope(recorded(), *fired) && !is_in_scope(forked(), *fired)) continue;
      if (outcome_summary({fired->events}) == outcome_summary({})) continue;
      // With a subject, the commits that are out of their reach may have been passed over.
      const Position position =
          has_subject(question_)
              ? std::min(next.position, position_at(log_, fired->at - Duration{1}) + 1)
              : next.position;
      add({position, fired->at, fired->request, {}, {fired->events}});
    }
  }

  bool is_in_scope(const State& state, const Commit& commit) const {
    if (commit.at < question_.since.value_or(commit.at)) return false;
    if (question_.party && !names(commit, *question_.party) &&
        !(commit.refusal && Target{state, commit.request}.party_id() == question_.party))
      return false;
    if (!question_.player || names(commit, *question_.player)) return true;
    const Party* party = state.player(*question_.player).party;
    return party != nullptr && std::ranges::count(commit.events, party->id, &Event::party) > 0;
  }

  void count(const Commit& commit, std::int64_t& among) {
    ++among;
    comparison_.requests += std::holds_alternative<Timeout>(commit.request.command) ? 0 : 1;
  }

  void add_if_it_matters(Divergence divergence) {
    if (outcome_summary(divergence.recorded) != outcome_summary(divergence.anew))
      add(std::move(divergence));
  }

  void add(Divergence divergence) {
    std::vector<DivergenceKind>& kinds = comparison_.kinds;
    const std::string name = kind_of(divergence);
    auto kind = std::ranges::find(kinds, name, &DivergenceKind::name);
    if (kind == kinds.end()) kind = kinds.insert(kind, {name, 0, divergence});
    ++kind->count;
    if (comparison_.differences) comparison_.differences->push_back(std::move(divergence));
  }

  Log& log_;
  const RedecideQuestion& question_;
  Projection recorded_;
  /// What only the fork makes gets its id after these.
  LastIds spare_;
  std::optional<Sandbox> sandbox_;
  std::optional<Rematching> rematching_;
  Comparison comparison_{View{recorded_.state}};
};

}  // namespace

Comparison redecide(Log& log, const RedecideQuestion& question, const TimeZone& zone,
                    const Progress& progress) {
  const Filter scope = validated({question.player, question.party, question.since, question.until});
  if (question.until && (question.end.position || question.end.at))
    throw InputError("give the end of the window or a moment to stop at, not both");
  const Time end = question.until.value_or(question.end.at.value_or(Time::max()));
  if (question.from > end || question.since > end)
    throw InputError("the replay would begin after the end of its window");
  log.catch_up();
  std::optional<Redecider> redecider{std::in_place, log, question};
  std::optional<DamageError> damage;
  if (question.changes.empty() || !has_subject(question) || changes_queues(question) ||
      !try_slices([&] { redecider->run_within_reach(); }))
    damage = damage_in([&] { redecider.emplace(log, question).run(progress); });
  Comparison comparison = std::move(*redecider).conclude();
  put_into_words(comparison, log, question, zone);
  if (!damage && comparison.differences && comparison.requests == 0 && comparison.kinds.empty() &&
      History{log, scope}.next() == nullptr)
    comparison.notes = notes_on(log, scope, zone, true);
  return whole(std::move(comparison), damage);
}

}  // namespace partylog
