#include "replay/history/teammates.hpp"

#include <map>

#include <partylog/replay/past.hpp>

#include "replay/history/roster.hpp"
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
    auto seats = Roster{log_, index_, *party, position}.seats();
    const Time own = seats[player_].joined_at;
    for (const auto& [member, seat] : seats) meet(member, std::max(own, seat.joined_at), position);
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
      const Roster roster{log_, index_, *party_, commit.position + 1};
      for (const auto& member : roster.seats()) meet(member.first, commit.at, commit.position);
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
