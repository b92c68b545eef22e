#include "replay/why/context.hpp"

namespace partylog {
namespace {

/// Explains a refused command, after working out which player, party and invite it was aimed at.
class RefusalExplainer {
 public:
  explicit RefusalExplainer(const ExplanationContext& context)
      : context_(context),
        rules_(context.rules),
        actor_(context.commit.request.actor),
        own_(context.state.player(actor_).party) {
    std::visit([&](const auto& command) { find_subject(command); },
               context_.commit.request.command);
  }

  std::string explain(const Refusal& refusal) const {
    const std::string wait = roughly(refusal.retry_after.value_or(Duration{}));
    if (context_.commit.facts.unanswered.value_or(false)) return unanswered(refusal.reason);
    switch (refusal.reason) {
      case Reason::invalid: return "The command was malformed";
      case Reason::rate_limited:
        return fmt::format("Their client sent that command more than {} a second (client_rate)",
                           counted(rules_.client_rate, "time"));
      case Reason::forbidden: return "The game's admission hook refused it";
      case Reason::request_id_reused: return reused_id();
      case Reason::too_many_request_ids:
        return fmt::format(
            "They had used as many request ids as are allowed within {} (request_window)",
            to_string(rules_.request_window));
      case Reason::not_connected: return "They had no open session" + offline_since(actor_);
      case Reason::party_not_found: return wrong_party();
      case Reason::not_in_party: return partyless();
      case Reason::not_leader: return not_leader();
      case Reason::stale_version: return stale();
      case Reason::party_busy: return busy();
      case Reason::already_in_party: return seated(target_.empty() ? actor_ : target_);
      case Reason::ticket_already_active: return queued_alone();
      case Reason::self: return "They named themselves";
      case Reason::no_target:
        return fmt::format("{} was offline{}", target_, offline_since(target_));
      case Reason::already_invited: return already_invited();
      case Reason::party_full: return full();
      case Reason::already_member: return seated(target_);
      case Reason::vetoed:
        return fmt::format(
            "The game's veto hook, which answers for blocklists and gates, kept {} apart", pair());
      case Reason::not_friends:
        return fmt::format(
            "Invites were for friends only, and the game did not count {} as friends", pair());
      case Reason::attitude:
        return fmt::format("The game gave the attitude to {} as {}, and min_attitude was {}",
                           target_, context_.commit.facts.attitude.value_or(Attitude{}),
                           rules_.min_attitude);
      case Reason::too_many_invites:
        return fmt::format("They already had {} pending (max_invites)", rules_.max_invites);
      case Reason::no_invite: return no_invite();
      case Reason::not_allowed:
        return context_.command<Suggest>() != nullptr
                   ? "They could invite, so there was nobody to suggest it to"
                   : "The rules had allow_promote off";
      case Reason::no_suggestion: return no_suggestion();
      case Reason::not_member:
        return fmt::format("{} was not in the party{}", target_, last_removal(target_));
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
    }
    return {};
  }

 private:
  std::string unanswered(Reason reason) const {
    if (reason == Reason::forbidden) return "The game's admission hook failed";
    const std::string question =
        reason == Reason::not_friends
            ? fmt::format(
                  "Invites were for friends only, and the game did not say whether {} were friends",
                  pair())
            : fmt::format("min_attitude was {}, and the game gave no attitude to {}",
                          rules_.min_attitude, target_);
    return question + ": its hook or policy service was missing, failed or left that out";
  }

  template <class Kind>
  void find_subject(const Kind& command) {
    party_ = own_;
    if constexpr (std::is_same_v<Kind, Join>) {
      const auto code = context_.state.codes_by_hash.find(command.code);
      party_ = code == context_.state.codes_by_hash.end()
                   ? nullptr
                   : context_.state.parties.find(code->second->party);
    } else if constexpr (std::is_same_v<Kind, Accept> || std::is_same_v<Kind, Decline>) {
      for (const PendingInvite* invite : context_.state.player(actor_).received) {
        const Party* party = context_.state.destination(*invite);
        if (picks(command, *invite) &&
            (!command.party || (party != nullptr && party->id == command.party)))
          invite_ = invite;
      }
      party_ = invite_ != nullptr ? context_.state.destination(*invite_) : nullptr;
    } else if constexpr (requires { PlayerId{command.target}; }) {
      target_ = command.target;
    }
  }

  static bool picks(const auto& answer, const PendingInvite& invite) {
    return (!answer.invite || answer.invite == invite.id) &&
           (!answer.from || answer.from == invite.from);
  }

  std::string pair() const {
    return fmt::format("{} and {}", actor_,
                       target_.empty() && party_ != nullptr ? party_->leader : target_);
  }

  std::string last_removal(const PlayerId& who) const {
    return context_.cite(
        context_.last_of(who, [&](const Event& event) { return removes(event, who); }));
  }

