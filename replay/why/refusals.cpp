#include <partylog/log/limits.hpp>

#include "replay/why/feature_refusals.hpp"

namespace partylog {
namespace {

bool moves_readiness(const Event& event) {
  return clears_readiness(event) || is_any<ReadinessChanged>(event);
}

class RefusalExplainer {
 public:
  explicit RefusalExplainer(const ExplanationContext& context)
      : context_(context), refused_(context.state, context.commit.request) {}

  std::string explain(const Refusal& refusal) const {
    const std::string wait = roughly(refusal.retry_after.value_or(Duration{}));
    if (context_.commit.facts.unanswered.value_or(false)) return unanswered(refusal.reason);
    switch (refusal.reason) {
      case Reason::invalid: return "The command was malformed";
      case Reason::rate_limited: return throttled(wait);
      case Reason::forbidden: return "The game's admission hook or policy service refused it";
      case Reason::request_id_reused: return reused_id();
      case Reason::too_many_request_ids:
        return say_.format(
            "They had used as many request ids as are allowed within {} (request_window)",
            to_string(rules_.request_window));
      case Reason::not_connected:
        return "They had no open session" + context_.cite_going_offline(actor_);
      case Reason::party_not_found: return wrong_party();
      case Reason::not_in_party: return partyless();
      case Reason::not_leader: return not_leader();
      case Reason::stale_version: return stale();
      case Reason::party_busy: return busy();
      case Reason::already_in_party: return seated(refused_.subject());
      case Reason::ticket_already_active: return queued_alone();
      case Reason::self: return "They named themselves";
      case Reason::no_target:
        return say_.format("{} was offline{}", target_, context_.cite_going_offline(target_));
      case Reason::already_invited: return already_invited();
      case Reason::party_full: return full();
      case Reason::already_member: return seated(refused_.subject());
      case Reason::vetoed:
        return say_.format(
            "The game's veto hook, which answers for blocklists and gates, kept {} apart",
            kept_apart());
      case Reason::not_friends:
        return say_.format("{}, and the game did not count {} as friends", for_friends_only(),
                           pair());
      case Reason::attitude:
        return say_.format("The game gave the attitude to {} as {}, and min_attitude was {}",
                           target_, context_.commit.facts.attitude.value_or(Attitude{}),
                           rules_.min_attitude);
      case Reason::too_many_invites:
        return say_.format("They already had {} pending (max_invites)", rules_.max_invites);
      case Reason::no_invite: return no_invite();
      case Reason::not_allowed:
        return context_.command<Suggest>() != nullptr
                   ? "They could invite, so there was nobody to suggest it to"
                   : "The rules had allow_promote off";
      case Reason::no_suggestion: return no_suggestion();
      case Reason::not_member:
        return say_.format("{} was not in the party{}", target_, last_removal(target_));
      case Reason::invalid_code: return bad_code();
      case Reason::code_redemption_cooldown: return cooldown(wait);
      case Reason::party_enqueue_disabled: return "The host had queue_enabled off";
      case Reason::party_exceeds_mode_capacity: return too_large();
      case Reason::not_ready: return not_ready();
      case Reason::party_member_must_leave: return seated(actor_);
      case Reason::no_ticket: return no_ticket();
      case Reason::party_ticket_requires_leader_cancel:
        return "It was their party's ticket, which only the leader's cancel_queue ends";
      case Reason::no_handoff: return no_handoff();
      case Reason::party_private:
      case Reason::approval_needed:
      case Reason::party_locked: return explain_access(context_, refused_);
      case Reason::too_many_members: return seats_held();
      case Reason::banned: return explain_ban(context_, refused_);
      case Reason::not_banned: return explain_no_ban(context_, refused_);
      case Reason::too_many_bans:
        return say_.format("The party had {} bans, which is the limit", limits::bans_per_party);
      case Reason::cooldown: return explain_cooldown(context_, refused_);
      case Reason::already_asked:
      case Reason::no_request: return explain_request(context_, refused_);
      case Reason::too_many_requests: return explain_many_requests(context_, refused_);
      case Reason::too_much_data: return explain_much_data(context_, refused_);
      case Reason::no_queue:
      case Reason::party_size:
      case Reason::no_profile:
      case Reason::no_region:
      case Reason::attributes_differ: return explain_queue_terms(context_, refused_);
      case Reason::no_match: return no_match();
      case Reason::in_match: return in_match();
      case Reason::suspended:
        return "Their suspension had not ended" + context_.cite_suspension(actor_);
      case Reason::not_suspended:
        return say_.format("{} was not suspended{}", target_, context_.cite_suspension(target_));
    }
    return {};
  }

