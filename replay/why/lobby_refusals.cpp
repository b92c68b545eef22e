#include <fmt/ranges.h>

#include <partylog/log/limits.hpp>

#include "projections/state/text_map.hpp"
#include "replay/why/feature_refusals.hpp"

namespace partylog {
namespace {

std::string party_missing(const ExplanationContext& context, std::optional<PartyId> party,
                          const std::optional<PlayerId>& member) {
  if (!member) {
    const PartyId id = party.value_or(PartyId{});
    return context.say.format("There was no party {}{}", id,
                              context.cite(context.last_of(id, any_event<Disbanded>())));
  }
  const PastEvent last = context.last_of(*member, removal_of(*member));
  return context.say.format("{} was {}{}", *member,
                            party ? context.say.format("not in party {}", *party) : "in no party",
                            context.cite(last));
}

}  // namespace

std::string explain_access(const ExplanationContext& context, const Target& refused) {
  const PartyRecord* party = refused.party;
  if (party == nullptr) return "The party did not let them in that way";
  const PastEvent set = context.last_of(party->id, where<Configured>([](const Configured& change) {
                                          return change.access.has_value();
                                        }));
  return context.say.format(
      "The access of party {} was {}{}", party->id, party->access,
      set ? context.say.format(", as {} had set it {}", set.commit->request.actor,
                               context.say.when(*set.commit))
          : "");
}

std::string explain_ban(const ExplanationContext& context, const Target& refused) {
  const PartyRecord* party = refused.party;
  const PlayerId* who = &refused.subject();
  if (refused.joiner.empty() && (party == nullptr || !party->has_banned(*who))) {
    // The ban is of the one who invites, by the party that the target leads.
    party = context.state.player(refused.player).party;
    who = &refused.actor;
  }
  if (party == nullptr) return "The party had banned them";
  if (refused.merging != nullptr && !party->has_banned(*who)) {
    const auto& movers = refused.merging->members;
    const auto found = std::ranges::find_if(
        movers, [&](const Member& mover) { return party->has_banned(mover.id); });
    if (found != movers.end()) who = &found->id;
  }
  const PastEvent ban = context.last_of(party->id, of_player<Banned>(*who));
  const std::string lead = *who == refused.subject() || refused.merging == nullptr
                               ? ""
                               : context.say.format("{} would have come along, and ", *who);
  if (!ban) return context.say.format("{}{} was banned from party {}", lead, *who, party->id);
  return context.say.format("{}{} {}", lead, context.say.clause(*ban.event),
                            context.say.when(*ban.commit));
}

std::string explain_no_ban(const ExplanationContext& context, const Target& refused) {
  const PastEvent lifted =
      refused.own != nullptr ? context.last_of(refused.own->id, of_player<Unbanned>(refused.player))
                             : PastEvent{};
  return context.say.format("{} was not banned{}", refused.player, context.cite(lifted));
}

std::string explain_cooldown(const ExplanationContext& context, const Target& refused) {
  const auto turned_down = [&](const Event& event) {
    if (const auto* ended = event.as<InviteEnded>())
      return ended->cause == InviteEnd::declined && ended->from == refused.actor &&
             ended->to == refused.player;
    const auto* ended = event.as<RequestEnded>();
    return ended != nullptr && ended->cause == RequestEnd::rejected &&
           ended->player == refused.actor && refused.player.empty() && refused.party != nullptr &&
           event.party == refused.party->id;
  };
  const Duration wait = context.commit.refusal.value_or(Refusal{}).retry_after.value_or(Duration{});
  return context.say.format(
      "They could not ask again until {} (invite_cooldown){}",
      context.say.time(context.commit.at + wait),
      context.cite(
          context.last_of(refused.actor, among<is_any<InviteEnded, RequestEnded>>(turned_down))));
}

std::string explain_request(const ExplanationContext& context, const Target& refused) {
  const PlayerId& asker = refused.subject();
  const auto* withdraw = context.command<Withdraw>();
  PartyId party = withdraw != nullptr ? withdraw->party : PartyId{};
  if (refused.party != nullptr) party = refused.party->id;
  if (refused.party != nullptr && refused.party->request_of(asker) != nullptr)
    return "Their request was still waiting" +
           context.cite(context.last_of(party, of_player<JoinRequested>(asker)));
  const PastEvent end = context.last_of(party, of_player<RequestEnded>(asker));
  return end ? "The request had ended" + context.cite(end)
             : context.say.format("The log shows no request of {} to join party {}", asker, party);
}

std::string explain_many_requests(const ExplanationContext& context, const Target& refused) {
  const auto asked = context.state.parties_asked_by(refused.actor);
  if (asked.size() >= limits::join_requests_per_player || refused.party == nullptr)
    return fmt::format("They had already asked to join parties {}", fmt::join(asked, ", "));
  return context.say.format("Party {} already had {} waiting", refused.party->id,
                            counted(std::ssize(refused.party->requests), "request"));
}

std::string explain_much_data(const ExplanationContext& context, const Target& refused) {
  const auto keys = [](const std::shared_ptr<const TextMap>& map, const TextMap& changes) {
    return or_empty(patched(map, changes)).size();
  };
  const Member* member = refused.own != nullptr ? refused.own->member(refused.actor) : nullptr;
  std::size_t most = 0;
  if (const auto* create = context.command<Create>())
    most = std::max(keys({}, create->data), keys({}, create->tags));
  if (const auto* set = context.command<SetData>(); set != nullptr && member != nullptr)
    most = std::max(keys(refused.own->data, set->data), keys(refused.own->tags, set->tags));
  if (const auto* set = context.command<SetMemberData>(); set != nullptr && member != nullptr)
    most = keys(member->data, set->data);
  if (const auto* join = context.command<QuickJoin>()) most = keys({}, join->tags);
  if (const auto* set = context.command<SetHostData>(); set != nullptr && refused.party != nullptr)
    most = keys(refused.party->host_data, set->data);
  if (const auto* set = context.command<SetHostMemberData>();
      set != nullptr && refused.party != nullptr)
    most = keys(refused.party->member(set->target)->host_data, set->data);
  return context.say.format("That would have made {} keys, and the limit is {}", most,
                            limits::data_keys);
}

std::string explain_no_party(const ExplanationContext& context) {
  if (const auto* enter = context.command<Enter>())
    return party_missing(context, enter->party, enter->player);
  const auto* ask = context.command<AskToJoin>();
  return ask != nullptr ? party_missing(context, ask->party, ask->player) : "";
}

}  // namespace partylog
