#include "replay/past/excerpt.hpp"

#include <set>

namespace partylog {
namespace {

/// Copies from each slice the records that are its subject's. A slice is read to the end before
/// the next is asked for, since that may move it.
class Gatherer {
 public:
  explicit Gatherer(Slices& slices) : slices_(slices) {}

  void gather(const Subjects& subjects) {
    is_lean_ = subjects.is_lean;
    for (const PlayerId& player : subjects.present) keep(slices_.of(player).player(player));
    for (const PlayerId& player : subjects.players) add(player);
    for (const PlayerId& player : subjects.followed) follow(player);
    for (const PartyId party : subjects.parties) add(party);
    for (const PartyId party : subjects.rosters) {
      for (const PlayerId& member : add(party)) add_invites(member, &Player::sent);
    }
    if (subjects.commit != nullptr) add(*subjects.commit, subjects.under_any_rules);
    for (const Mention& other : subjects.others) add_other(other);
    // A decision about a match concerns all its players, who may bring other matches.
    for (std::size_t next = 0; subjects.commit != nullptr && next < seated_.size(); ++next)
      add(PlayerId{seated_[next]});
  }

  void restore_into(State& state) && {
    sort_for_restoring(records_);
    for (Record& record : records_) restore(state, std::move(record));
  }

 private:
  /// Returns their party.
  std::optional<PartyId> add(const PlayerId& id) {
    if (id.empty()) return std::nullopt;
    const State& own = slices_.of(id);
    const Player& player = own.player(id);
    const std::optional<PartyId> party =
        player.party != nullptr ? std::optional{player.party->id} : std::nullopt;
    if (const Suspension* suspension = own.suspensions.find(id);
        suspension != nullptr && suspended_.insert(id).second)
      records_.push_back({*suspension});
    if (player.is_queued_alone()) keep(*own.entries.find(player.ticket->entry));
    add_match(keep_with_ticket(player, own));
    if (party) add(*party);
    return party;
  }

  /// Returns the id of their match, if they have one.
  std::string keep_with_ticket(const Player& player, const State& own) {
    keep(player);
    if (player.ticket == nullptr) return {};
    keep(*player.ticket);
    if (const ProfileRecord* known = own.profiles.find(player.id);
        known != nullptr && profiled_.insert(player.id).second)
      records_.push_back({known->profile});
    if (player.is_queued()) return own.entries.find(player.ticket->entry)->match;
    return player.is_playing() ? player.ticket->match : "";
  }

  void add_match(const std::string& id) {
    if (id.empty() || !kept_.emplace(MatchName{id}).second) return;
    const LiveMatch* match = slices_.of(MatchName{id}).matches.find(id);
    if (match == nullptr) return;
    records_.push_back({*match});
    std::ranges::transform(match->seats, std::back_inserter(seated_), &Seat::player);
  }

  /// Of one of their lists, those whose sender `is_wanted`. Returns those senders.
  std::vector<PlayerId> add_invites(const PlayerId& id, InviteList Player::* list,
                                    const std::function<bool(const PlayerId&)>& is_wanted = {}) {
    if (id.empty()) return {};
    add(id);
    std::vector<PendingInvite> invites;
    for (const PendingInvite* invite : slices_.of(id).player(id).*list) {
      if (!is_wanted || is_wanted(invite->from)) invites.push_back(*invite);
    }
    std::vector<PlayerId> senders;
    for (const PendingInvite& invite : invites) {
      keep(invite);
      senders.push_back(invite.from);
      if (invite.party) add(*invite.party);
    }
    return senders;
  }

  /// Those that they have asked to join, or to which they are invited or suggested.
  void add_other_parties(const PlayerId& id) {
    std::vector<PartyId> parties;
    slices_.of(id).parties.for_each([&](const Party& stand_in) { parties.push_back(stand_in.id); });
    for (const PartyId party : parties) add(party);
  }

  void add_cooldowns(const PlayerId& id) {
    if (!cooling_.insert(id).second) return;
    const State& own = slices_.of(id);
    own.cooldowns.table().for_each([&](const auto& row) { records_.push_back({row.value}); });
    if (const Misses* misses = own.player_misses.find(id, own.time))
      records_.push_back({PlayerMisses{id, *misses}});
  }

  void follow(const PlayerId& id) {
    if (id.empty() || !followed_.insert(id).second) return;
    add_invites(id, &Player::sent);
    const std::vector<PlayerId> senders = add_invites(id, &Player::received);
    add_other_parties(id);
    add_cooldowns(id);
    if (is_lean_) return;
    for (const PlayerId& sender : senders) add(sender);
    std::vector<PlayerId> targets;
    for (const PendingInvite* sent : slices_.of(id).player(id).sent) targets.push_back(sent->to);
    for (const PlayerId& target : targets) keep(slices_.of(target).player(target));
  }

