#include "engine/decide/redaction.hpp"

#include "engine/decide/steps.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

class Redaction {
 public:
  Redaction(Draft& draft, const PersonalText& personal) : draft_(draft), personal_(personal) {}

  void operator()(PartyId id) {
    const PartyRecord* party = draft_.state.parties.find(id);
    if (party == nullptr) return;
    concern_ = &personal_.concern_of(id);
    redact_data(*party);
    const bool changes_properties = redact_members(*party);
    const std::optional<Settings> settings = cleaned(party->settings);
    // It would be matched on other terms than it asked for.
    if (party->entry && (changes_properties || settings || is_personal(*party->entry)))
      end_entry(draft_, *party->entry, QueueEnd::failed);
    if (settings) draft_.emit(SettingsChanged{shared(settings)}, id);

    PartyRedacted redacted{.last_match = stand_in_for(party->last_match)};
    const auto list = [&](const PlayerId& player) {
      if (personal_.players().contains(player)) redacted.players.push_back(player);
    };
    for_each_of<PlayerId>(party->banned, list);
    for_each_of<PlayerId>(party->suggested, list);
    for_each_of<PlayerId>(party->authors, list);
    if (party->code != nullptr) for_each_of<PlayerId>(party->code->barred, list);
    if (!redacted.players.empty() || !redacted.last_match.empty())
      draft_.emit(std::move(redacted), id);
  }

  void operator()(EntryId id) {
    const Entry* entry = draft_.state.entries.find(id);
    if (entry == nullptr) return;
    concern_ = &personal_.concern_of(Record{*entry});
    if (is_personal(id)) end_entry(draft_, id, QueueEnd::failed);
  }

  void operator()(TicketId id) {
    const Ticket* ticket = draft_.state.tickets.find(id);
    if (ticket == nullptr) return;
    if (const ProfileRecord* known = draft_.state.profiles.find(ticket->player);
        known != nullptr && personal_.is_named_in(known->profile))
      draft_.emit(ProfileRedacted{ticket->player});
    if (!ticket->queue.empty()) return;
    concern_ = &personal_.concern_of_match(ticket->match);
    const TextMap removals = personal_keys(ticket->data);
    const std::string match = stand_in_for(ticket->match);
    if (removals.empty() && match.empty()) return;
    draft_.emit(HandoffRedacted{id, ticket->player, match.empty() ? ticket->match : match,
                                or_empty(patched(ticket->data, removals))});
  }

  void operator()(const MatchName& name) {
    const LiveMatch* match = draft_.state.matches.find(name.id);
    if (match == nullptr) return;
    concern_ = &personal_.concern_of_match(name.id);
    // Its players and its host know it by these, so it cannot go on under others.
    if (!stand_in_for(name.id).empty() || is_personal(match->region)) {
      end_match(draft_, *match, MatchEnd::erased);
    } else if (TextMap removals = personal_keys(match->data); !removals.empty()) {
      draft_.emit(MatchDataChanged{name.id, std::move(removals)});
    }
  }

 private:
  bool is_personal(const std::string& text) const { return personal_.is_personal(text, *concern_); }
  bool is_personal(EntryId id) const {
    const Entry& entry = *draft_.state.entries.find(id);
    return cleaned(entry.settings) || cleaned(entry.properties);
  }
  bool names_them(const auto& item) const {
    return personal_.names_them(item.first, *concern_) ||
           personal_.names_them(item.second, *concern_);
  }

  /// The changes that remove each item of `map` for which `goes` is true.
  static TextMap removals(const std::shared_ptr<const TextMap>& map, const auto& goes) {
    TextMap changes;
    for (const auto& item : or_empty(map)) {
      if (goes(item)) changes[item.first] = "";
    }
    return changes;
  }

  TextMap personal_keys(const std::shared_ptr<const TextMap>& map) const {
    return removals(map, [&](const TextMap::value_type& item) {
      return is_personal(item.first) || is_personal(item.second);
    });
  }

  void redact_data(const Party& party) {
    DataChanged changed{personal_keys(party.data), personal_keys(party.tags), false,
                        personal_keys(party.host_data)};
    if (!changed.data.empty() || !changed.tags.empty() || !changed.host_data.empty())
      draft_.emit(std::move(changed), party.id);
  }

  /// Returns whether it has changed anyone's properties.
  bool redact_members(const Party& party) {
    bool changes_properties = false;
    const auto goes = [&](const auto& item) { return names_them(item); };
    for (const Member& member : party.members) {
      MemberDataChanged changed{member.id, removals(member.data, goes),
                                removals(member.host_data, goes)};
      if (!changed.data.empty() || !changed.host_data.empty())
        draft_.emit(std::move(changed), party.id);
      const std::optional<Properties> properties = cleaned(member.properties);
      if (properties)
        draft_.emit(ReadinessChanged{member.id, member.ready, shared(properties)}, party.id);
      changes_properties |= properties.has_value();
    }
    return changes_properties;
  }

  // These three are empty if nothing has to change.

  std::optional<Settings> cleaned(const std::shared_ptr<const Settings>& settings) const {
    if (!settings) return std::nullopt;
    Settings clean = *settings;
    bool changes = false;
    for_each_of<std::string>(clean, [&](std::string& text) {
      if (!is_personal(text)) return;
      text.clear();
      changes = true;
    });
    if (clean.mode == Mode::fleet_allocation && clean.fleet.empty()) clean.mode = Settings{}.mode;
    return changes ? std::optional{clean} : std::nullopt;
  }

  std::optional<Properties> cleaned(const std::shared_ptr<const Properties>& properties) const {
    if (!properties) return std::nullopt;
    Properties clean = *properties;
    const auto goes = [&](const auto& item) { return names_them(item); };
    const bool loses_attributes = personal_.names_them(clean.attributes, *concern_);
    if (loses_attributes) clean.attributes = {};
    const std::size_t lost = std::erase_if(clean.string_properties, goes) +
                             std::erase_if(clean.numeric_properties, goes);
    return loses_attributes || lost > 0 ? std::optional{clean} : std::nullopt;
  }

  /// It differs from the id's disguise, so a `rematch` that names the old id stays refused.
  std::string stand_in_for(const std::string& match) const {
    if (!personal_.names_them(match, personal_.concern_of_match(match))) return {};
    return personal_.disguised("\n" + match);
  }

  Draft& draft_;
  const PersonalText& personal_;
  const Concern* concern_ = nullptr;
};

}  // namespace

Decision decide_redaction(const State& state, const Holder& holder, const PersonalText& personal,
                          Time now, Oracle& oracle) {
  const Request request{.command = Redact{}};
  Draft draft{state, state.rules, request, now, oracle, {}};
  std::visit(Redaction{draft, personal}, holder);
  settle_matches(draft);
  cancel_outdated_ready_checks(draft);
  return std::move(draft).finish(accepted);
}

}  // namespace partylog
