#include "replay/why/context.hpp"

namespace partylog {

EventTest removal_of(const PlayerId& player) {
  return among<is_any<Left, Kicked>>(
      [&player](const Event& event) { return removes(event, player); });
}

Narrator Question::narrator(Time today, Position position) const {
  return recipient == Recipient::staff ? cache.names().narrator(zone, today, position)
                                       : cache.names().narrator_for(player, zone, today, position);
}

PastStates::Excerpt ExplanationContext::excerpt_for(const Question& question,
                                                    const Commit& commit) {
  PastStates& states = question.cache.states();
  Subjects subjects{.players = {question.player}};
  if (commit.refusal) return states.before(commit, subjects);
  // One without events stands for a moment at which the player is waiting.
  if (commit.events.empty()) subjects.followed = subjects.players;
  for_each_of<PlayerId>(commit.events, [&](const PlayerId& id) { subjects.present.push_back(id); });
  for_each_of<PartyId>(commit.events, [&](PartyId id) { subjects.parties.push_back(id); });
  if (const auto* timeout = std::get_if<Timeout>(&commit.request.command);
      timeout != nullptr && timeout->timer == TimerKind::invite)
    subjects.others.emplace_back(InviteId{timeout->id.value_or(0)});
  return states.after(commit.position - 1, subjects);
}

PastEvent ExplanationContext::last_in(const Mention& mention, const EventTest& test,
                                      Time since) const {
  const Commit* found = cache.of(mention).last_of_kind(
      test.kind, commit.position,
      [&](const Commit& earlier) { return std::ranges::any_of(earlier.events, test.holds); },
      since);
  if (found == nullptr) return {};
  const auto event = std::ranges::find_if(found->events.rbegin(), found->events.rend(), test.holds);
  return {found, &*event};
}

PastEvent ExplanationContext::last_of(const PlayerId& whose, const EventTest& test) const {
  return last_in(whose, test);
}

PastEvent ExplanationContext::last_of(PartyId whose, const EventTest& test) const {
  return last_in(whose, {test.kind, [&](const Event& event) {
                           return event.party == whose && test.holds(event);
                         }});
}

PastEvent ExplanationContext::last_around(const PlayerId& whose, const EventTest& test) const {
  const PastEvent own = last_of(whose, test);
  const Party* party = state.player(whose).party;
  const PastEvent shared = party != nullptr ? last_of(party->id, test) : PastEvent{};
  return shared && (!own || shared.commit->position > own.commit->position) ? shared : own;
}

PastEvent ExplanationContext::drop_of(const PlayerId& absent) const {
  return last_in(absent, of_player<WentOffline>(absent), state.player(absent).absence->since);
}

PastEvent ExplanationContext::creation_of_code(const std::string& hash) const {
  return last_in(CodeHash{hash}, any_event<CodeCreated>());
}

PastEvent ExplanationContext::code_lost_in_import() const {
  const PastEvent lost = last_in(CodeHash{}, any_event<CodeEnded>());
  return lost && commit.at - lost.commit->at < rules.code_ttl ? lost : PastEvent{};
}

const Commit* ExplanationContext::restart_since(Time since) const {
  constexpr auto is_restart = has_event<is_any<Resumed>>;
  return cache.of(HostChange{}).last_of_kind(is_restart, commit.position, is_restart, since);
}

const Commit* ExplanationContext::restart_since(const Commit& start) const {
  const Commit* restart = restart_since(start.at);
  return restart != nullptr && restart->position >= start.position ? restart : nullptr;
}

const Commit* ExplanationContext::first_use_of_request_id() const {
  const Request& request = commit.request;
  const auto can_be_retried = [](const Commit& earlier) { return earlier.retry_until.has_value(); };
  return cache.of(request.actor, Commits::all)
      .last_of_kind(can_be_retried, commit.position, [&](const Commit& earlier) {
        return earlier.retry_until > commit.at && earlier.request.actor == request.actor &&
               earlier.request.request_id == request.request_id;
      });
}

std::string ExplanationContext::cite(const PastEvent& past) const {
  return past ? fmt::format("; {} {}", say.clause(*past.event), say.when(*past.commit)) : "";
}

std::string ExplanationContext::cite_suspension(const PlayerId& who) const {
  const PastEvent last = last_of(who, naming_player<Suspended, Unsuspended>(who));
  if (!last || is_any<Unsuspended>(*last.event)) return cite(last);
  return fmt::format("; {}, {}", say.clause(*last.event), say.by_operator(*last.commit));
}

std::string ExplanationContext::cite_going_offline(const PlayerId& who) const {
  const PastEvent last = last_of(who, naming_player<Connected, Disconnected>(who));
  if (!last) return "; the log shows no connection of theirs before then";
  if (is_any<Disconnected>(*last.event)) return cite(last);
  const Commit* restart = restart_since(*last.commit);
  return restart != nullptr ? fmt::format("; the host restarted {} and they had not reconnected",
                                          say.when(*restart))
                            : "";
}

}  // namespace partylog
