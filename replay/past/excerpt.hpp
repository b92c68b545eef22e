#pragma once

#include <memory>
#include <vector>

#include "replay/past/slices.hpp"

namespace partylog {

/// What a question reads of a state. It always gets the rules.
struct Subjects {
  /// With their presence, their ticket and their party.
  std::vector<PlayerId> players{};
  /// Also with their invites, requests, suggestions, cooldowns and wrong codes. The sender of such
  /// an invite is among `players`, its target has their presence, and any party is among `parties`.
  std::vector<PlayerId> followed{};
  /// With the invites that they own, their code and their entry, and their members' presence.
  std::vector<PartyId> parties{};
  /// The wrong codes of these sources, and the owners of these invites, codes and entries.
  std::vector<Mention> others{};
  /// Everything that it names, players as `followed`. That is enough to decide it again.
  const Commit* commit = nullptr;
  /// The members of `parties`, of the commit's and of those of `followed` are followed too.
  bool with_members = false;
};

/// The state just after `position`, with the records of `subjects` and few others. Throws as
/// `Slices` does.
std::shared_ptr<State> excerpt(Slices& slices, Position position, const Subjects& subjects);

}  // namespace partylog
