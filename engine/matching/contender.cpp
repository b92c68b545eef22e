#include "engine/matching/contender.hpp"

#include <map>

namespace partylog {
namespace {

const Profile* profile_of(const PlayerId& player, const State& state) {
  const ProfileRecord* record = state.profiles.find(player);
  return record != nullptr ? &record->profile : nullptr;
}

class MeanRating {
 public:
  void add(const Profile* profile) {
    if (profile == nullptr || !profile->rating) return;
    sum_ += *profile->rating;
    ++count_;
  }
  double value() const { return count_ > 0 ? sum_ / count_ : 0; }

 private:
  double sum_ = 0;
  int count_ = 0;
};

/// `profile` must suffice. Each value is behind its length, so that no two lists give one text.
std::string attributes_of(const Profile* profile, const QueueRules& queue) {
  std::string text;
  for (const std::string& key : queue.same) {
    const std::string& value = profile->attributes.at(key);
    text.append(std::to_string(value.size())).append(":").append(value);
  }
  return text;
}

}  // namespace

void Company::add(const PlayerId& player, const Profile* profile) {
  players_.push_back(cached_hash(player));
  if (profile == nullptr || profile->avoid.empty()) return;
  for (const AvoidedId& id : profile->avoid) {
    avoided_.push_back(cached_hash(id));
    avoided_bits_ |= std::uint64_t{1} << cached_hash(id) % 64U;
  }
  std::ranges::sort(avoided_);
}

std::optional<Contender> contender_for(const Entry& entry, const QueueRules& queue,
                                       const State& state) {
  if (!takes_party_of(queue, entry.tickets.size())) return std::nullopt;
  Contender contender{entry.id, entry.queued_at, static_cast<int>(entry.tickets.size())};
  const Party* party = entry.party ? state.parties.find(*entry.party) : nullptr;
  boost::container::small_vector<const Properties*, 8> properties;
  MeanRating rating;
  for (const TicketHolder& holder : entry.tickets) {
    const Profile* profile = profile_of(holder.player, state);
    if (!suffices(profile, queue)) return std::nullopt;
    std::string attributes = attributes_of(profile, queue);
    if (!properties.empty() && attributes != contender.pool.attributes) return std::nullopt;
    contender.pool.attributes = std::move(attributes);
    contender.company.add(holder.player, profile);
    rating.add(profile);
    properties.push_back(queued_properties(entry, holder.player, party).get());
  }
  contender.pool.queue = entry.queue();
  contender.rating = rating.value();
  contender.pings =
      queue.max_ping ? pings_of({properties.data(), properties.size()}) : std::vector<Ping>(1);
  const double worst = allowance_after(never, queue).ping;
  std::erase_if(contender.pings, [&](const Ping& ping) { return ping.milliseconds > worst; });
  if (contender.pings.empty()) return std::nullopt;
  return contender;
}

std::optional<OpenMatch> open_match_for(const LiveMatch& match, const QueueRules& queue,
                                        const State& state) {
  OpenMatch open{.id = match.id, .region = match.region};
  Seating& seating = open.seating;
  std::map<EntryId, MeanRating> ratings;
  for (const Seat& seat : match.seats) {
    const Profile* profile = profile_of(seat.player, state);
    if (suffices(profile, queue)) open.pool = {match.queue, attributes_of(profile, queue)};
    seating.company.add(seat.player, profile);
    ratings[seat.entry].add(profile);
  }
  if (open.pool.queue.empty()) return std::nullopt;
  seating.teams.resize(static_cast<std::size_t>(match.teams));
  for (const Seat& seat : match.seats) {
    const double rating = ratings[seat.entry].value();
    TeamLoad& team = seating.teams[static_cast<std::size_t>(seat.team)];
    team = {team.players + 1, team.ratings + rating};
    seating.lowest = std::min(seating.lowest, rating);
    seating.highest = std::max(seating.highest, rating);
  }
  return open;
}

}  // namespace partylog
