#include "replay/why/context.hpp"

namespace partylog {

PastEvent ExplanationContext::last_in(const Mention& mention, const EventTest& test) const {
  const Commit* found = cache_.of(mention).last_before(commit.position, [&](const Commit& earlier) {
    return std::ranges::any_of(earlier.events, test);
  });
  if (found == nullptr) return {};
  const auto event = std::ranges::find_if(found->events.rbegin(), found->events.rend(), test);
  return {found, &*event};
}

PastEvent ExplanationContext::last_of(const PlayerId& whose, const EventTest& test) const {
  return last_in(whose, test);
}

PastEvent ExplanationContext::last_of(PartyId whose, const EventTest& test) const {
  return last_in(whose, [&](const Event& event) { return event.party == whose && test(event); });
}

PastEvent ExplanationContext::last_around(const PlayerId& whose, const EventTest& test) const {
  const PastEvent own = last_of(whose, test);
  const Party* party = state.player(whose).party;
  const PastEvent shared = party != nullptr ? last_of(party->id, test) : PastEvent{};
  return shared && (!own || shared.commit->position > own.commit->position) ? shared : own;
}

PastEvent ExplanationContext::creation_of_code(const std::string& hash) const {
  return last_in(CodeHash{hash}, is_any<CodeCreated>);
}

const Commit* ExplanationContext::restart_since(Time since) const {
  const auto is_restart = [](const Commit& earlier) {
    return std::holds_alternative<Resume>(earlier.request.command);
  };
  return cache_.of(HostChange{}).last_before(commit.position, is_restart, since);
}

const Commit* ExplanationContext::first_use_of_request_id() const {
  const Request& request = commit.request;
  return cache_.of(request.actor).last_before(commit.position, [&](const Commit& earlier) {
    return earlier.retry_until > commit.at && earlier.request.actor == request.actor &&
           earlier.request.request_id == request.request_id;
  });
}

std::string ExplanationContext::cite(const PastEvent& past) const {
  return past ? fmt::format("; {} {}", say.clause(*past.event), say.when(*past.commit)) : "";
}

}  // namespace partylog