 private:
  std::string throttled(const std::string& wait) const {
    const std::optional<ClientLimit> exceeded = context_.commit.facts.exceeded;
    if (exceeded == ClientLimit::alerts) {
      return say_.format(
          "They had sent too many invites, requests, suggestions or ready checks that got no yes, "
          "and had to wait {}",
          wait);
    }
    if (exceeded == ClientLimit::bytes)
      return "Their client had written more to the log than its share (client_rate)";
    return say_.format("Their client sent that command more than {} a second (client_rate)",
                       counted(rules_.client_rate, "time"));
  }

  std::string unanswered(Reason reason) const {
    if (reason == Reason::forbidden) return "The game's admission hook or policy service failed";
    if (reason == Reason::no_profile)
      return "The game's profile hook or policy service failed, or gave a profile that was not "
             "valid";
    if (reason == Reason::vetoed) {
      return say_.format(
          "The game's veto hook or policy service failed when asked about {}, and no answer counts "
          "as a block",
          kept_apart());
    }
    const std::string question =
        reason == Reason::not_friends
            ? say_.format("{}, and the game did not say whether {} were friends",
                          for_friends_only(), pair())
            : say_.format("min_attitude was {}, and the game gave no attitude to {}",
                          rules_.min_attitude, target_);
    return question + ": its hook or policy service was missing, failed or left that out";
  }

  std::string pair() const {
    const auto* enter = context_.command<Enter>();
    const bool names_member = enter != nullptr && enter->player &&
                              context_.commit.refusal == Refusal{Reason::not_friends};
    if (names_member) return say_.format("{} and {}", actor_, *enter->player);
    return say_.format("{} and {}", actor_,
                       target_.empty() && party_ != nullptr ? party_->leader : target_);
  }

  /// Whom the veto hook was asked about.
  std::string kept_apart() const {
    const PlayerId& joiner = refused_.joiner;
    if (joiner.empty() || (!rules_.check_on_entry && refused_.merging == nullptr)) return pair();
    const auto one_of = [&](const Party& party) {
      return say_.format("a member of party {} ({})", party.id,
                         say_.list(party.members, &Member::id));
    };
    std::string host = invite_ != nullptr ? say_.named(invite_->from).str() : "";
    if (party_ != nullptr)
      host = rules_.check_on_entry ? one_of(*party_) : say_.named(party_->leader).str();
    return say_.format(
        "{} and {}",
        refused_.merging != nullptr ? one_of(*refused_.merging) : say_.named(joiner).str(), host);
  }

  /// The player who would have joined a party, else the actor.
  const PlayerId& mover() const { return refused_.joiner.empty() ? actor_ : refused_.joiner; }

  std::string for_friends_only() const {
    return context_.command<Enter>() != nullptr ? explain_access(context_, refused_)
                                                : "Invites were for friends only";
  }

  std::string last_removal(const PlayerId& who) const {
    return context_.cite(context_.last_of(who, removal_of(who)));
  }

  std::string partyless() const { return "They were in no party" + last_removal(actor_); }

  std::string wrong_party() const {
    if (std::string missing = explain_no_party(context_); !missing.empty()) return missing;
    const std::string named = say_.format("The command named party {}, and ",
                                          context_.commit.request.party.value_or(PartyId{}));
    return named +
           (own_ != nullptr ? say_.format("they were in party {}", own_->id)
                            : "they were in none") +
           last_removal(actor_);
  }

  std::string reused_id() const {
    const Commit* first = context_.first_use_of_request_id();
    return say_.format(
        "Request id \"{}\" belonged to another command{}", context_.commit.request.request_id,
        first != nullptr ? say_.format(", at {} (#{})", say_.time(first->at), first->position)
                         : "");
  }

