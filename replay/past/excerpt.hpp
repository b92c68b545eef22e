#pragma once

#include <memory>
#include <vector>

#include "replay/past/slices.hpp"

namespace partylog {

/// What a question reads of a state. It always gets the rules.
struct Subjects {
  /// With no more than their presence, so they may seem to be in no party.
  std::vector<PlayerId> present{};
  /// With their presence, their ticket, their match and their party.
  std::vector<PlayerId> players{};
  /// Also with their invites, requests, suggestions, cooldowns and wrong codes. The sender of such
  /// an invite is among `players`, its target has their presence, and any party is among `parties`.
  std::vector<PlayerId> followed{};
  /// With the invites that they own, their code and their entry, and their members' presence.
  std::vector<PartyId> parties{};
  /// These matches, the wrong codes of these sources, and the owners of these invites, codes and
  /// entries.
  std::vector<Mention> others{};
  /// As `parties`, also with their members' tickets and the invites that those have sent.
  std::vector<PartyId> rosters{};
  /// What deciding it again reads: its players with the invites that they have sent, all else
  /// that it names, and what its kind of command looks up.
  const Commit* commit = nullptr;
  /// Also what it might read under other rules, by following its players and their parties'
  /// members.
  bool under_any_rules = false;
  /// Leaves out the records of those who are only an online member of a party, or at the other end
  /// of a followed player's invite.
  bool is_lean = false;
};

/// The state just after `position`, with the records of `subjects` and few others. Throws as
/// `Slices` does.
std::shared_ptr<State> excerpt(Slices& slices, Position position, const Subjects& subjects);

}  // namespace partylog
