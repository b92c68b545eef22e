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
    std::set<PlayerId> followed{subjects.followed.begin(), subjects.followed.end()};
    std::set<PartyId> parties{subjects.parties.begin(), subjects.parties.end()};
    if (const Commit* commit = subjects.commit) {
      for_each_of<PlayerId>(*commit, [&](const PlayerId& player) { followed.insert(player); });
      for_each_of<PartyId>(*commit, [&](PartyId party) { parties.insert(party); });
    }
    followed.erase(PlayerId{});
    for (const PlayerId& player : subjects.players) add(player);
    for (const PlayerId& player : followed) {
      if (const std::optional<PartyId> own = follow(player)) parties.insert(*own);
    }
    for (const PartyId party : parties) {
      const std::vector<PlayerId>& members = add(party);
      if (!subjects.with_members) continue;
      for (const PlayerId& member : members) follow(member);
    }
    if (subjects.commit != nullptr) add_what_it_asks_for(subjects.commit->request.command);
    for (const Mention& other : subjects.others) add_other(other);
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
    keep(player);
    if (player.ticket != nullptr) keep(*player.ticket);
    if (player.is_queued_alone()) keep(*own.entries.find(player.ticket->entry));
    if (player.party == nullptr) return std::nullopt;
    const PartyId party = player.party->id;
    add(party);
    return party;
  }

  std::optional<PartyId> follow(const PlayerId& id) {
    const std::optional<PartyId> party = add(id);
    if (!followed_.insert(id).second) return party;
    const State& own = slices_.of(id);
    std::vector<PendingInvite> invites;
    std::vector<PartyId> parties;
    own.invites.for_each([&](const InviteRecord& invite) { invites.push_back(stored(invite)); });
    own.parties.for_each([&](const Party& stand_in) { parties.push_back(stand_in.id); });
    own.cooldowns.table().for_each([&](const auto& row) { records_.push_back({row.value}); });
    if (const Misses* misses = own.player_misses.find(id, own.time))
      records_.push_back({PlayerMisses{id, *misses}});

    for (const PartyId other : parties) add(other);
    for (const PendingInvite& invite : invites) {
      keep(invite);
      add(invite.from);
      keep(slices_.of(invite.to).player(invite.to));
    }
    return party;
  }

  /// Returns its members.
  const std::vector<PlayerId>& add(PartyId id) {
    const auto [known, is_new] = members_.try_emplace(id);
    if (!is_new) return known->second;
    const State& own = slices_.of(id);
    const PartyRecord* party = own.parties.find(id);
    if (party == nullptr) return known->second;
    records_.push_back({stored(*party)});
    for (const Member& member : party->members) {
      known->second.push_back(member.id);
      keep(own.player(member.id));
    }
    own.invites.for_each([&](const InviteRecord& invite) { keep(stored(invite)); });
    own.codes.for_each([&](const JoinCode& code) { keep(code); });
    own.entries.for_each([&](const Entry& entry) { keep(entry); });
    own.tickets.for_each([&](const Ticket& ticket) { keep(ticket); });
    return known->second;
  }

  /// A command can name what belongs to others by its id alone.
  void add_what_it_asks_for(const Command& command) {
    for_each_of<InviteId, CodeId, EntryId>(command, [&](auto id) {
      if (!kept_.contains(id)) add_other(id);
    });
    if (const auto* join = std::get_if<Join>(&command); join != nullptr && !join->source.empty())
      add_other(CodeSource{join->source});
  }

  void add_other(const Mention& other) {
    if (const auto* from = std::get_if<CodeSource>(&other)) {
      const State& own = slices_.of(other);
      if (const Misses* misses = own.source_misses.find(from->source, own.time))
        records_.push_back({SourceMisses{from->source, *misses}});
      return;
    }
    for (const Mention& owner : slices_.owners_of(other)) {
      if (const auto* player = std::get_if<PlayerId>(&owner)) follow(*player);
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
  std::vector<Record> records_;
  std::set<std::variant<PlayerId, InviteId, CodeId, EntryId, TicketId>> kept_;
  std::set<PlayerId> followed_;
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
