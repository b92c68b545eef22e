#include "engine/matching/agenda.hpp"
#include "replay/history/shown.hpp"
#include "replay/why/context.hpp"

namespace partylog {
namespace {

/// Gives the text for each kind of loss, or an empty one if the player lost nothing.
class LossExplainer {
 public:
  LossExplainer(const ExplanationContext& context, const Event& event)
      : context_(context), event_(event) {}

  std::string operator()(const auto& /*change*/) const { return {}; }

  std::string operator()(const Promoted& promoted) const {
    const Party* party = self_.party;
    if (party == nullptr || party->id != event_.party || party->leader != player_) return {};
    if (promoted.cause == Succession::absent && self_.absence) {
      return say_.format("{} had been offline since {}, past leader_timeout, so {}", player_,
                         say_.time(self_.absence->since), happened());
    }
    if (context_.command<ForcePromote>() != nullptr) {
      return say_.format("{} lost the lead of party {}: it was given to {} {}", player_, party->id,
                         promoted.player, say_.by_operator(context_.commit));
    }
    return say_.format("{} handed the lead of party {} to {} by their own command {}", player_,
                       party->id, promoted.player, say_.when(context_.commit));
  }

  std::string operator()(const InviteEnded& ended) const {
    const std::string sent = context_.cite(context_.last_of(
        player_, where<Invited>([&](const auto& it) { return it.invite == ended.invite; })));
    const bool is_staff = !say_.is_for_player();
    if (ended.cause == InviteEnd::revoked && is_staff && !actor_.empty())
      return say_.format("{}, by {}{}", happened(), actor_, sent);
    if (ended.cause == InviteEnd::expired && (is_staff || ended.to == player_) &&
        context_.rules.require_connection && context_.state.player(ended.to).sessions.empty())
      return say_.format("{}, while {} was offline{}", happened(), ended.to, sent);
    const auto gone = std::ranges::find_if(context_.commit.events, is_any<Gone>);
    if (ended.cause == InviteEnd::player_gone && is_staff && gone != context_.commit.events.end()) {
      const PlayerId& who = gone->as<Gone>()->player;
      const bool is_timer = context_.command<Timeout>() != nullptr;
      const char* how = context_.command<Evict>() != nullptr ? "was erased" : "disconnected";
      if (context_.command<Suspend>() != nullptr) how = "was suspended";
      return say_.format("{}'s invite to {} ended {}, when {} {}{}", ended.from, ended.to,
                         say_.when(context_.commit), who,
                         is_timer ? "had stayed offline past their grace" : how,
                         is_timer ? context_.cite_going_offline(who) : sent);
    }
    return happened() + sent;
  }

  std::string operator()(const InviteRenewed& /*renewed*/) const {
    return happened() + ", and they were not told of it again (repeat_invite)";
  }

  std::string operator()(const SuggestionEnded& /*ended*/) const {
    return say_.format("{} was not invited: {}", player_, happened());
  }

  std::string operator()(const RequestEnded& /*ended*/) const {
    const bool is_ban = context_.command<Ban>() != nullptr && !say_.is_for_player();
    return happened() + (is_ban ? ", by banning them" : "");
  }

  std::string operator()(const QueueEnded& /*ended*/) const {
    return explain_removal(context_, event_);
  }

  std::string operator()(const EntryReturned& returned) const {
    std::string cause;
    for (const Event& event : context_.commit.events) {
      if (is_any<QueueEnded>(event))
        cause.append(cause.empty() ? ": " : "; ").append(say_.clause(event));
    }
    if (cause.empty()) cause = "; it named erased players";
    if (say_.is_for_player()) cause.clear();
    return say_.format("{} kept their place in the queue when match {} was called off {}{}",
                       player_, returned.match, say_.when(context_.commit), cause);
  }

  std::string operator()(const Matched& matched) const {
    const std::string holds = cite_holds(context_, *context_.state.entries.find(matched.entry));
    if (holds.empty()) return {};
    return say_.format("{} had waited {} in {} when they got match {} {}{}", player_,
                       roughly(matched.waited.value_or(Duration{})), matched.queue, matched.match,
                       say_.when(context_.commit), holds);
  }

  std::string operator()(const HandoffEnded& ended) const {
    if (ended.cause == HandoffEnd::match_ended)
      return say_.clause(context_.commit.events.front()) + " " + say_.when(context_.commit);
    const bool is_offline = context_.rules.require_connection && self_.sessions.empty();
    return happened() + context_.cite(context_.last_of(player_, naming_player<Matched>(player_))) +
           (is_offline ? context_.cite_going_offline(player_) : "");
  }

