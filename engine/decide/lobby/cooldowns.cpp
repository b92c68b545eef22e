#include "engine/decide/steps.hpp"

namespace partylog {

void start_cooldown(Draft& draft, Cooldown cooldown) {
  if (draft.rules.invite_cooldown == Duration::zero()) return;
  draft.emit(CooldownStarted{std::move(cooldown.player), std::move(cooldown.target),
                             draft.now + draft.rules.invite_cooldown},
             cooldown.party);
}

Verdict check_cooldown(const Draft& draft, const Cooldown& cooldown) {
  const auto& all = draft.state.cooldowns;
  const Cooldown* running = all.size() == 0 ? nullptr : all.find(cooldown.key(), draft.now);
  if (running == nullptr) return accepted;
  return Refusal{Reason::cooldown, running->until - draft.now};
}

}  // namespace partylog
