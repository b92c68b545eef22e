#include "replay/why/inquiry.hpp"

namespace partylog {
namespace {

Sighting last_in(const std::vector<Commit>& commits, const EventTest& test) {
  for (auto commit = commits.rbegin(); commit != commits.rend(); ++commit) {
    const auto event = std::find_if(commit->events.rbegin(), commit->events.rend(), test);
    if (event != commit->events.rend()) return {&*commit, &*event};
  }
  return {};
}

}  // namespace

bool removes(const Event& event, const PlayerId& player) {
  const auto* left = event.as<Left>();
  const auto* kicked = event.as<Kicked>();
  return (left != nullptr && left->player == player) ||
         (kicked != nullptr && kicked->player == player);
}

Sighting Inquiry::last_of(const PlayerId& whose, const EventTest& test) const {
  return last_in(archive_.of_player(whose, commit.position), test);
}

Sighting Inquiry::last_of(PartyId whose, const EventTest& test) const {
  return last_in(archive_.of_party(whose, commit.position),
                 [&](const Event& event) { return event.party == whose && test(event); });
}

Sighting Inquiry::creation_of_code(const std::string& hash) const {
  return last_in(archive_.of_code(hash, commit.position), is_any<CodeCreated>);
}

std::string Inquiry::cite(const Sighting& sighting) const {
  return sighting ? fmt::format("; {} {}", say.clause(*sighting.event), say.when(*sighting.commit))
                  : "";
}

}  // namespace partylog
