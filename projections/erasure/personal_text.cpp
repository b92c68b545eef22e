#include "projections/erasure/personal_text.hpp"

#include "log/describe/free_text.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "projections/state/authorship.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

/// What a `Redact` has to go through to reach the text of `record`.
std::optional<Holder> holder_of(const Record& record, const State& state) {
  const auto& content = record.content;
  if (const auto* stored = std::get_if<StoredParty>(&content)) return stored->party.id;
  if (const auto* ticket = std::get_if<Ticket>(&content)) return ticket->id;
  if (const auto* match = std::get_if<LiveMatch>(&content)) return MatchName{match->id};
  if (const auto* profile = std::get_if<Profile>(&content))
    return state.player(profile->player).ticket->id;
  if (const auto* entry = std::get_if<Entry>(&content))
    return entry->party ? Holder{*entry->party} : Holder{entry->id};
  return std::nullopt;
}

constexpr std::string_view erased_prefix = "erased-";
constexpr std::string_view unknown_prefix = "unknown-";

std::size_t hash_of_text(std::string_view text) { return std::hash<std::string_view>{}(text); }

std::span<const Words::Owner> owners_in(const Concern& concern) {
  return {concern.players.sequence().data(), concern.players.size()};
}

/// These name the players whether or not the log knows them.
bool lists_the_erased(const Commit& commit) {
  return is_command<Erase, Forget>(commit.request.command);
}

/// Anyone can ask to join any party, so that does not make it concern them.
bool is_about_asking(const Event& event) {
  return event.as<JoinRequested>() != nullptr || event.as<RequestEnded>() != nullptr ||
         event.as<CooldownStarted>() != nullptr;
}

}  // namespace

bool is_pseudonym(const PlayerId& player) { return player.str().starts_with(erased_prefix); }

PersonalText::PersonalText(const std::vector<PlayerId>& players, Log& log, Position last,
                           const Job& job, Holders* holders, std::size_t capacity)
    : key_(random_secret()), capacity_(capacity) {
  players_.add(players);
  everyone_ = named_in(players);
  unknown_.insert(everyone_.players.begin(), everyone_.players.end());
  const Projection base = beginning_of(log);
  const auto for_each_commit = [&](const auto& visit) {
    for (CommitReader reader{log, base.head}; reader.head().position < last && reader.advance();) {
      job.reached(reader.head().position, last);
      if (!lists_the_erased(reader.commit())) visit(reader.commit());
    }
  };
  learn_from(*base.state);
  for_each_commit([&](const Commit& commit) { learn_from(commit); });
  for (const auto& [id, owner] : players_) {
    // A mistyped id may be an ordinary word.
    if (is_distinctive(id)) {
      words_.add(id, owner, Words::Reach::everywhere);
    } else if (is_known(id)) {
      words_.add(id, owner);
    }
  }
  compare_with(*base.state, holders);
  for_each_commit([&](const Commit& commit) {
    compare_with(commit);
    if (holders != nullptr) holders->observe(commit, is_suspect(commit));
  });
}

bool PersonalText::is_known(const PlayerId& player) const {
  const auto owner = players_.number_of(player);
  return owner && !unknown_.contains(*owner);
}

std::string PersonalText::disguised(std::string_view text) const {
  constexpr std::size_t kept_bytes = 8;
  const Hash hash = sha256({key_, text});
  return to_hex(std::span{hash}.first(kept_bytes));
}

PlayerId PersonalText::pseudonym_of(const PlayerId& player) const {
  return std::string{is_known(player) ? erased_prefix : unknown_prefix} +
         disguised("\t" + player.str());
}

bool PersonalText::stands_for_unknown(const PlayerId& pseudonym) {
  return pseudonym.str().starts_with(unknown_prefix);
}

// What concerns whom.

PersonalText::Scope PersonalText::scope_of(PartyId party) {
  return {ScopeKind::party, number(party)};
}
PersonalText::Scope PersonalText::scope_of(EntryId entry) {
  return {ScopeKind::entry, number(entry)};
}
PersonalText::Scope PersonalText::scope_of(std::string_view match) {
  return {ScopeKind::match, hash_of_text(match)};
}

