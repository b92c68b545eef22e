// Finds the restarts and the changes of rules that bear on an outcome.

#include <partylog/engine/configuration.hpp>

#include "replay/rerun/comparison.hpp"
#include "replay/rerun/recorded_oracle.hpp"
#include "replay/why/context.hpp"

namespace partylog {
namespace {

/// A change that is older than this has become the rule, and is no longer named.
constexpr std::chrono::hours recent{24};

struct RuleChange {
  const Commit* commit;
  RuleDifference difference;
};
using RuleChangeList = std::vector<RuleChange>;

/// The last change of each rule in the day up to and including `last`.
RuleChangeList recent_changes(const ExplanationContext& context, const Commit& last) {
  RuleChangeList changes;
  const auto note = [&](const Commit& commit) {
    if (commit.position > last.position) return false;
    for (const RuleDifference& difference : context.cache.rules_changed_by(commit)) {
      const auto is_same_rule = [&](const RuleChange& later) {
        return later.difference.rule == difference.rule;
      };
      if (std::ranges::none_of(changes, is_same_rule)) changes.push_back({&commit, difference});
    }
    return false;
  };
  context.cache.of(HostChange{})
      .last_of_kind(has_event<is_any<RulesChanged>>, context.commit.position, note,
                    last.at - recent);
  return changes;
}

/// Whether the command would have had another outcome without `changes`.
bool change_outcome(const ExplanationContext& context, const RuleChangeList& changes) {
  RuleChanges undone;
  for (const auto& [commit, difference] : changes) undone[difference.rule] = difference.before;
  const Commit& commit = context.commit;
  // The rate limit's answer is a recorded fact, so deciding again cannot show this one.
  if (commit.refusal && commit.refusal->reason == Reason::rate_limited)
    return undone.contains("client_rate");
  // Under other rules it may concern members whom it does not name.
  const PastStates::Excerpt state =
      context.cache.states().before(commit, {.under_any_rules = true});
  const auto outcome_under = [&](const Rules& rules) {
    RecordedOracle oracle{commit};
    Decision decision = decide(*state, rules, commit.request, commit.at, oracle);
    return outcome_summary({std::move(decision.events), decision.refusal});
  };
  try {
    return outcome_under(with_changes(context.rules, undone)) != outcome_under(context.rules);
  } catch (const InputError&) {
    return false;  // Those rules do not go together.
  }
}

RuleChangeList decisive_changes(const ExplanationContext& context) {
  const RuleChangeList all = recent_changes(context, context.commit);
  RuleChangeList alone;
  std::ranges::copy_if(all, std::back_inserter(alone),
                       [&](const RuleChange& change) { return change_outcome(context, {change}); });
  return alone.empty() && all.size() > 1 && change_outcome(context, all) ? all : alone;
}

bool sets_length_of(TimerKind timer, std::string_view rule) {
  switch (timer) {
    case TimerKind::invite:
    case TimerKind::request: return rule == "invite_ttl";
    case TimerKind::code: return rule == "code_ttl";
    case TimerKind::entry: return rule == "ticket_ttl" || rule.ends_with(".accept_within");
    case TimerKind::handoff: return rule == "handoff_ttl" || rule.ends_with(".match_ttl");
    case TimerKind::grace: return rule == "offline_grace" || rule == "reconnect_grace";
    case TimerKind::heartbeat: return rule == "heartbeat_timeout";
    case TimerKind::abandonment: return rule == "abandon_after";
    case TimerKind::lead: return rule == "leader_timeout" || rule == "reconnect_grace";
    case TimerKind::suspension:
    case TimerKind::ready_check: break;
  }
  return false;
}

bool sets_deadline(const Event& event) {
  bool has_one = false;
  for_each_of<Deadline>(event, [&](Deadline deadline) { has_one = has_one || deadline; });
  return has_one;
}

/// The commit that set the timer's deadline; null if it has been pruned.
const Commit* start_of(const ExplanationContext& context, const Timeout& timeout, Time due) {
  const bool is_of_absence = timeout.timer == TimerKind::grace ||
                             timeout.timer == TimerKind::abandonment ||
                             timeout.timer == TimerKind::lead;
  const PlayerId who = timeout.player.value_or(context.player);
  if (const Player& subject = context.state.player(who); is_of_absence && subject.absence) {
    const auto resets_it = [&](const Commit& host) { return names(host.events, Deadline{due}); };
    const Commit* reset = context.cache.of(HostChange{})
                              .last_of_kind(has_event<sets_deadline>, context.commit.position,
                                            resets_it, subject.absence->since);
    const PastEvent drop = context.drop_of(who);
    if (reset != nullptr && (!drop || drop.commit->position <= reset->position)) return reset;
  }
  // Each search looks only where it is sure to find, since one that fails reads far back.
  const EventTest sets_it = among<sets_deadline>([&](const Event& event) {
    return is_any<WentOffline, GraceChanged>(event) == is_of_absence && names(event, Deadline{due});
  });
  if (timeout.timer == TimerKind::abandonment || timeout.timer == TimerKind::ready_check)
    return context.last_of(PartyId{timeout.id.value_or(0)}, sets_it).commit;
  return context.last_of(who, sets_it).commit;
}

std::string with_changes_of_rules(const ExplanationContext& context, std::string text,
                                  const RuleChangeList& changes) {
  for (const auto& [commit, difference] : changes) {
    text += fmt::format(". The rules had changed: {} went from {} to {} {}", difference.rule,
                        difference.before, difference.after, context.say.when(*commit));
  }
  return text;
}

/// A match's timer fires for one of its entries or tickets, which need not be the player's own.
Timeout own_timer(const ExplanationContext& context, Timeout timeout) {
  if (const Ticket* ticket = context.state.player(context.player).ticket) {
    if (timeout.timer == TimerKind::entry) timeout.id = number(ticket->entry);
    if (timeout.timer == TimerKind::handoff) timeout.id = number(ticket->id);
  }
  return timeout;
}

std::string with_causes_of_timer(const ExplanationContext& context, std::string text,
                                 const Timeout& timeout) {
  // A heartbeat's deadline is not logged.
  const Deadline due = context.state.deadline(timeout);
  const Commit* start = due ? start_of(context, timeout, *due) : &context.commit;
  if (start == nullptr)
    return with_restart(context, std::move(text),
                        context.restart_since(context.commit.at - recent));
  RuleChangeList changes = recent_changes(context, *start);
  std::erase_if(changes, [&](const RuleChange& change) {
    const auto& [rule, before, now] = change.difference;
    // A queue that came or went has `none` on one side.
    if (!sets_length_of(timeout.timer, rule) || before == "none" || now == "none") return true;
    if (!due) return false;
    // A restart gives the longer of two rules, so one that is now the shorter may have been
    // decisive.
    const Duration length = *due - start->at;
    return parse_duration(now) != length &&
           !(has_event<is_any<Resumed>>(*start) && parse_duration(before) > length);
  });
  const Duration silence = std::min<Duration>(context.rules.heartbeat_timeout, recent);
  const Commit* restart =
      due ? context.restart_since(*start) : context.restart_since(start->at - silence);
  return with_changes_of_rules(context, with_restart(context, std::move(text), restart), changes);
}

}  // namespace

std::string with_host_causes(const ExplanationContext& context, std::string text) {
  if (const auto* timeout = context.command<Timeout>())
    text = with_causes_of_timer(context, std::move(text), own_timer(context, *timeout));
  return with_changes_of_rules(context, std::move(text), decisive_changes(context));
}

std::string with_restart(const ExplanationContext& context, std::string text,
                         const Commit* restart) {
  if (restart == nullptr || text.find(context.say.when(*restart)) != std::string::npos) return text;
  const Duration silence = context.cache.silence_before(*restart);
  return fmt::format("{}. The host had been down: it restarted {}{}", text,
                     context.say.when(*restart),
                     silence >= std::chrono::seconds{1}
                         ? fmt::format(", {} after its last commit", roughly(silence))
                         : "");
}

}  // namespace partylog
