#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace partylog {

/// Who can get into a party. Each of the first four also allows what those before it do.
enum class PartyAccess : std::uint8_t {
  /// Invites and join codes work.
  invite,
  /// Anyone can ask the leader.
  request,
  /// A member's friends can enter without asking.
  friends,
  /// Anyone can enter.
  open,
  /// Nobody gets in. Pending invites, codes and requests are kept for when it is unlocked.
  locked,
};

/// A party's data or tags, or a member's data. In a command or an event it holds only the keys that
/// change, and an empty value removes its key. Players wrote it: escape it before showing it.
using TextMap = std::map<std::string, std::string>;

}  // namespace partylog