std::optional<PersonalText::Scope> PersonalText::scope_of(const Event& event) {
  if (const std::string_view match = match_in(event.change); !match.empty()) return scope_of(match);
  if (event.party) return scope_of(*event.party);
  if (const auto* queued = event.as<Queued>()) return scope_of(queued->entry);
  return std::nullopt;
}

std::optional<PersonalText::Scope> PersonalText::scope_of_command(const Commit& commit) {
  if (const std::string_view match = match_in(commit.request.command);
      !match.empty() && commit.request.actor.empty())
    return scope_of(match);
  for (const Event& event : commit.events) {
    if (has_free_text(event)) return scope_of(event);
  }
  const std::optional<PartyId> party = commit.party ? commit.party : commit.facts.found;
  return party ? std::optional{scope_of(*party)} : std::nullopt;
}

const Concern& PersonalText::concern_in(const std::optional<Scope>& scope) const {
  static const Concern nobody;
  const auto found = scope ? concerns_.find(*scope) : concerns_.end();
  return found == concerns_.end() ? nobody : found->second;
}

const Concern& PersonalText::concern_of(PartyId party) const { return concern_in(scope_of(party)); }

const Concern& PersonalText::concern_of(const Event& event) const {
  return concern_in(scope_of(event));
}

const Concern& PersonalText::concern_of(const Record& record) const {
  if (const auto* stored = std::get_if<StoredParty>(&record.content))
    return concern_of(stored->party.id);
  if (const auto* entry = std::get_if<Entry>(&record.content))
    return concern_in(entry->party ? scope_of(*entry->party) : scope_of(entry->id));
  if (const auto* ticket = std::get_if<Ticket>(&record.content))
    return concern_of_match(ticket->match);
  if (const auto* match = std::get_if<LiveMatch>(&record.content))
    return concern_of_match(match->id);
  return concern_in(std::nullopt);
}

const Concern& PersonalText::concern_of_match(std::string_view match) const {
  return concern_in(scope_of(match));
}

Concern PersonalText::concern_of_command(const Commit& commit) const {
  const Concern& concern = concern_in(scope_of_command(commit));
  const auto actor = players_.number_of(commit.request.actor);
  // Nothing keeps the text of such a command, so nothing else has to agree with it.
  if (actor && !concern.players.contains(*actor)) return {{*actor}, true};
  return concern;
}

Concern PersonalText::concern_of_notes(const Commit& commit) const {
  Concern concern = named_in(commit);
  concern.add(concern_in(scope_of_command(commit)));
  for (const Event& event : commit.events) concern.add(concern_of(event));
  return concern;
}

// Judging a text.

bool PersonalText::names_them(std::string_view text, const Concern& concern) const {
  return words_.occur_in(text, owners_in(concern));
}

bool PersonalText::names_them(double number, const Concern& /*concern*/) const {
  return words_.occur_in(fmt::to_string(number), {});
}

bool PersonalText::is_named_in(const Profile& profile) const {
  return std::ranges::any_of(profile.attributes, [&](const TextMap::value_type& attribute) {
    return names_them(attribute.second, {});
  });
}

bool PersonalText::is_named_in_request_id(const Commit& commit) const {
  const Request& request = commit.request;
  // Finding whom a commit concerns is slow, so that comes last.
  return !players_.contains(request.actor) && names_them(request.request_id, everyone_) &&
         names_them(request.request_id, concern_of_notes(commit));
}

/// Nothing says whom its request was about.
bool PersonalText::is_named_in_request_id(const Receipt& receipt) const {
  return !players_.contains(receipt.actor) && names_them(receipt.request_id, everyone_);
}

bool PersonalText::is_personal(std::string_view text, const Concern& concern) const {
  if (text.empty() || queue_names_.contains(text)) return false;
  if (!concern.players.empty()) {
    const auto found = is_shared_.find(hash_of_text(text));
    if (found == is_shared_.end() ? concern.presumes_theirs : !found->second) return true;
  }
  return names_them(text, concern);
}