  std::string not_leader() const {
    if (own_ == nullptr) return partyless();
    const Party* party = own_->leader == actor_ ? refused_.merging : own_;
    if (party == nullptr) return "A leader cannot kick themselves";
    return say_.format("{} led party {}{}", party->leader, party->id,
                       context_.cite(context_.last_of(party->id, any_event<Promoted>())));
  }

  std::string stale() const {
    const std::optional<Version> expected = context_.commit.request.expected_version;
    if (party_ == nullptr)
      return say_.format("They expected version {}, and there was no party",
                         expected.value_or(Version{}));
    if (!expected || expected == party_->version) {
      return party_->last_match.empty()
                 ? say_.format("Party {} had had no match", party_->id)
                 : say_.format("The last match of party {} was {}", party_->id, party_->last_match);
    }
    return say_.format("They expected version {}, and party {} was at {}{}", *expected, party_->id,
                       party_->version,
                       context_.cite(context_.last_of(party_->id, among<raises_version>())));
  }

  std::string busy() const {
    const Party* party =
        party_ != nullptr && party_->is_busy() ? party_ : context_.state.player(mover()).party;
    if (party == nullptr) return "The party that the invite led to was queued";
    if (party->ready_check_ends_at && context_.command<StartReadyCheck>() != nullptr)
      return "One was running" +
             context_.cite(context_.last_of(party->id, any_event<ReadyCheckStarted>()));
    if (party->state == PartyState::idle || party->state == PartyState::playing) {
      return say_.format(
          "Party {} was not queued{}", party->id,
          context_.cite(context_.last_of(party->id, any_event<QueueEnded, Matched, Released>())));
    }
    return say_.format("Party {} was {}{}", party->id,
                       party->state == PartyState::queued ? "in the queue" : "held after its match",
                       context_.cite(context_.last_of(party->id, any_event<Queued, Matched>())));
  }

  std::string seated(const PlayerId& who) const {
    const Party* party = context_.state.player(who).party;
    if (party == nullptr) return say_.format("{} was in a party", who);
    return say_.format("{} had been in party {} since {}", who, party->id,
                       say_.time(party->member(who)->joined_at));
  }

  std::string queued_alone() const {
    const bool is_inviter = invite_ != nullptr && !context_.state.player(actor_).is_queued_alone();
    const PlayerId& who = is_inviter ? invite_->from : mover();
    return say_.format("{} was queueing alone{}", who,
                       context_.cite(context_.last_of(who, any_event<Queued>())));
  }

  std::string already_invited() const {
    return say_.format(
        "One for {} was still pending{}", target_,
        context_.cite(context_.last_around(actor_, naming_player<Invited, Suggested>(target_))));
  }

  bool invites_hold_seats() const { return rules_.invites_hold_seats && !party_->invites.empty(); }

  std::string seats_held() const {
    if (party_ == nullptr) return partyless();
    std::vector<std::string> holders;
    holders.reserve(party_->members.size());
    for (const Member& member : party_->members)
      holders.push_back(say_.named(member.id).str() + (member.online ? "" : " (offline)"));
    for (const PendingInvite* invite : invites_hold_seats() ? Invites{party_->invites} : Invites{})
      holders.push_back(say_.named(invite->to).str() + " (invited)");
    const std::string part =
        std::ssize(holders) < party_->max_size ? say_.format("{} of the", holders.size()) : "The";
    return say_.format("{} {} of party {} {} held by {}", part, counted(party_->max_size, "seat"),
                       party_->id, holders.size() == 1 ? "was" : "were", listed(holders));
  }

  std::string full() const {
    if (const Party* merging = refused_.merging) {
      return say_.format("{}, and party {} had {} to bring",
                         party_ != nullptr ? seats_held()
                                           : say_.format("A new party would have had {}",
                                                         counted(rules_.max_size, "seat")),
                         merging->id, counted(std::ssize(merging->members), "member"));
    }
    if (party_ == nullptr) return "The party had no free seat";
    const auto fills_it = [&](const Event& event) {
      const auto* configured = event.as<Configured>();
      return is_any<Joined>(event) || (invites_hold_seats() && is_any<Invited>(event)) ||
             (configured != nullptr && configured->max_size);
    };
    const PastEvent last =
        context_.last_of(party_->id, among<is_any<Joined, Invited, Configured>>(fills_it));
    if (!last || invites_hold_seats() || !is_any<Joined>(*last.event))
      return seats_held() + context_.cite(last);
    return say_.format("{}; {} had taken the last one {}", seats_held(),
                       last.event->as<Joined>()->player, say_.when(*last.commit));
  }

