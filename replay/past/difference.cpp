#include <map>

#include <fmt/ranges.h>

#include <partylog/replay/difference.hpp>

#include "engine/config/rule_text.hpp"
#include "log/text/text.hpp"
#include "projections/json.hpp"
#include "projections/state/describe.hpp"
#include "projections/state/text_map.hpp"
#include "replay/narration/wording.hpp"
#include "replay/past/differing_rules.hpp"

namespace partylog {
namespace {

std::vector<PendingInvite> only_in(const View& one, const View& other) {
  std::vector<PendingInvite> invites;
  std::ranges::set_difference(one.invites(), other.invites(), std::back_inserter(invites), {},
                              &PendingInvite::id, &PendingInvite::id);
  return invites;
}

Moment moment_of(const View& state) {
  const Position position = state.cursor().position;
  return {position, position == Position{} ? std::nullopt : std::optional{state.time()}};
}

void add_lobby_changes(const Party& before, const Party& after, std::vector<std::string>& changes) {
  const auto add_data = [&](std::string_view whose, const auto& was, const auto& is) {
    if (const TextMap keys = patch_between(or_empty(was), or_empty(is)); !keys.empty())
      changes.push_back(fmt::format("{}: {}", whose, listed_data(keys)));
  };
  if (after.access != before.access)
    changes.push_back(fmt::format("its access is {}, no longer {}", after.access, before.access));
  if (after.listed != before.listed)
    changes.emplace_back(after.listed ? "it is listed" : "it is unlisted");
  add_data("data", before.data, after.data);
  add_data("tags", before.tags, after.tags);
  add_data("host data", before.host_data, after.host_data);
  for (const Member& is : after.members) {
    const Member* was = before.member(is.id);
    if (was == nullptr) continue;
    add_data(fmt::format("data of {}", is.id), was->data, is.data);
    add_data(fmt::format("host data of {}", is.id), was->host_data, is.host_data);
  }
  if (!std::ranges::equal(before.requests, after.requests, {}, &JoinRequest::player,
                          &JoinRequest::player))
    changes.push_back("asking to join: " + listed(after.requests, &JoinRequest::player));
  if (after.banned != before.banned)
    changes.push_back("banned: " + listed(after.banned, std::identity{}));
  if (after.ready_check_ends_at != before.ready_check_ends_at)
    changes.emplace_back(after.ready_check_ends_at ? "a ready check is running"
                                                   : "the ready check has ended");
}

std::vector<std::string> changes_between(const Party& before, const Party& after) {
  std::vector<std::string> changes;
  for (const Member& was : before.members) {
    const Member* is = after.member(was.id);
    if (is == nullptr) {
      changes.push_back(fmt::format("{} is out", was.id));
      continue;
    }
    if (is->online != was.online)
      changes.push_back(fmt::format("{} is {}", was.id, is->online ? "online" : "offline"));
    if (is->ready != was.ready)
      changes.push_back(fmt::format("{} is {}", was.id, is->ready ? "ready" : "not ready"));
  }
  for (const Member& is : after.members) {
    if (!before.has(is.id)) changes.push_back(fmt::format("{} is in", is.id));
  }
  if (after.leader != before.leader)
    changes.push_back(fmt::format("{} leads in place of {}", after.leader, before.leader));
  if (after.state != before.state)
    changes.push_back(fmt::format("it is {}, no longer {}", after.state, before.state));
  if (after.max_size != before.max_size)
    changes.push_back(fmt::format("it has {}", counted(after.max_size, "seat")));
  add_lobby_changes(before, after, changes);
  if (after.version != before.version)
    changes.push_back(fmt::format("version {} became {}", before.version, after.version));
  if (changes.empty()) changes.emplace_back("a name or a suggestion changed");
  return changes;
}

}  // namespace

std::vector<RuleDifference> differing_rules(const Rules& before, const Rules& after) {
  std::vector<RuleDifference> found;
  for (const auto& [rule, was, is] : changed_rules(before, after)) found.push_back({rule, was, is});
  return found;
}

Difference difference(const View& before, const View& after) {
  Difference found{.new_invites = only_in(after, before),
                   .ended_invites = only_in(before, after),
                   .from = moment_of(before),
                   .to = moment_of(after)};
  // Before a log begins it has no rules that could differ.
  if (before.cursor().position != Position{} && after.cursor().position != Position{})
    found.rules = differing_rules(before.rules(), after.rules());

  std::map<PartyId, std::pair<const Party*, const Party*>> parties;
  for (const Party* party : before.parties()) parties[party->id].first = party;
  for (const Party* party : after.parties()) parties[party->id].second = party;
  const auto copy = [](const Party* party) {
    return party != nullptr ? std::optional{*party} : std::nullopt;
  };
  for (const auto& [id, pair] : parties) {
    if (party_json(pair.first) != party_json(pair.second))
      found.parties.push_back({copy(pair.first), copy(pair.second)});
  }
  return found;
}

std::string to_sentence(const PartyDifference& difference) {
  const auto& [before, after] = difference;
  if (before && after)
    return printable(
        fmt::format("party {}: {}", after->id, fmt::join(changes_between(*before, *after), "; ")));
  if (before)
    return printable(fmt::format("party {} closed; it had {}", before->id,
                                 listed(before->members, &Member::id)));
  return after ? printable(fmt::format("party {} formed; it has {}", after->id,
                                       listed(after->members, &Member::id)))
               : "";
}

}  // namespace partylog