std::string PersonalText::redacted(std::string_view text, const Concern& concern) const {
  std::string rest;
  std::size_t copied = 0;
  for (const Words::Hit& hit : words_.find(text, owners_in(concern))) {
    rest.append(text.substr(copied, hit.begin - copied)).append("[erased]");
    copied = hit.end;
  }
  return rest.append(text.substr(copied));
}

bool PersonalText::has_distinctive_id(const auto& value) const {
  bool found = false;
  for_each_free_text(value, [&](std::string_view text, TextErasure /*how*/) {
    found = found || words_.occur_in(text, {});
  });
  return found;
}

bool PersonalText::is_suspect(const Commit& commit) const {
  if (has_distinctive_id(commit.facts.profiles)) return true;
  return std::ranges::any_of(commit.events, [&](const Event& event) {
    if (players_.is_named_in(event)) return true;
    if (!has_free_text(event)) return false;
    return !concern_of(event).players.empty() || has_distinctive_id(event);
  });
}

// The first pass.

void PersonalText::learn_of(const Concern& named, const std::optional<Scope>& scope) {
  for (const Words::Owner owner : named.players) unknown_.erase(owner);
  if (scope && !named.players.empty()) concerns_[*scope].add(named);
}

void PersonalText::learn_from(const Rules& rules) {
  for (const auto& queue : rules.queues) queue_names_.insert(queue.first);
}

void PersonalText::learn_from(const Profile& profile) {
  for (const AvoidedId& id : profile.avoid) learn_of(named_in(PlayerId{id.str()}), std::nullopt);
}

void PersonalText::add_theirs(std::string_view text, const std::optional<Scope>& scope) {
  const std::size_t hash = hash_of_text(text);
  if (is_shared_.size() < capacity_) {
    is_shared_.emplace(hash, false);
  } else if (scope && !is_shared_.contains(hash)) {
    concerns_[*scope].presumes_theirs = true;
  }
}

void PersonalText::for_each_written(const PartyRecord& party, int format, const auto& visit) const {
  // Before format 3 the state did not say who wrote what.
  const bool is_all_theirs = format < 3 && players_.is_named_in(party.members);
  for_each_authored(party, [&](const PlayerId& author, std::string_view text) {
    visit(text, is_all_theirs || players_.contains(author));
  });
}

void PersonalText::learn_from(const Record& record) {
  if (std::holds_alternative<PendingErasure>(record.content)) return;
  const Concern named = named_in(record);
  learn_of(named, std::nullopt);
  if (const auto* stored = std::get_if<StoredParty>(&record.content)) {
    StoredParty without_askers = *stored;
    without_askers.party.requests.clear();
    const Concern concern = named_in(without_askers);
    learn_of(concern, scope_of(stored->party.id));
    learn_of(concern, scope_of(stored->party.last_match));
  } else if (const auto* entry = std::get_if<Entry>(&record.content)) {
    learn_of(named, scope_of(entry->id));
  } else if (const auto* ticket = std::get_if<Ticket>(&record.content)) {
    learn_of(named, scope_of(ticket->match));
  } else if (const auto* match = std::get_if<LiveMatch>(&record.content)) {
    learn_of(named, scope_of(match->id));
  } else if (const auto* profile = std::get_if<Profile>(&record.content)) {
    learn_from(*profile);
  } else if (const auto* code = std::get_if<JoinCode>(&record.content)) {
    learn_of(named, scope_of(code->party));
  } else if (const auto* invite = std::get_if<PendingInvite>(&record.content)) {
    if (invite->party) learn_of(named, scope_of(*invite->party));
  } else if (const auto* receipt = std::get_if<Receipt>(&record.content)) {
    if (receipt->party) learn_of(named_in(receipt->party->members), scope_of(receipt->party->id));
  }
}

void PersonalText::learn_from(const State& base) {
  learn_from(base.rules);
  for_each_record(base, [&](const Record& record) { learn_from(record); }, RecordOrder::restorable);
  base.entries.for_each([&](const Entry& entry) {
    const Party* party = entry.party ? base.parties.find(*entry.party) : nullptr;
    if (!players_.contains(party != nullptr ? party->leader : entry.tickets.front().player)) return;
    const Scope scope = party != nullptr ? scope_of(party->id) : scope_of(entry.id);
    for_each_free_text(entry.settings, [&](std::string_view text, TextErasure /*how*/) {
      add_theirs(text, scope);
    });
  });
  for (const auto& [id, owner] : players_) words_.add(base.player(id).name.str(), owner);
  base.parties.for_each([&](const PartyRecord& party) {
    for_each_written(party, base.format, [&](std::string_view text, bool is_theirs) {
      if (is_theirs) add_theirs(text, scope_of(party.id));
    });
  });
  concerns_.erase(scope_of(std::string_view{}));  // That of every record without a match.
}