  std::string no_invite() const {
    if (invite_ != nullptr)
      return say_.format("{} no longer led a party, so their invite led nowhere", invite_->from);
    const auto fits = [&](const Event& event) {
      const auto* ended = event.as<InviteEnded>();
      const PendingInvite invite{ended->invite, ended->from, ended->to};
      const auto answers = [&](const auto* answer) {
        return answer != nullptr && ended->to == actor_ && picks(*answer, invite) &&
               (!answer->party || !event.party || answer->party == event.party);
      };
      const auto* revoke = context_.command<Revoke>();
      return answers(context_.command<Accept>()) || answers(context_.command<Decline>()) ||
             (revoke != nullptr && (!revoke->invite || revoke->invite == invite.id) &&
              (!revoke->target || revoke->target == invite.to));
    };
    const PastEvent end = context_.last_around(actor_, among<is_any<InviteEnded>>(fits));
    const std::string others = pending_invites();
    if (end)
      return say_.format("Invite {} had ended{}{}", end.event->as<InviteEnded>()->invite,
                         context_.cite(end), others);
    return (others.empty() ? "The log shows no such invite of theirs"
                           : "No invite that they could act on fitted all of that") +
           others;
  }

  /// Describes the pending invites that the refused command may have been meant for.
  std::string pending_invites() const {
    const auto* revoke = context_.command<Revoke>();
    Invites pending =
        context_.state.player(revoke != nullptr ? revoke->target.value_or("") : actor_).received;
    const PendingInvite* named = revoke != nullptr && revoke->invite
                                     ? context_.state.invites.find(*revoke->invite)
                                     : nullptr;
    if (named != nullptr) pending = {&named, 1};
    std::vector<std::string> phrases;
    for (const PendingInvite* invite : pending) {
      const Party* party = context_.state.destination(*invite);
      phrases.push_back(
          say_.format("invite {} from {} to {}{}", invite->id, invite->from, invite->to,
                      party != nullptr ? say_.format(" for party {}", party->id) : ""));
    }
    if (phrases.empty()) return {};
    return say_.format(
        ". Pending then: {}{}", listed(phrases),
        revoke != nullptr
            ? "; only its inviter, or the leader of a party that owns it, can revoke one"
            : "");
  }

  std::string no_suggestion() const {
    const PastEvent end = context_.last_around(actor_, of_player<SuggestionEnded>(target_));
    return say_.format("No suggestion of {} was pending{}", target_, context_.cite(end));
  }

  std::string ended_code(PartyId party, CodeId code) const {
    return context_.cite(context_.last_of(
        party, where<CodeEnded>([&](const auto& ended) { return ended.code_id == code; })));
  }

  std::string unknown_code() const {
    const PastEvent lost = context_.code_lost_in_import();
    if (!lost) return "The log shows no party with that code, so it was probably mistyped";
    return say_.format(
        "The code was mistyped, or older than the import of the log, which ended all codes (#{})",
        lost.commit->position);
  }

  std::string bad_code() const {
    if (const auto* revoke = context_.command<RevokeCode>()) {
      return "It was not the party's live code" +
             (own_ != nullptr ? ended_code(own_->id, revoke->code_id) : "");
    }
    if (party_ != nullptr) {
      const auto bars_them = [&](const Event& event) {
        const auto* left = event.as<Left>();
        return removes(event, actor_) && (left == nullptr || left->cause == Departure::removed);
      };
      return say_.format(
          "The code was that of party {}, but it is closed to those kicked or removed while it was "
          "live{}",
          party_->id,
          context_.cite(context_.last_of(party_->id, among<is_any<Left, Kicked>>(bars_them))));
    }
    const auto* join = context_.command<Join>();
    const PastEvent created = join != nullptr ? context_.creation_of_code(join->code) : PastEvent{};
    if (!created) return unknown_code();
    return "The code had ended" + ended_code(created.event->party.value_or(PartyId{}),
                                             created.event->as<CodeCreated>()->code_id);
  }