  std::string operator()(const ReadyCheckEnded& ended) const {
    if (self_.party == nullptr || self_.party->id != event_.party) return {};
    if (ended.cause == ReadyCheckEnd::declined) return say_.format("{}, by {}", happened(), actor_);
    const std::vector<Event>& events = context_.commit.events;
    // A party that has queued did not need its check.
    if (std::ranges::any_of(events, is_any<Queued>)) return {};
    const auto change = std::ranges::find_if(events, [&](const Event& event) {
      return event.party == event_.party && clears_readiness(event);
    });
    if (change == events.end() || say_.is_for_player()) return happened();
    return fmt::format("{}, as {}", happened(), say_.clause(*change));
  }

 private:
  std::string happened() const { return say_.clause(event_) + " " + say_.when(context_.commit); }

  const ExplanationContext& context_;
  const Event& event_;
  const Narrator& say_ = context_.say;
  const PlayerId& player_ = context_.player;
  const PlayerId& actor_ = context_.commit.request.actor;
  const Player& self_ = context_.state.player(player_);
};

bool has_cause(const auto& change, auto... causes) { return ((change.cause == causes) || ...); }

/// What `event` may have cost `player`, as far as that shows without the state.
std::optional<Setback> kind_of_loss(const Event& event, const PlayerId& player,
                                    const PlayerId& actor) {
  const auto when = [](bool holds, Setback kind) {
    return holds ? std::optional{kind} : std::nullopt;
  };
  if (const auto* promoted = event.as<Promoted>())
    return when(promoted->player != player && promoted->cause != Succession::inherited,
                Setback::lead);
  if (const auto* ended = event.as<ReadyCheckEnded>())
    return when(actor != player && ended->cause != ReadyCheckEnd::passed, Setback::ready_check);
  if (!names(event, player)) return std::nullopt;
  if (const auto* ended = event.as<InviteEnded>()) {
    using enum InviteEnd;
    const bool is_own_choice = actor == player && has_cause(*ended, declined, revoked);
    return when(!is_own_choice && !has_cause(*ended, accepted, superseded), Setback::invite);
  }
  if (const auto* renewed = event.as<InviteRenewed>())
    return when(renewed->to == player, Setback::invite);
  if (const auto* ended = event.as<SuggestionEnded>()) {
    using enum SuggestionEnd;
    return when(ended->player == player && !has_cause(*ended, approved, joined), Setback::invite);
  }
  if (const auto* ended = event.as<RequestEnded>()) {
    using enum RequestEnd;
    return when(ended->player == player && !has_cause(*ended, approved, withdrawn, superseded),
                Setback::request);
  }
  if (const auto* ended = event.as<HandoffEnded>())
    return when(has_cause(*ended, HandoffEnd::expired, HandoffEnd::match_ended), Setback::match);
  if (is_any<EntryReturned>(event)) return Setback::match;
  if (const auto* matched = event.as<Matched>())
    return when(matched->waited >= first_note_after, Setback::long_wait);
  return when(is_any<QueueEnded>(event), Setback::dequeue);
}

std::string_view cause_of_loss(const Event& event) {
  if (is_any<InviteRenewed>(event)) return "renewed";
  if (is_any<EntryReturned>(event)) return "called_off";
  return is_any<Matched>(event) ? "queue" : cause_of(event);
}

}  // namespace

std::optional<Explanation> explain_loss(const Question& question, const Commit& commit,
                                        const Event& event) {
  const std::optional<Setback> kind = kind_of_loss(event, question.player, commit.request.actor);
  if (!kind || std::holds_alternative<EndMatch>(commit.request.command)) return std::nullopt;
  const std::optional<ShownEvent> shown = shown_to(question.player, event.party, event);
  if (question.recipient == Recipient::player && !shown) return std::nullopt;
  const Event& told = question.recipient == Recipient::player ? shown->event : event;

  const ExplanationContext context{question, commit};
  std::string text = std::visit(LossExplainer{context, told}, told.change);
  if (text.empty()) return std::nullopt;
  return Explanation{*kind,
                     std::string{cause_of_loss(event)},
                     commit.at,
                     {commit.position},
                     with_host_causes(context, std::move(text))};
}

}  // namespace partylog
