#include "projections/state/party_change.hpp"

#include "log/describe/reflect.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

/// Null if there is no difference.
std::shared_ptr<const TextMap> shared_patch(const std::shared_ptr<const TextMap>& from,
                                            const std::shared_ptr<const TextMap>& to) {
  if (from == to) return nullptr;
  TextMap changes = patch_between(or_empty(from), or_empty(to));
  return changes.empty() ? nullptr : std::make_shared<TextMap>(std::move(changes));
}

bool differ(const Member& one, const Member& other) {
  static_assert(has_field_count<Member, 8>);
  return one.name != other.name || one.online != other.online || one.ready != other.ready ||
         one.joined_at != other.joined_at || one.properties != other.properties ||
         shared_patch(one.data, other.data) || shared_patch(one.host_data, other.host_data);
}

/// Calls `visit(map, other_map)` with each map of a party or a member, and the same one of `other`.
template <class Holder>
void for_each_map(Holder& holder, const std::type_identity_t<Holder>& other, const auto& visit) {
  visit(holder.data, other.data);
  visit(holder.host_data, other.host_data);
  if constexpr (std::is_same_v<Holder, Party>) visit(holder.tags, other.tags);
}

/// Leaves in each of its maps only what differs from `from`.
void keep_changes(auto& holder, const auto& from) {
  for_each_map(holder, from, [](auto& map, const auto& old) { map = shared_patch(old, map); });
}

/// Undoes `keep_changes`.
void apply_changes(auto& holder, const auto& from) {
  for_each_map(holder, from, [](auto& map, const auto& old) { map = patched(old, or_empty(map)); });
}

}  // namespace

PartyChange change_between(const Party& from, const Party& to) {
  PartyChange change{to};
  Party& party = change.party;
  keep_changes(party, from);
  party.members.clear();
  auto next = to.members.begin();
  for (const Member& member : from.members) {
    if (next == to.members.end() || next->id != member.id) {
      change.left.push_back(member.id);
      continue;
    }
    if (differ(member, *next)) keep_changes(party.members.emplace_back(*next), member);
    ++next;
  }
  party.members.insert(party.members.end(), next, to.members.end());
  return change;
}

Party changed(const Party& from, const PartyChange& change) {
  Party party = change.party;
  apply_changes(party, from);
  party.members = from.members;
  std::erase_if(party.members, [&](const Member& member) {
    return std::ranges::count(change.left, member.id) > 0;
  });
  for (Member member : change.party.members) {
    const auto old = std::ranges::find(party.members, member.id, &Member::id);
    if (old != party.members.end()) apply_changes(member, *old);
    (old != party.members.end() ? *old : party.members.emplace_back()) = std::move(member);
  }
  return party;
}

}  // namespace partylog