  std::string cooldown(const std::string& wait) const {
    const Misses* own = context_.state.player_misses.find(actor_, context_.commit.at);
    if (own != nullptr && own->blocked) {
      return say_.format("They had given {}, and could not try another until {}",
                         counted(own->count, "wrong code"), say_.time(own->until));
    }
    return say_.format(
        "Too many wrong codes had come from their source, such as a shared address; {} of its "
        "cooldown was left",
        wait);
  }

  std::string too_large() const {
    if (own_ == nullptr) return partyless();
    const auto* queue = context_.command<Queue>();
    const Settings* settings =
        queue != nullptr && queue->settings ? &*queue->settings : own_->settings.get();
    return say_.format("Party {} had {}, and max_count was {}", own_->id,
                       counted(std::ssize(own_->members), "member"),
                       settings != nullptr ? settings->max_count.value_or(0) : 0);
  }

  std::string not_ready() const {
    if (own_ == nullptr) return partyless();
    std::vector<std::string> waiting;
    const PlayerId* first_unready = nullptr;
    for (const Member& member : own_->members) {
      const bool unready = member.online && rules_.require_ready && !member.ready;
      if (unready || !member.online)
        waiting.push_back(say_.format("{} was {}", member.id, unready ? "not ready" : "offline"));
      if (unready && first_unready == nullptr) first_unready = &member.id;
    }
    if (waiting.empty()) {
      return "Its settings differed from those under which the members had got ready" +
             context_.cite(context_.last_of(own_->id, any_event<SettingsChanged>()));
    }
    if (first_unready == nullptr) {
      const auto offline = std::ranges::find(own_->members, false, &Member::online);
      return listed(waiting) + context_.cite_going_offline(offline->id);
    }
    const PastEvent last =
        context_.last_of(own_->id, among<moves_readiness>([&](const Event& event) {
                           return clears_readiness(event) || names(event, *first_unready);
                         }));
    if (!last || is_any<ReadinessChanged>(*last.event))
      return listed(waiting) + context_.cite(last);
    return say_.format("{}; readiness was last cleared when {} {}", listed(waiting),
                       say_.clause(*last.event), say_.when(*last.commit));
  }

  std::string no_ticket() const {
    const Player& self = context_.state.player(actor_);
    if (self.is_queued()) return say_.format("Their ticket was {}", self.ticket->id);
    return "They were not in the queue" +
           context_.cite(context_.last_of(actor_, naming_player<QueueEnded, Matched>(actor_)));
  }

  std::string no_handoff() const {
    const Ticket* ticket = context_.state.player(actor_).ticket;
    if (ticket != nullptr && ticket->state == TicketState::matched)
      return say_.format("The token was not theirs for match {}", ticket->match);
    return "No match was waiting for them" +
           context_.cite(context_.last_of(actor_, of_player<HandoffEnded>(actor_)));
  }

  std::string no_match() const {
    if (const LiveMatch* own = context_.state.match_of(context_.state.player(actor_)))
      return "Their match was " + own->id;
    return "They were in no match" +
           context_.cite(context_.last_of(
               actor_, naming_player<QueueEnded, EntryReturned, HandoffEnded>(actor_)));
  }

  std::string in_match() const {
    const Player* player = &context_.state.player(actor_);
    for (const Member& member : own_ != nullptr ? own_->members : std::vector<Member>{}) {
      if (!player->is_playing()) player = &context_.state.player(member.id);
    }
    if (!player->is_playing()) return "A member was playing a match";
    return say_.format(
        "{} was playing, and the game had not ended the match{}", player->id,
        context_.cite(context_.last_of(player->id, naming_player<Matched>(player->id))));
  }

  const ExplanationContext& context_;
  const Target refused_;
  const Narrator& say_ = context_.say;
  const Rules& rules_ = context_.rules;
  const PlayerId& actor_ = refused_.actor;
  const PlayerId& target_ = refused_.player;
  const PartyRecord* own_ = refused_.own;
  const PartyRecord* party_ = refused_.party;
  const PendingInvite* invite_ = refused_.invite;
};

}  // namespace

std::string explain_refusal(const ExplanationContext& context) {
  return RefusalExplainer{context}.explain(context.commit.refusal.value_or(Refusal{}));
}

}  // namespace partylog