  std::string offline_since(const PlayerId& who) const {
    const PastEvent last = context_.last_of(who, [&](const Event& event) {
      return is_any<Connected, Disconnected>(event) && names(event, who);
    });
    if (!last) return "; the log shows no connection of theirs before then";
    if (is_any<Disconnected>(*last.event)) return context_.cite(last);
    const std::optional<Commit> restart = context_.restart_since(last.commit->at);
    return restart ? fmt::format("; the host restarted {} and they had not reconnected",
                                 context_.say.when(*restart))
                   : "";
  }

  std::string partyless() const { return "They were in no party" + last_removal(actor_); }

  std::string wrong_party() const {
    const std::string named = fmt::format("The command named party {}, and ",
                                          context_.commit.request.party.value_or(PartyId{}));
    return named +
           (own_ != nullptr ? fmt::format("they were in party {}", own_->id)
                            : "they were in none") +
           last_removal(actor_);
  }

  std::string reused_id() const {
    const std::optional<Commit> first = context_.first_use_of_request_id();
    return fmt::format(
        "Request id \"{}\" belonged to another command{}", context_.commit.request.request_id,
        first ? fmt::format(", at {} (#{})", context_.say.time(first->at), first->position) : "");
  }

  std::string not_leader() const {
    if (own_ == nullptr) return partyless();
    if (own_->leader == actor_) return "A leader cannot kick themselves";
    return fmt::format("{} led party {}{}", own_->leader, own_->id,
                       context_.cite(context_.last_of(own_->id, is_any<Promoted>)));
  }

  std::string stale() const {
    const std::optional<Version> expected = context_.commit.request.expected_version;
    if (party_ == nullptr)
      return fmt::format("They expected version {}, and there was no party",
                         expected.value_or(Version{}));
    if (!expected || expected == party_->version) {
      return party_->last_match.empty()
                 ? fmt::format("Party {} had had no match", party_->id)
                 : fmt::format("The last match of party {} was {}", party_->id, party_->last_match);
    }
    return fmt::format("They expected version {}, and party {} was at {}{}", *expected, party_->id,
                       party_->version,
                       context_.cite(context_.last_of(party_->id, raises_version)));
  }

  std::string busy() const {
    const Party* party = party_ != nullptr && party_->state != PartyState::idle ? party_ : own_;
    if (party == nullptr) return "The party that the invite led to was queued";
    if (party->state == PartyState::idle) {
      return fmt::format(
          "Party {} was not queued{}", party->id,
          context_.cite(context_.last_of(party->id, is_any<QueueEnded, Matched, Released>)));
    }
    return fmt::format("Party {} was {}{}", party->id,
                       party->state == PartyState::queued ? "in the queue" : "held after its match",
                       context_.cite(context_.last_of(party->id, is_any<Queued, Matched>)));
  }

  std::string seated(const PlayerId& who) const {
    const Party* party = context_.state.player(who).party;
    if (party == nullptr) return fmt::format("{} was in a party", who);
    return fmt::format("{} had been in party {} since {}", who, party->id,
                       context_.say.time(party->member(who)->joined_at));
  }

  std::string queued_alone() const {
    const bool is_inviter = invite_ != nullptr && !context_.state.player(actor_).is_queued_alone();
    const PlayerId& who = is_inviter ? invite_->from : actor_;
    return fmt::format("{} was queueing alone{}", who,
                       context_.cite(context_.last_of(who, is_any<Queued>)));
  }

  std::string already_invited() const {
    const auto concerns_target = [&](const Event& event) {
      return is_any<Invited, Suggested>(event) && names(event, target_);
    };
    return fmt::format("One for {} was still pending{}", target_,
                       context_.cite(context_.last_of(actor_, concerns_target)));
  }

  std::string full() const {
    if (party_ == nullptr) return "The party had no free seat";
    std::vector<std::string> holders;
    holders.reserve(party_->members.size());
    for (const Member& member : party_->members)
      holders.push_back(member.id.str() + (member.online ? "" : " (offline)"));
    const bool held = rules_.invites_hold_seats && !party_->invites.empty();
    for (const PendingInvite* invite : held ? Invites{party_->invites} : Invites{})
      holders.push_back(invite->to.str() + " (invited)");
    std::string seats = fmt::format("The {} of party {} were held by {}",
                                    counted(party_->max_size, "seat"), party_->id, listed(holders));
    if (held) return seats + context_.cite(context_.last_of(party_->id, is_any<Joined, Invited>));
    const PastEvent last = context_.last_of(party_->id, is_any<Joined>);
    if (!last) return seats;
    return fmt::format("{}; {} had taken the last one {}", seats, last.event->as<Joined>()->player,
                       context_.say.when(*last.commit));
  }

