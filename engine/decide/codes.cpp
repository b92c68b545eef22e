#include "engine/decide/commands.hpp"
#include "engine/decide/joining.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

Duration cooldown_left(const Draft& draft, const Misses* misses) {
  return misses != nullptr && misses->blocked ? misses->until - draft.now : Duration::zero();
}

Misses one_more(const Draft& draft, const Misses* earlier, int limit) {
  const int count = earlier != nullptr ? earlier->count + 1 : 1;
  const bool blocked = count >= limit;
  const bool starts_now = earlier == nullptr || blocked;
  return {count, starts_now ? draft.now + draft.rules.code_cooldown : earlier->until, blocked};
}

/// Null if there is no such code, or the actor is barred from it.
const JoinCode* usable_code(const Draft& draft, const std::string& hash) {
  const auto found = draft.state.codes_by_hash.find(hash);
  if (found == draft.state.codes_by_hash.end()) return nullptr;
  const JoinCode* code = found->second;
  // A banned player is refused for that, and has not guessed wrong.
  const bool is_barred = std::ranges::count(code->barred, draft.actor) > 0 &&
                         !draft.state.parties.find(code->party)->has_banned(draft.actor);
  return is_barred ? nullptr : code;
}

}  // namespace

Verdict decide(Draft& draft, const CreateCode& command) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::idle)) return refusal;
  const PartyRecord& party = *draft.party;
  if (party.access == PartyAccess::locked) return refuse(Reason::party_locked);
  const int usual_uses = draft.rules.reusable_codes ? 0 : draft.limit_of(party) - 1;
  if (party.code != nullptr) draft.emit(CodeEnded{party.code->id, CodeEnd::replaced}, party.id);
  draft.emit(
      CodeCreated{draft.state.last.code + 1,
                  draft.ask(&RecordedFacts::code_hash, &Oracle::code_hash),
                  command.max_uses.value_or(usual_uses), after(draft.now, draft.rules.code_ttl)},
      party.id);
  return accepted;
}

Verdict decide(Draft& draft, const RevokeCode& command) {
  if (auto refusal = draft.check_preconditions(Role::leader)) return refusal;
  const JoinCode* code = draft.party->code;
  if (code == nullptr || code->id != command.code_id) return refuse(Reason::invalid_code);
  draft.emit(CodeEnded{code->id, CodeEnd::revoked}, code->party);
  return accepted;
}

Verdict decide(Draft& draft, const DropCode& command) {
  if (const JoinCode* code = draft.state.codes.find(command.code_id))
    draft.emit(CodeEnded{code->id, CodeEnd::imported}, code->party);
  return accepted;
}

Verdict decide(Draft& draft, const Join& command) {
  const Misses* by_player = draft.state.player_misses.find(draft.actor, draft.now);
  const Misses* by_source = draft.state.source_misses.find(command.source, draft.now);
  const Duration wait = std::max(cooldown_left(draft, by_player), cooldown_left(draft, by_source));
  if (wait > Duration::zero()) return Refusal{Reason::code_redemption_cooldown, wait};

  const JoinCode* code = usable_code(draft, command.code);
  if (code == nullptr) {
    CodeMissed missed{draft.actor, one_more(draft, by_player, draft.rules.code_player_failures),
                      command.source};
    if (!command.source.empty()) {
      missed.by_source = one_more(draft, by_source, draft.rules.code_source_failures);
    }
    draft.emit(std::move(missed));
    return refuse(Reason::invalid_code);
  }

  const PartyRecord& party = *draft.state.parties.find(code->party);
  const Joining joining{draft, {WayIn::code, draft.actor, &party, party.leader}};
  if (auto refusal = joining.check()) return refusal;
  draft.emit(CodeUsed{code->id, draft.actor}, party.id);
  if (code->uses_left == 1) draft.emit(CodeEnded{code->id, CodeEnd::used_up}, party.id);
  joining.join();
  return accepted;
}

}  // namespace partylog
