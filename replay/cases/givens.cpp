#include "replay/cases/givens.hpp"

#include "engine/validation.hpp"
#include "projections/state/invariants.hpp"
#include "replay/narration/wording.hpp"
#include "replay/rerun/sandbox.hpp"

namespace partylog {
namespace {

using Given = std::variant<StoredPlayer, StoredParty, PendingInvite, JoinCode, Entry, Ticket,
                           PlayerMisses, SourceMisses, Cooldown, LiveMatch, Suspension>;
constexpr std::array<std::string_view, std::variant_size_v<Given>> kind_names{
    "player",        "party",         "invite",   "code",  "entry",     "ticket",
    "player_misses", "source_misses", "cooldown", "match", "suspension"};

/// Calls `visit(kind_name, content)`, unless a case cannot have such a record.
void visit_given(auto& record, const auto& visit) {
  std::visit(
      [&]<class Kind>(Kind& content) {
        constexpr std::size_t index = boost::mp11::mp_find<Given, std::remove_const_t<Kind>>::value;
        if constexpr (index < kind_names.size()) visit(kind_names[index], content);
      },
      record.content);
}

/// A party's fields stand beside its record's own.
void for_each_flat_field(auto& content, const auto& visit) {
  for_each_field(content, [&]<class Field>(std::string_view name, Field& field) {
    if constexpr (std::is_same_v<std::remove_const_t<Field>, Party>) {
      for_each_field(field, visit);
    } else {
      visit(name, field);
    }
  });
}

std::string id_in(const auto& content) { return fmt::to_string(content.id); }
std::string id_in(const StoredParty& stored) { return fmt::to_string(stored.party.id); }
std::string id_in(const PlayerMisses& misses) { return misses.player.str(); }
std::string id_in(const SourceMisses& misses) { return misses.source; }
std::string id_in(const Cooldown& cooldown) {
  return cooldown.target
             ? fmt::format("{} for player {}", cooldown.player, *cooldown.target)
             : fmt::format("{} for party {}", cooldown.player, cooldown.party.value_or(PartyId{}));
}

// `strip` takes out what `complete` can put back, and returns whether anything is left.

bool strip(auto& /*content*/) { return true; }
bool strip(StoredPlayer& player) {
  return !player.name.empty() || !player.sessions.empty() || player.absence;
}
bool strip(StoredParty& stored) {
  Party& party = stored.party;
  stored.authors.clear();
  party.max_size = 0;
  party.roster_version = Party{}.roster_version;
  party.presence_sequence = 0;
  for (Member& member : party.members)
    member = {.id = member.id,
              .ready = member.ready,
              .properties = member.properties,
              .data = member.data,
              .host_data = member.host_data};
  return true;
}
bool strip(Ticket& ticket) {
  ticket.token = {};
  return ticket.state == TicketState::matched;
}

void complete(State& state, Record record) {
  if (auto* stored = std::get_if<StoredParty>(&record.content)) {
    stored->party.max_size = size_limit(stored->own_max_size, state.rules);
    for (Member& member : stored->party.members) {
      member.name = state.player(member.id).name.str();
      member.online = !state.player(member.id).absence;
    }
  }
  if (auto* ticket = std::get_if<Ticket>(&record.content)) ticket->token = sandbox_token;
  const auto* queued = std::get_if<Entry>(&record.content);
  const Entry entry = queued != nullptr ? *queued : Entry{};
  restore(state, std::move(record));
  for (const auto& [ticket, player] : entry.tickets)
    restore(state, {Ticket{ticket, entry.id, player}});
}

void drop_defaults(json::object& object, const json::object& defaults) {
  json::object kept;
  for (auto& [name, value] : object) {
    const json::value* usual = defaults.if_contains(name);
    if (usual == nullptr || *usual != value) kept.emplace(name, std::move(value));
  }
  object = std::move(kept);
}

json::object flat_json(const auto& content) {
  json::object object;
  if constexpr (requires { content.provisional; }) add_fields(object, content.party);
  add_fields(object, content);
  if constexpr (requires { content.provisional; }) object.erase("party");
  return object;
}

}  // namespace

std::string key_of(const Record& record) {
  std::string key;
  visit_given(record, [&](std::string_view kind, const auto& content) {
    key = fmt::format("{} {}", kind, id_in(content));
  });
  return key;
}

void add_given(Givens& givens, Record record) {
  bool is_kept = false;
  visit_given(record, [&](std::string_view /*kind*/, auto& content) { is_kept = strip(content); });
  const std::string key = key_of(record);
  if (is_kept) {
    givens[key] = std::move(record);
  } else {
    givens.erase(key);
  }
}

Givens givens_of(const State& state) {
  Givens givens;
  for_each_record(
      state, [&](Record record) { add_given(givens, std::move(record)); }, RecordOrder::restorable);
  return givens;
}

std::vector<const Givens::value_type*> in_order(const Givens& givens) {
  std::vector<const Givens::value_type*> ordered;
  for (const auto& given : givens) ordered.push_back(&given);
  // A shorter key first, so that ids are in the order of their numbers.
  std::ranges::sort(ordered, {}, [](const Givens::value_type* given) {
    return std::tuple{given->second.content.index(), given->first.size(),
                      std::string_view{given->first}};
  });
  return ordered;
}

std::shared_ptr<State> state_of(const Givens& givens, const Rules& rules, Time time) {
  if (givens.size() > limits::case_records)
    throw InputError(
        fmt::format("a case holds at most {} records at a time", limits::case_records));
  auto state = std::make_shared<State>();
  state->position = Position{1};
  state->time = time;
  state->rules = rules;
  try {
    for (const auto* given : in_order(givens)) complete(*state, given->second);
    for (const Player* player : state->players.sorted()) {
      if (state->is_forgettable(*player)) state->players.erase(PlayerId{player->id});
    }
    check_invariants(*state);
  } catch (const DamageError& error) {
    throw InputError(fmt::format("what is given does not fit together: {}", fault_in(error)));
  }
  return state;
}

json::object given_json(const Record& record) {
  json::object line;
  visit_given(record, [&]<class Kind>(std::string_view kind, const Kind& content) {
    json::object fields = flat_json(content);
    drop_defaults(fields, flat_json(Kind{}));
    if (json::value* members = fields.if_contains("members")) {
      for (json::value& member : members->get_array())
        drop_defaults(member.get_object(), flat_json(Member{}));
    }
    line["given"] = kind;
    line.insert(fields.begin(), fields.end());
  });
  return line;
}

Record take_given(JsonReader& reader) {
  Record record;
  Given given;
  const std::size_t kind = choose(reader.require<std::string>("given"), kind_names, "kind");
  emplace_alternative(given, kind, [&](auto& content) {
    for_each_flat_field(content,
                        [&](std::string_view name, auto& field) { reader.take(name, field); });
    record.content = std::move(content);
  });
  reader.finish();
  for_each_of<PlayerId>(record, [](const PlayerId& id) { validate_player("a player's id", id); });
  // A ticket that is still queued comes with its entry.
  if (auto* ticket = std::get_if<Ticket>(&record.content)) ticket->state = TicketState::matched;
  return record;
}

}  // namespace partylog