  std::string no_invite() const {
    if (invite_ != nullptr)
      return fmt::format("{} no longer led a party, so their invite led nowhere", invite_->from);
    const auto fits = [&](const Event& event) {
      const auto* ended = event.as<InviteEnded>();
      if (ended == nullptr) return false;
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
    const PastEvent end = context_.last_of(actor_, fits);
    const std::string others = pending_invites();
    if (end)
      return fmt::format("Invite {} had ended{}{}", end.event->as<InviteEnded>()->invite,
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
          fmt::format("invite {} from {} to {}{}", invite->id, invite->from, invite->to,
                      party != nullptr ? fmt::format(" for party {}", party->id) : ""));
    }
    if (phrases.empty()) return {};
    return fmt::format(
        ". Pending then: {}{}", listed(phrases),
        revoke != nullptr
            ? "; only its inviter, or the leader of a party that owns it, can revoke one"
            : "");
  }

  std::string no_suggestion() const {
    const PastEvent end = context_.last_of(
        actor_, where<SuggestionEnded>([&](const auto& ended) { return ended.player == target_; }));
    return fmt::format("No suggestion of {} was pending{}", target_, context_.cite(end));
  }

  std::string ended_code(PartyId party, CodeId code) const {
    return context_.cite(context_.last_of(
        party, where<CodeEnded>([&](const auto& ended) { return ended.code_id == code; })));
  }

  std::string bad_code() const {
    if (const auto* revoke = context_.command<RevokeCode>()) {
      return "It was not the party's live code" +
             (own_ != nullptr ? ended_code(own_->id, revoke->code_id) : "");
    }
    if (party_ != nullptr) {
      return fmt::format(
          "The code was that of party {}, but it is closed to those kicked while it was live{}",
          party_->id,
          context_.cite(context_.last_of(party_->id, where<Kicked>([&](const auto& kicked) {
                                           return kicked.player == actor_;
                                         }))));
    }
    const auto* join = context_.command<Join>();
    const PastEvent created = join != nullptr ? context_.creation_of_code(join->code) : PastEvent{};
    if (!created) return "The log shows no party with that code, so it was probably mistyped";
    return "The code had ended" + ended_code(created.event->party.value_or(PartyId{}),
                                             created.event->as<CodeCreated>()->code_id);
  }

  std::string cooldown(const std::string& wait) const {
    const Misses* own = context_.state.player_misses.find(actor_, context_.commit.at);
    if (own != nullptr && own->blocked) {
      return fmt::format("They had given {}, and could not try another until {}",
                         counted(own->count, "wrong code"), context_.say.time(own->until));
    }
    return fmt::format(
        "Too many wrong codes had come from their source, such as a shared address; {} of its "
        "cooldown was left",
        wait);
  }

  std::string too_large() const {
    if (own_ == nullptr) return partyless();
    const auto* queue = context_.command<Queue>();
    const Settings* settings =
        queue != nullptr && queue->settings ? &*queue->settings : own_->settings.get();
    return fmt::format("Party {} had {}, and max_count was {}", own_->id,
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
        waiting.push_back(fmt::format("{} was {}", member.id, unready ? "not ready" : "offline"));
      if (unready && first_unready == nullptr) first_unready = &member.id;
    }
    if (first_unready == nullptr) return listed(waiting);
    const PastEvent last = context_.last_of(own_->id, [&](const Event& event) {
      return clears_readiness(event) ||
             (is_any<ReadinessChanged>(event) && names(event, *first_unready));
    });
    if (!last || is_any<ReadinessChanged>(*last.event))
      return listed(waiting) + context_.cite(last);
    return fmt::format("{}; readiness was last cleared when {} {}", listed(waiting),
                       context_.say.clause(*last.event), context_.say.when(*last.commit));
  }

  std::string no_ticket() const {
    const Player& self = context_.state.player(actor_);
    if (self.is_queued()) return fmt::format("Their ticket was {}", self.ticket->id);
    return "They were not in the queue" +
           context_.cite(context_.last_of(actor_, [&](const Event& event) {
             return is_any<QueueEnded, Matched>(event) && names(event, actor_);
           }));
  }

  std::string no_handoff() const {
    const Ticket* ticket = context_.state.player(actor_).ticket;
    if (ticket != nullptr && ticket->state == TicketState::matched)
      return fmt::format("The token was not theirs for match {}", ticket->match);
    return "No match was waiting for them" +
           context_.cite(context_.last_of(actor_, where<HandoffEnded>([&](const auto& ended) {
                                            return ended.player == actor_;
                                          })));
  }

  const ExplanationContext& context_;
  const Rules& rules_;
  const PlayerId& actor_;
  const PartyRecord* own_;
  /// The party that they were joining or answering, else their own.
  const PartyRecord* party_ = nullptr;
  const PendingInvite* invite_ = nullptr;
  PlayerId target_;
};

}  // namespace

std::string explain_refusal(const ExplanationContext& context) {
  return RefusalExplainer{context}.explain(context.commit.refusal.value_or(Refusal{}));
}

}  // namespace partylog
