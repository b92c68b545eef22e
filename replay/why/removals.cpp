#include "replay/why/context.hpp"

namespace partylog {
namespace {

/// Explains how `who` went offline and stayed so until their grace ended in the current commit.
std::string lost_connection(const ExplanationContext& context, const PlayerId& who) {
  const std::string end = context.say.when(context.commit);
  const auto& absence = context.state.player(who).absence;
  if (!absence)
    return context.say.format("the connection dropped {}, and offline_grace was 0s", end);

  const PastEvent drop = context.drop_of(who);
  const bool as_first_set = drop && drop.event->as<WentOffline>()->gone_at == absence->gone_at;
  const PastEvent after_match = as_first_set || context.rules.queues.empty()
                                    ? PastEvent{}
                                    : context.last_of(who, naming_player<GraceChanged>(who));
  if (after_match && after_match.commit->at >= absence->since &&
      after_match.event->as<GraceChanged>()->gone_at == absence->gone_at) {
    return context.say.format(
        "they were offline from {}, and the {} of grace after their match ended {} ran out {}",
        context.say.time(absence->since), roughly(context.commit.at - after_match.commit->at),
        context.say.when(*after_match.commit), end);
  }
  const Commit* restart =
      drop ? context.restart_since(*drop.commit) : context.restart_since(absence->since);
  // The commit that recorded the disconnect may have been pruned.
  if (as_first_set || (!drop && restart == nullptr)) {
    return context.say.format(
        "the connection dropped at {} and {} of grace ran out {}", context.say.time(absence->since),
        roughly(absence->gone_at.value_or(context.commit.at) - absence->since), end);
  }
  const std::string drop_text =
      context.say.format("the connection dropped at {}", context.say.time(absence->since));
  if (restart == nullptr || restart->events.front().as<Resumed>()->gone_at != absence->gone_at)
    return context.say.format("{} and the grace, which a change of rules had started, ran out {}",
                              drop_text, end);
  return context.say.format("{}the host restarted {}, and the {} to reconnect ran out {}",
                            drop ? drop_text + ", " : "", context.say.when(*restart),
                            roughly(absence->gone_at.value_or(context.commit.at) - restart->at),
                            end);
}

/// The departure that the commit's other events in `party` follow from; null if there is none.
const Event* first_departure(const ExplanationContext& context, PartyId party) {
  const auto found = std::ranges::find_if(context.commit.events, [&](const Event& event) {
    const auto* left = event.as<Left>();
    const bool follows_closing = left != nullptr && left->cause == Departure::party_closed;
    return event.party == party && removal_by(event) && !follows_closing;
  });
  return found == context.commit.events.end() ? nullptr : &*found;
}

std::string departure(const ExplanationContext& context, const Event& event);

std::string closing(const ExplanationContext& context, PartyId party) {
  const std::string when = context.say.when(context.commit);
  if (context.command<ForceDisband>() != nullptr)
    return fmt::format("party {} was disbanded {}", party, context.say.by_operator(context.commit));
  if (context.command<Disband>() != nullptr) {
    return context.say.format("{}, the leader, disbanded party {} {}", context.commit.request.actor,
                              party, when);
  }
  if (const Event* cause = first_departure(context, party)) {
    return context.say.format("party {} closed with the departure of its leader. {}", party,
                              departure(context, *cause));
  }
  if (const auto* timeout = context.command<Timeout>();
      timeout != nullptr && timeout->timer == TimerKind::abandonment) {
    return context.say.format(
        "party {} closed {}, when all its members had been offline for abandon_after", party, when);
  }
  const auto last_invite = std::ranges::find_if(context.commit.events, [&](const Event& event) {
    return event.party == party && is_any<InviteEnded>(event);
  });
  if (last_invite == context.commit.events.end() || context.say.is_for_player())
    return context.say.format("party {} closed {}", party, when);
  return context.say.format("nobody ever joined party {}, so it closed with its last invite: {} {}",
                            party, context.say.clause(*last_invite), when);
}

std::string merging(const ExplanationContext& context, PartyId party, const PlayerId& who) {
  const auto joined = std::ranges::find_if(context.commit.events, is_any<Joined>);
  const Party* old = context.state.parties.find(party);
  if (joined == context.commit.events.end() || old == nullptr)
    return context.say.format("{} left party {} in a merge", who, party);
  return context.say.format(
      "{} left party {} with all its members, when {}, its leader, merged it into party {} {}", who,
      party, old->leader, joined->party.value_or(PartyId{}), context.say.when(context.commit));
}

// There is one overload for each event whose description says `player_departs`.

std::string departure(const ExplanationContext& context, PartyId party, const Kicked& kicked) {
  return context.say.format("{} was {} from party {} by {}, its leader, {}", kicked.player,
                            kicked.banned ? "banned" : "kicked", party, kicked.by,
                            context.say.when(context.commit));
}

std::string departure(const ExplanationContext& context, PartyId party, const Left& left) {
  const std::string when = context.say.when(context.commit);
  const auto& [who, cause] = left;
  const std::string lost_seat = context.say.format(
      "{} {} party {}", who, who == context.player ? "was not kicked from" : "lost their seat in",
      party);
  switch (cause) {
    case Departure::left:
      return context.say.format("{} left party {} by their own command {}", who, party, when);
    case Departure::merged: return merging(context, party, who);
    case Departure::moved:
      if (context.command<Approve>() != nullptr && !context.say.is_for_player()) {
        return context.say.format(
            "{} left party {} when {} approved their request to join another, {}", who, party,
            context.commit.request.actor, when);
      }
      return context.say.format("{} left party {} by joining another {}", who, party, when);
    case Departure::disconnected:
    case Departure::expired:
      return context.say.format("{}: {}", lost_seat, lost_connection(context, who));
    case Departure::timed_out:
      return fmt::format("{}: their next heartbeat had not come when heartbeat_timeout ran out {}",
                         lost_seat, when);
    case Departure::party_closed:
      if (who == context.commit.request.actor) return closing(context, party);
      return context.say.format("{} was not kicked: {}", who, closing(context, party));
    case Departure::removed:
      if (context.command<Evict>() != nullptr)
        return context.say.format("{} was removed from party {} {}, to be erased", who, party,
                                  when);
      if (context.command<Suspend>() != nullptr)
        return context.say.format("{} was suspended {}", who,
                                  context.say.by_operator(context.commit));
      return context.say.format("{} was removed from party {} {}", who, party,
                                context.say.by_operator(context.commit));
  }
  return {};
}

std::string departure(const ExplanationContext& context, const Event& event) {
  // The members see that another has left, but not why.
  if (context.say.is_for_player() && !removes(event, context.player)) {
    return context.say.format("{} left party {} {}", *removal_by(event)->player,
                              event.party.value_or(PartyId{}), context.say.when(context.commit));
  }
  return std::visit(
      [&]<class Kind>(const Kind& change) -> std::string {
        if constexpr (traits_for<Kind>.roster == RosterEffect::player_departs)
          return departure(context, event.party.value_or(PartyId{}), change);
        return {};
      },
      event.change);
}

std::string dequeue(const ExplanationContext& context, const Event& event,
                    const QueueEnded& ended) {
  const std::string when = context.say.when(context.commit);
  const Entry* entry = context.state.entries.find(ended.entry);
  const PartyId party = event.party.value_or(PartyId{});
  const Event* leaver = first_departure(context, party);
  switch (ended.cause) {
    case QueueEnd::cancelled:
      return context.say.format(
          "{} cancelled entry {} {}{}", context.commit.request.actor, ended.entry, when,
          entry != nullptr && !entry->queue().empty() ? cite_holds(context, *entry) : "");
    case QueueEnd::declined:
    case QueueEnd::unconfirmed: return context.say.clause(event) + " " + when;
    case QueueEnd::failed:
      if (context.command<Redact>() != nullptr)
        return fmt::format("an erasure removed text from what entry {} asked for {}", ended.entry,
                           when);
      if (is_by_matcher(context.commit.request) && entry != nullptr && !entry->queue().empty())
        return fmt::format("the rules of {} no longer allowed entry {} {}", entry->queue(),
                           ended.entry, when);
      if (const auto* failed = context.command<FailQueue>();
          failed != nullptr && !failed->note.empty())
        return fmt::format("entry {} was failed {}", ended.entry,
                           context.say.by_operator(context.commit));
      // An origin may be an operator's as well as a matchmaker's.
      if (!context.commit.request.origin.empty())
        return fmt::format("entry {} was failed by a command of the host {}", ended.entry, when);
      return fmt::format("the matchmaker gave up on entry {} {}", ended.entry, when);
    case QueueEnd::expired:
      if (entry == nullptr) break;
      return fmt::format("entry {} expired without a match {}, {} after it was queued{}",
                         ended.entry, when, roughly(context.commit.at - entry->queued_at),
                         cite_holds(context, *entry));
    case QueueEnd::member_left:
      return context.say.format("the roster changed. {}",
                                leaver != nullptr ? departure(context, *leaver) : when);
    case QueueEnd::party_closed: return closing(context, party);
    case QueueEnd::player_gone:
      if (context.command<Evict>() != nullptr) return "they were erased " + when;
      return lost_connection(context, context.player);
  }
  return {};
}

}  // namespace

std::string explain_suspension(const ExplanationContext& context) {
  const Player& before = context.state.player(context.player);
  std::vector<std::string> lost;
  if (before.party != nullptr) lost.push_back(fmt::format("party {}", before.party->id));
  if (before.is_queued()) lost.emplace_back("the queue");
  if (before.is_playing()) lost.push_back("match " + before.ticket->match);
  return fmt::format("{}, {}{}", context.say.clause(context.commit.events.front()),
                     context.say.by_operator(context.commit),
                     lost.empty() ? "" : ". That took them out of " + listed(lost));
}

std::string explain_removal(const ExplanationContext& context, const Event& event) {
  const auto* ended = event.as<QueueEnded>();
  if (ended == nullptr) return departure(context, event);
  return context.say.format("{} was taken out of the queue: {}", context.player,
                            dequeue(context, event, *ended));
}

}  // namespace partylog
