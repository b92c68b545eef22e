#include "server/writer/screening.hpp"

#include "server/limits.hpp"

namespace partylog::server {

Screened screen(const Screening& known, int wanted,
                const std::function<int(const Hides&)>& search) {
  Screened screened;
  // A few more than are wanted, so that a block or two cost no further question.
  int parties_to_ask_about = wanted + 8;
  const int found = search([&](const Party& party) {
    std::vector<PlayerId> unknown;
    for (const Member& member : party.members) {
      const auto verdict = known.is_blocked.find(member.id);
      if (verdict == known.is_blocked.end()) {
        unknown.push_back(member.id);
      } else if (verdict->second) {
        screened.blocked.push_back(member.id);
        return true;
      }
    }
    if (unknown.empty()) return false;
    screened.blocked.push_back(unknown.front());
    if (parties_to_ask_about-- > 0 &&
        screened.unknown.size() + unknown.size() <= limits::screened_players)
      screened.unknown.insert(screened.unknown.end(), unknown.begin(), unknown.end());
    return true;
  });
  if (found == wanted || known.questions == limits::screening_questions) screened.unknown.clear();
  return screened;
}

}  // namespace partylog::server