void PersonalText::learn_from(const Commit& commit) {
  const Request& request = commit.request;
  if (const auto* match = std::get_if<Match>(&request.command)) {
    Concern in_it;
    for (const EntryId entry : match->entries) in_it.add(concern_in(scope_of(entry)));
    learn_of(in_it, scope_of(match->match));
    for (const EntryId entry : match->entries) learn_of(in_it, scope_of(entry));
  }
  for_each_of<Rules, Profile>(commit, [&](const auto& part) { learn_from(part); });
  const Concern named = named_in(commit);
  if (named.players.empty()) return;
  learn_of(named, std::nullopt);
  for (const Event& event : commit.events) {
    const Concern in_event = named_in(event);
    if (event.party && !is_about_asking(event)) learn_of(in_event, scope_of(*event.party));
    if (const auto* queued = event.as<Queued>()) learn_of(in_event, scope_of(queued->entry));
  }

  const auto actor = players_.number_of(request.actor);
  if (!actor) return;
  if (const auto* connect = std::get_if<Connect>(&request.command))
    words_.add(connect->name, *actor);
  // A refusal leaves a stranger's party as it was.
  const std::optional<Scope> scope = commit.refusal ? std::nullopt : scope_of_command(commit);
  for_each_free_text(request.command, [&](std::string_view text, TextErasure how) {
    if (how == TextErasure::disguise_personal || how == TextErasure::disguise_match)
      add_theirs(text, scope);
  });
}

// The second pass.

void PersonalText::add_others(std::string_view text) {
  if (const auto found = is_shared_.find(hash_of_text(text)); found != is_shared_.end())
    found->second = true;
}

void PersonalText::look_for_ids(std::string_view text) {
  if (unknown_.empty()) return;
  for (const Words::Hit& hit : words_.find(text, {})) unknown_.erase(hit.owner);
}

void PersonalText::compare_with(const State& base, Holders* holders) {
  const auto compare_record = [&](const Record& record) {
    for_each_free_text(record,
                       [&](std::string_view text, TextErasure /*how*/) { look_for_ids(text); });
    if (holders == nullptr) return;
    const auto* stored = std::get_if<StoredParty>(&record.content);
    const bool is_suspect =
        !concern_of(record).players.empty() || has_distinctive_id(record) ||
        (stored != nullptr && !concern_of_match(stored->party.last_match).players.empty());
    if (const auto holder = is_suspect ? holder_of(record, base) : std::nullopt)
      holders->add(*holder);
  };
  for_each_record(base, compare_record, RecordOrder::restorable);
  base.matches.for_each([&](const LiveMatch& match) { add_others(match.region); });
  base.parties.for_each([&](const PartyRecord& party) {
    for_each_written(party, base.format, [&](std::string_view text, bool is_theirs) {
      if (!is_theirs) add_others(text);
    });
    add_others(party.last_match);
    for (const Member& member : party.members) {
      if (!players_.contains(member.id))
        for_each_string(member.data, [&](std::string_view text) { add_others(text); });
    }
  });
}

void PersonalText::compare_with(const Commit& commit) {
  const Request& request = commit.request;
  const bool is_anothers =
      !request.actor.empty() && !players_.contains(request.actor) && !is_pseudonym(request.actor);
  if (const auto* match = std::get_if<Match>(&request.command)) {
    add_others(match->match);
    add_others(match->region);
  }
  for_each_free_text(request.command, [&](std::string_view text, TextErasure /*how*/) {
    if (is_anothers) add_others(text);
    look_for_ids(text);
  });
  look_for_ids(request.origin);
  look_for_ids(request.request_id);
}

}  // namespace partylog
