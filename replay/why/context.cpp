#include "replay/why/context.hpp"

namespace partylog {
namespace {

PastEvent last_in(const std::vector<Commit>& commits, const EventTest& test) {
  for (auto commit = commits.rbegin(); commit != commits.rend(); ++commit) {
    const auto event = std::find_if(commit->events.rbegin(), commit->events.rend(), test);
    if (event != commit->events.rend()) return {&*commit, &*event};
  }
  return {};
}

}  // namespace

PastEvent ExplanationContext::last_of(const PlayerId& whose, const EventTest& test) const {
  return last_in(cache_.of_player(whose, commit.position), test);
}

PastEvent ExplanationContext::last_of(PartyId whose, const EventTest& test) const {
  return last_in(cache_.of_party(whose, commit.position),
                 [&](const Event& event) { return event.party == whose && test(event); });
}

PastEvent ExplanationContext::creation_of_code(const std::string& hash) const {
  return last_in(cache_.of_code(hash, commit.position), is_any<CodeCreated>);
}

std::optional<Commit> ExplanationContext::restart_since(Time since) const {
  return cache_.last_before(commit.position, {.since = since}, [](const Commit& earlier) {
    return std::holds_alternative<Resume>(earlier.request.command);
  });
}

std::optional<Commit> ExplanationContext::first_use_of_request_id() const {
  const Request& request = commit.request;
  const Filter filter = request.actor.empty() ? Filter{.since = commit.at - rules.request_window}
                                              : Filter{.player = request.actor};
  return cache_.last_before(commit.position, filter, [&](const Commit& earlier) {
    return earlier.retry_until > commit.at && earlier.request.actor == request.actor &&
           earlier.request.request_id == request.request_id;
  });
}

std::string ExplanationContext::cite(const PastEvent& past) const {
  return past ? fmt::format("; {} {}", say.clause(*past.event), say.when(*past.commit)) : "";
}

}  // namespace partylog
