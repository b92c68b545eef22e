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

bool differ_but_for_data(const Member& one, const Member& other) {
  static_assert(has_field_count<Member, 7>);
  return one.name != other.name || one.online != other.online || one.ready != other.ready ||
         one.joined_at != other.joined_at || one.properties != other.properties;
}

}  // namespace

PartyChange change_between(const Party& from, const Party& to) {
  PartyChange change{to};
  Party& party = change.party;
  party.data = shared_patch(from.data, to.data);
  party.tags = shared_patch(from.tags, to.tags);
  party.members.clear();
  auto next = to.members.begin();
  for (const Member& member : from.members) {
    if (next == to.members.end() || next->id != member.id) {
      change.left.push_back(member.id);
      continue;
    }
    auto data = shared_patch(member.data, next->data);
    if (data || differ_but_for_data(member, *next))
      party.members.emplace_back(*next).data = std::move(data);
    ++next;
  }
  party.members.insert(party.members.end(), next, to.members.end());
  return change;
}

Party changed(const Party& from, const PartyChange& change) {
  Party party = change.party;
  party.data = patched(from.data, or_empty(party.data));
  party.tags = patched(from.tags, or_empty(party.tags));
  party.members = from.members;
  std::erase_if(party.members, [&](const Member& member) {
    return std::ranges::count(change.left, member.id) > 0;
  });
  for (Member member : change.party.members) {
    const auto old = std::ranges::find(party.members, member.id, &Member::id);
    if (old != party.members.end()) member.data = patched(old->data, or_empty(member.data));
    (old != party.members.end() ? *old : party.members.emplace_back()) = std::move(member);
  }
  return party;
}

}  // namespace partylog
