#include "projections/finding.hpp"

#include <cmath>

#include <boost/container/flat_set.hpp>
#include <fmt/format.h>

#include <partylog/log/errors.hpp>
#include <partylog/log/limits.hpp>

#include "log/requirements.hpp"
#include "log/text/text.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

void check_count(std::string_view name, std::size_t count, std::string_view of, std::size_t most) {
  require(count <= most, "{} has {} {}; the limit is {}", name, count, of, most);
}

bool has_tags_for(const TextMap& tags, const PartySearch& search) {
  return std::ranges::includes(tags, search.tags) &&
         std::ranges::all_of(search.ranges, [&](const auto& wanted) {
           const auto tag = tags.find(wanted.first);
           const auto value = tag == tags.end() ? std::nullopt : finite_number(tag->second);
           return value && wanted.second.min.value_or(*value) <= *value &&
                  *value <= wanted.second.max.value_or(*value);
         });
}

bool suits(const PartyRecord& party, const PartySearch& search) {
  if (search.player && (party.has(*search.player) || party.has_banned(*search.player)))
    return false;
  return (!search.open || party.access == PartyAccess::open) &&
         has_tags_for(or_empty(party.tags), search);
}

std::optional<std::set<PartyId>> parties_of_friends(const State& state, const PartySearch& search) {
  if (!search.friends) return std::nullopt;
  std::set<PartyId> parties;
  for (const PlayerId& player : *search.friends) {
    if (const Party* party = state.player(player).party) parties.insert(party->id);
  }
  return parties;
}

}  // namespace

Hides blocked_for(const std::optional<PlayerId>& player, const std::vector<PlayerId>& blocked,
                  const View::Blocks* blocks) {
  if (!player) blocks = nullptr;
  if (blocked.empty() && blocks == nullptr) return {};
  return [&player, blocks,
          listed = boost::container::flat_set<PlayerId>(blocked.begin(), blocked.end())](
             const Party& party) {
    return std::ranges::any_of(party.members, [&](const Member& member) {
      return listed.contains(member.id) || (blocks != nullptr && (*blocks)(member.id, *player));
    });
  };
}

void validate(const PartySearch& search) {
  check_range("limit", search.limit, 1, limits::parties_found);
  check_range("seats", search.seats, 0, limits::largest_party);
  check_count("tags", search.tags.size(), "keys", limits::data_keys);
  check_count("ranges", search.ranges.size(), "keys", limits::data_keys);
  if (search.friends)
    check_count("friends", search.friends->size(), "players", limits::friends_in_search);
  for (const auto& [key, range] : search.ranges) {
    if (range.min.value_or(-HUGE_VAL) <= range.max.value_or(HUGE_VAL)) continue;
    throw InputError(
        fmt::format("ranges: the min of {} must not be above its max", quoted_input(key)));
  }
  const bool goes_on_by_seats = search.order == PartyOrder::fullest && search.after != PartyId{};
  if (goes_on_by_seats != search.after_seats.has_value())
    throw InputError(
        "give 'after_seats' if, and only if, the order fullest goes on 'after' a party");
}

std::vector<Listing> find_parties(const State& state, const PartySearch& search,
                                  const Hides& hides) {
  std::vector<Listing> found;
  int hidden = 0;
  const auto consider = [&](PartyId id, int free_seats) {
    const PartyRecord& party = *state.parties.find(id);
    if (!suits(party, search)) return true;
    if (hides && hides(party)) return ++hidden < limits::parties_hidden;
    found.push_back({id, party.leader, party.access, static_cast<int>(party.members.size()),
                     party.max_size, party.tags, free_seats});
    return std::ssize(found) < search.limit;
  };
  state.finder.for_each_candidate(search, consider, parties_of_friends(state, search));
  return found;
}

std::optional<PartyId> party_to_join(const State& state, const PlayerId& player,
                                     const TextMap& tags, const Hides& hides) {
  const PartySearch search{
      .tags = tags, .player = player, .limit = 1, .order = PartyOrder::fullest, .open = true};
  const std::vector<Listing> found = find_parties(state, search, [&](const Party& party) {
    return state.parties.find(party.id)->last_to_leave == cached_hash(player) ||
           (hides && hides(party));
  });
  return found.empty() ? std::nullopt : std::optional{found.front().id};
}

}  // namespace partylog
