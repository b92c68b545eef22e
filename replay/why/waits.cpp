#include "replay/why/context.hpp"

namespace partylog {
namespace {

class WaitExplainer {
 public:
  WaitExplainer(const ExplanationContext& context, bool is_at_end)
      : context_(context), is_at_end_(is_at_end) {}

  std::vector<Explanation> explain() && {
    const Player& self = context_.state.player(player_);
    if (const LiveMatch* match = context_.state.match_of(self)) {
      if (match->state == MatchState::accepting) add_offer(*match);
    } else if (self.ticket != nullptr) {
      self.is_queued() ? add_queue(*self.ticket) : add_match(*self.ticket);
    }
    for (const PendingInvite* invite : self.sent) add_invite(*invite);
    for (const PendingInvite* invite : self.received) add_invite(*invite);
    for (const PartyId party : context_.state.parties_asked_by(player_)) add_request(party);
    if (self.party != nullptr && self.party->ready_check_ends_at) add_ready_check(*self.party);
    if (!say_.is_for_player()) add_suggestions();
    if (context_.state.suspensions.find(player_) != nullptr)
      add("suspension", last_own(naming_player<Suspended>(player_)),
          say_.format("{} was still suspended", player_));
    return std::move(waits_);
  }

 private:
  void add_queue(const Ticket& ticket) {
    const Entry& entry = *context_.state.entries.find(ticket.entry);
    const std::string hold = cite_holds(context_, entry);
    add("queue", last_own(naming_player<Queued>(player_)),
        say_.format("{} had been in the queue for {}{}", player_,
                    roughly(context_.commit.at - entry.queued_at),
                    hold.empty() ? ", and the matchmaker had not matched them" : hold));
  }

  void add_offer(const LiveMatch& match) {
    std::vector<Seat> silent = match.seats;
    std::erase_if(silent, std::mem_fn(&Seat::confirmed));
    add("match", last_own(naming_player<EntryHeld>(player_)),
        fmt::format("match {} was waiting for {} to confirm", match.id,
                    say_.is_for_player() ? counted(std::ssize(silent), "player")
                                         : say_.list(silent, &Seat::player)));
  }

  void add_match(const Ticket& ticket) {
    add("match", last_own(naming_player<Matched>(player_)),
        say_.format("{} had not yet accepted match {}", player_, ticket.match));
  }

  void add_invite(const PendingInvite& invite) {
    const bool is_unseen = !say_.is_for_player() && context_.rules.require_connection &&
                           context_.state.player(invite.to).sessions.empty();
    add("invite", last_own(where<Invited>([&](const auto& it) { return it.invite == invite.id; })),
        say_.format("{}{} still had the invite from {}", invite.to,
                    is_unseen ? " was offline, and" : "", invite.from));
  }

  void add_request(PartyId party) {
    const auto is_of_party = [&](const Event& event) {
      return event.party == party && names(event, player_);
    };
    add("request", last_own(among<is_any<JoinRequested>>(is_of_party)),
        say_.format("the leader of party {} had not answered the request of {}", party, player_));
  }

  void add_ready_check(const Party& party) {
    std::vector<Member> unready = party.members;
    std::erase_if(unready, [](const Member& member) { return member.ready && member.online; });
    add("ready_check", context_.last_of(party.id, any_event<ReadyCheckStarted>()),
        fmt::format("the ready check was waiting for {}", say_.list(unready, &Member::id)));
  }

  void add_suggestions() {
    std::map<PartyId, PlayerId> leaders;
    context_.state.parties.for_each([&](const PartyRecord& party) {
      if (party.suggestion_of(player_) != nullptr) leaders[party.id] = party.leader;
    });
    for (const auto& [party, leader] : leaders) {
      add("invite", context_.last_of(party, of_player<Suggested>(player_)),
          say_.format("{} had not acted on the suggestion of {}", leader, player_));
    }
  }

  PastEvent last_own(const EventTest& test) const { return context_.last_of(player_, test); }

  void add(const char* cause, const PastEvent& start, const std::string& what) {
    Explanation wait{Setback::waiting, cause, context_.commit.at};
    wait.text = fmt::format("At {}{}, {}{}", say_.time(wait.at),
                            is_at_end_ ? ", where the log ends" : "", what, context_.cite(start));
    if (start) {
      wait.positions = {start.commit->position};
      wait.text =
          with_restart(context_, std::move(wait.text), context_.restart_since(*start.commit));
    }
    waits_.push_back(std::move(wait));
  }

  const ExplanationContext& context_;
  bool is_at_end_;
  const Narrator& say_ = context_.say;
  const PlayerId& player_ = context_.player;
  std::vector<Explanation> waits_;
};

}  // namespace

std::vector<Explanation> explain_waits(const Question& question, Time time, bool is_at_end) {
  const Commit next{.position = position_at(question.cache.log(), time) + 1, .at = time};
  const ExplanationContext context{question, next};
  const bool is_known = context.state.players.find(question.player) != nullptr ||
                        context.state.suspensions.find(question.player) != nullptr;
  if (context.state.time > time || !is_known) return {};
  return WaitExplainer{context, is_at_end}.explain();
}

}  // namespace partylog
