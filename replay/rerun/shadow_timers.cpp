#include "replay/rerun/shadow_timers.hpp"

#include "replay/narration/wording.hpp"
#include "replay/rerun/recorded_oracle.hpp"

namespace partylog {
namespace {

Timer subject_of(TimerKind kind, Counter auto id) { return {.kind = kind, .id = number(id)}; }

Timer grace_of(const PlayerId& player) { return {.kind = TimerKind::grace, .player = player}; }

Timer lead_of(const PlayerId& player) { return {.kind = TimerKind::lead, .player = player}; }

/// The member who loses their seat in `events` for being offline; null if none does.
const PlayerId* evicted_by(const std::vector<Event>& events) {
  for (const Event& event : events) {
    const auto* left = event.as<Left>();
    if (left != nullptr &&
        (left->cause == Departure::expired || left->cause == Departure::disconnected)) {
      return &left->player;
    }
  }
  return nullptr;
}

/// The deadlines that events set, by their timers. Each event with a `Deadline` needs an `add`.
struct Deadlines {
  std::map<Timer, Deadline> by_timer{};
  /// The party of the current event.
  std::optional<PartyId> party{};

  void add(const Invited& invited) {
    by_timer[subject_of(TimerKind::invite, invited.invite)] = invited.expires_at;
  }
  void add(const InviteRenewed& renewed) {
    by_timer[subject_of(TimerKind::invite, renewed.invite)] = renewed.expires_at;
  }
  void add(const CodeCreated& code) {
    by_timer[subject_of(TimerKind::code, code.code_id)] = code.expires_at;
  }
  void add(const Queued& queued) {
    by_timer[subject_of(TimerKind::entry, queued.entry)] = queued.expires_at;
  }
  void add(const WentOffline& went) {
    by_timer[grace_of(went.player)] = went.gone_at;
    by_timer[lead_of(went.player)] = went.hand_over_at;
    // If all the party is offline by then, this member was the last to go.
    if (party) by_timer[subject_of(TimerKind::abandonment, *party)] = went.abandon_at;
  }
  void add(const Matched& matched) {
    for (const Handoff& handoff : matched.handoffs)
      by_timer[subject_of(TimerKind::handoff, handoff.ticket)] = matched.expires_at;
  }
  void add(const JoinRequested& asked) {
    by_timer[{.kind = TimerKind::request,
              .id = number(party.value_or(PartyId{})),
              .player = asked.player}] = asked.expires_at;
  }
  void add(const ReadyCheckStarted& started) {
    by_timer[subject_of(TimerKind::ready_check, party.value_or(PartyId{}))] = started.ends_at;
  }
  // These apply to many players. `set_deadlines` handles a restart, and a change of rules is input.
  static void add(const Resumed& /*resumed*/) {}
  static void add(const GraceReset& /*reset*/) {}
};

std::map<Timer, Deadline> deadlines_in(const std::vector<Event>& events) {
  Deadlines deadlines;
  for (const Event& event : events) {
    deadlines.party = event.party;
    std::visit(
        [&]<class Kind>(const Kind& change) {
          if constexpr (has_field_of<Deadline, Kind>(Fields<Kind>{})) deadlines.add(change);
        },
        event.change);
  }
  return std::move(deadlines.by_timer);
}

std::string name_for(TimerKind kind, std::string_view how) {
  return kind == TimerKind::abandonment ? fmt::format("abandoned party closes {}", how)
                                        : fmt::format("{} ends {}", kind, how);
}

}  // namespace

void ShadowTimers::observe(const State& state, const Rules& rules, const Commit& commit,
                           const Outcome& anew) {
  // Nothing fires while the host is down.
  if (!std::holds_alternative<Resume>(commit.request.command)) fire_sooner(state, rules, commit);
  settle_return(commit);
  note_later(commit, anew);
  set_deadlines(state, rules, commit, anew);
}

void ShadowTimers::fire_sooner(const State& state, const Rules& rules, const Commit& next) {
  while (!watched_.empty() && watched_.begin()->due <= next.at) {
    const Timer timer = std::move(watched_.extract(watched_.begin()).value());
    const Request request{.command = timer.command()};
    const auto shadowed = would_be_.find(Timer::of(timer.command(), {}));
    if (shadowed == would_be_.end()) continue;
    const bool is_alive = state.has_subject(timer.command());
    if (is_alive && shadowed->second != timer.due) continue;
    would_be_.erase(shadowed);
    if (!is_alive) continue;

    const Commit none;
    RecordedOracle oracle{none};
    Divergence divergence{next.position,
                          timer.due,
                          request,
                          {},
                          {decide(state, rules, request, timer.due, oracle).events}};
    if (evicted_by(divergence.anew.events) != nullptr) {
      hold(timer.player, {std::move(divergence), timer.due, true});
    } else if (timer.kind != TimerKind::grace || divergence.anew.events.size() > 1) {
      tally_.add(name_for(timer.kind, "sooner"), std::move(divergence));
    }
  }
}

void ShadowTimers::note_later(const Commit& commit, const Outcome& anew) {
  const auto divergence = [&](Outcome instead) {
    return Divergence{
        commit.position, commit.at, commit.request, {commit.events}, std::move(instead)};
  };
  const PlayerId* evicted = evicted_by(commit.events);
  if (const auto* timeout = std::get_if<Timeout>(&commit.request.command)) {
    const auto shadowed = would_be_.extract(Timer::of(*timeout, {}));
    if (shadowed && evicted != nullptr) {
      hold(*evicted, {divergence({}), shadowed.mapped(), false});
    } else if (shadowed && (timeout->timer != TimerKind::grace || commit.events.size() > 1)) {
      tally_.add(name_for(timeout->timer, "later"), divergence({}));
    } else if (evicted != nullptr) {
      if (auto sooner = evictions_.extract(*evicted))
        tally_.add("eviction sooner", std::move(sooner.mapped().divergence));
    }
  } else if (const PlayerId* would_be_evicted = evicted_by(anew.events);
             would_be_evicted != nullptr && evicted == nullptr) {
    hold(*would_be_evicted, {divergence(anew), commit.at, true});
  } else if (evicted != nullptr && would_be_evicted == nullptr) {
    hold(*evicted, {divergence(anew), deadlines_in(anew.events)[grace_of(*evicted)], false});
  }
}

void ShadowTimers::settle_return(const Commit& commit) {
  if (commit.refusal || !std::holds_alternative<Connect>(commit.request.command)) return;
  auto held = evictions_.extract(commit.request.actor);
  if (!held) return;
  auto& [divergence, would_be, sooner] = held.mapped();
  const bool in_time = !would_be || commit.at < *would_be;
  const char* if_later = in_time ? "eviction avoided" : "eviction later";
  tally_.add(sooner ? "eviction added" : if_later, std::move(divergence));
}

void ShadowTimers::set_deadlines(const State& state, const Rules& rules, const Commit& commit,
                                 const Outcome& anew) {
  const std::map<Timer, Deadline> instead = deadlines_in(anew.events);
  for (const auto& [subject, recorded] : deadlines_in(commit.events)) {
    const auto found = instead.find(subject);
    shadow(subject, recorded, found != instead.end() ? found->second : recorded);
  }
  const auto* resumed = commit.events.empty() ? nullptr : commit.events.front().as<Resumed>();
  if (resumed == nullptr || !resumed->offline) return;
  const Deadline gone_at = after(commit.at, std::max(rules.offline_grace, rules.reconnect_grace));
  state.players.for_each([&](const Player& player) {
    if (!player.absence && player.sessions.empty()) return;
    shadow(grace_of(player.id), resumed->gone_at, gone_at);
    shadow(lead_of(player.id), resumed->hand_over_at,
           after(commit.at, std::max(rules.leader_timeout, rules.reconnect_grace)));
  });
  state.parties.for_each([&](const Party& party) {
    shadow(subject_of(TimerKind::abandonment, party.id), resumed->abandon_at,
           after(commit.at, rules.abandon_after));
  });
}

void ShadowTimers::shadow(const Subject& subject, Deadline recorded, Deadline would_be) {
  would_be_.erase(subject);
  if (recorded == would_be) return;
  would_be_.emplace(subject, would_be);
  watched_.insert(Timer::of(
      subject.command(), std::min(recorded.value_or(Time::max()), would_be.value_or(Time::max()))));
}

void ShadowTimers::hold(const PlayerId& player, Eviction eviction) {
  evictions_.insert({player, std::move(eviction)});
}

void ShadowTimers::finish() {
  for (auto& [player, eviction] : std::exchange(evictions_, {})) {
    tally_.add(eviction.sooner ? "eviction sooner" : "eviction later",
               std::move(eviction.divergence));
  }
}

}  // namespace partylog