  void add(const Commit& commit, bool under_any_rules) {
    const std::optional<PartyId> actors = add(commit.request.actor);
    const auto is_teammate = [&](const PlayerId& sender) {
      return actors && std::ranges::count(members_.at(*actors), sender) > 0;
    };
    std::set<PlayerId> players;
    std::set<PartyId> parties;
    for_each_of<PlayerId>(commit, [&](const PlayerId& player) { players.insert(player); });
    for_each_of<PartyId>(commit, [&](PartyId party) { parties.insert(party); });
    for (const PlayerId& player : players) {
      add_invites(player, &Player::sent);
      add_invites(player, &Player::received, is_teammate);
      if (const std::optional<PartyId> own = add(player)) parties.insert(*own);
      if (under_any_rules) follow(player);
    }
    for (const PartyId party : parties) {
      const std::vector<PlayerId>& members = add(party);
      if (under_any_rules) std::ranges::for_each(members, std::bind_front(&Gatherer::follow, this));
    }
    add_what_it_looks_up(commit.request);
  }

  /// Returns its members.
  const std::vector<PlayerId>& add(PartyId id) {
    const auto [known, is_new] = members_.try_emplace(id);
    if (!is_new) return known->second;
    const State& own = slices_.of(id);
    const PartyRecord* party = own.parties.find(id);
    if (party == nullptr) return known->second;
    StoredParty record = stored(*party);
    own.invites.for_each([&](const InviteRecord& invite) { keep(stored(invite)); });
    own.codes.for_each([&](const JoinCode& code) { keep(code); });
    own.entries.for_each([&](const Entry& entry) { keep(entry); });
    own.tickets.for_each([&](const Ticket& ticket) { keep(ticket); });
    const bool has_match = party->state == PartyState::playing ||
                           (party->entry && own.entries.find(*party->entry)->confirm_by);
    for (Member& member : record.party.members) {
      known->second.push_back(member.id);
      if (member.online && is_lean_ && !has_match) continue;
      const State& theirs = slices_.of(member.id);
      const Player& player = theirs.player(member.id);
      member.name = player.name.str();
      member.online = !player.absence;
      has_match ? add_match(keep_with_ticket(player, theirs)) : keep(player);
    }
    records_.push_back({std::move(record)});
    return known->second;
  }

  void add_what_it_looks_up(const Request& request) {
    const Command& command = request.command;
    if (!request.actor.empty()) add_cooldowns(request.actor);
    if (is_command<Accept, Decline>(command)) {
      for (const PlayerId& sender : add_invites(request.actor, &Player::received)) add(sender);
    }
    if (std::holds_alternative<AskToJoin>(command)) add_other_parties(request.actor);
    if (const auto* revoke = std::get_if<Revoke>(&command); revoke != nullptr && revoke->target)
      for (const PlayerId& sender : add_invites(*revoke->target, &Player::received)) add(sender);
    // It can name what belongs to others by its id alone.
    if (request.actor.empty()) add_match(std::string{match_in(command)});
    for_each_of<InviteId, CodeId, EntryId>(command, [&](auto id) {
      if (!kept_.contains(id)) add_other(id);
    });
    if (const auto* join = std::get_if<Join>(&command); join != nullptr && !join->source.empty())
      add_other(CodeSource{join->source});
  }

  void add_other(const Mention& other) {
    if (const auto* match = std::get_if<MatchName>(&other)) {
      add_match(match->id);
      return;
    }
    if (const auto* from = std::get_if<CodeSource>(&other)) {
      const State& own = slices_.of(other);
      if (const Misses* misses = own.source_misses.find(from->source, own.time))
        records_.push_back({SourceMisses{from->source, *misses}});
      return;
    }
    for (const Mention& owner : slices_.owners_of(other)) {
      if (const auto* player = std::get_if<PlayerId>(&owner)) add_invites(*player, &Player::sent);
      if (const auto* party = std::get_if<PartyId>(&owner)) add(*party);
    }
  }

  void keep(const Player& player) {
    if (!player.id.empty() && kept_.emplace(player.id).second) records_.push_back({stored(player)});
  }
  void keep(const auto& record) {
    if (kept_.emplace(record.id).second) records_.push_back({record});
  }

  Slices& slices_;
  bool is_lean_ = false;
  std::vector<Record> records_;
  std::set<std::variant<PlayerId, InviteId, CodeId, EntryId, TicketId, MatchName>> kept_;
  std::set<PlayerId> profiled_;
  std::set<PlayerId> suspended_;
  /// The players of the matches among the records.
  std::vector<PlayerId> seated_;
  std::set<PlayerId> followed_;
  /// Those whose cooldowns and wrong codes are among the records.
  std::set<PlayerId> cooling_;
  std::map<PartyId, std::vector<PlayerId>> members_;
};

}  // namespace

std::shared_ptr<State> excerpt(Slices& slices, Position position, const Subjects& subjects) {
  std::shared_ptr<State> state = slices.go_to(position);
  Gatherer gatherer{slices};
  gatherer.gather(subjects);
  std::move(gatherer).restore_into(*state);
  return state;
}

}  // namespace partylog
