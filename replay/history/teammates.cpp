#include "replay/history/teammates.hpp"

#include <set>

#include <partylog/replay/past.hpp>

#include "replay/history/search.hpp"

namespace partylog {
namespace {

/// Follows one player's history.
class TeammateTracker {
 public:
  TeammateTracker(Log& log, Index& index, const PlayerId& player)
      : log_(log), index_(index), player_(player) {}

  /// The player was in `party` just before `position`.
  void begin(std::optional<PartyId> party, Position position) {
    party_ = party;
    if (!party) return;
    std::map<PlayerId, Time> roster = roster_before(log_, index_, *party, position);
    const Time own = roster[player_];
    for (const auto& [member, joined_at] : roster) meet(member, std::max(own, joined_at), position);
  }

  void follow(const Commit& commit) {
    const std::optional<PartyId> before = party_;
    for (const Event& event : commit.events) {
      if (removes(event, player_)) {
        while (!open_.empty()) part(open_.begin()->first, commit.at);
      } else if (const auto removal = removal_by(event)) {
        part(*removal->player, commit.at);
      }
      party_ = party_after(event, player_, party_);
    }
    if (!party_) return;
    if (party_ != before) {
      for (const auto& member : roster_before(log_, index_, *party_, commit.position + 1))
        meet(member.first, commit.at, commit.position);
      return;
    }
    for (const Event& event : commit.events) {
      const PlayerId* arrival = event.party == party_ ? arrival_by(event) : nullptr;
      if (arrival != nullptr) meet(*arrival, commit.at, commit.position);
    }
  }

  std::vector<Teammate> take() { return std::move(found_); }

 private:
  void meet(const PlayerId& other, Time at, Position position) {
    if (other == player_) return;
    open_[other] = found_.size();
    found_.push_back({other, party_.value_or(PartyId{}), at, {}, position});
  }

  void part(const PlayerId& other, Time at) {
    if (const auto open = open_.extract(other)) found_[open.mapped()].to = at;
  }

  Log& log_;
  Index& index_;
  const PlayerId& player_;
  std::optional<PartyId> party_;
  std::vector<Teammate> found_;
  /// The places in `found_` of those who are in the party now.
  std::map<PlayerId, std::size_t> open_;
};

}  // namespace

std::map<PlayerId, Time> roster_before(Log& log, Index& index, PartyId party, Position position) {
  std::map<PlayerId, Time> roster;
  std::set<PlayerId> settled;
  const auto note_until_creation = [&](const Commit& commit) {
    for (auto event = commit.events.rbegin(); event != commit.events.rend(); ++event) {
      if (event->party != party) continue;
      if (const auto removal = removal_by(*event)) settled.insert(*removal->player);
      if (const PlayerId* arrival = arrival_by(*event);
          arrival != nullptr && settled.insert(*arrival).second)
        roster[*arrival] = commit.at;
      if (is_any<Created>(*event)) return true;
    }
    return false;
  };
  Mentions mentions{log, index, party, base_of(log).head.position};
  if (mentions.last_before(position, note_until_creation) != nullptr) return roster;

  const Projection base = beginning_of(log);
  if (const Party* at_base = base.state->parties.find(party)) {
    for (const Member& member : at_base->members) {
      if (!settled.contains(member.id)) roster[member.id] = member.joined_at;
    }
  }
  return roster;
}

std::vector<Teammate> teammates(Log& log, const PlayerId& player, std::optional<Time> since,
                                std::optional<Time> until) {
  log.catch_up();
  const auto index = std::make_shared<Index>(log);
  const Extent extent = extent_of(log);
  if (until && *until < extent.first_at) return {};
  TeammateTracker tracker{log, *index, player};
  // It has no end, since the first commit past the window also shows where the player stood.
  Search search{log, index, {.player = player, .since = since}};
  const Commit* commit = search.next();
  commit != nullptr ? tracker.begin(search.party_before(), commit->position)
                    : tracker.begin(search.party_after(), extent.last + 1);
  for (; commit != nullptr && commit->at <= until.value_or(commit->at); commit = search.next())
    tracker.follow(*commit);
  return tracker.take();
}

}  // namespace partylog
