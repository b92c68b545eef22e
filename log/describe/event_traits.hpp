#pragma once

// The traits that each event's description must give. Versions, pushes, heartbeats, searches, `why`
// and the server all read them, so none of those keeps its own list of events.

#include <cstdint>
#include <string_view>

#include <partylog/log/ids.hpp>

namespace partylog {

/// Whether it raises its party's version, and so sends every member a `sync`.
enum class VersionEffect : std::uint8_t {
  keeps_version,
  raises_version,
  /// Needs an overload of `moves_version` for the event.
  may_raise_version,
};

enum class RosterEffect : std::uint8_t {
  same_roster,
  /// Its `player` takes a seat.
  player_arrives,
  /// Needs an overload of `removal_in`, and a sentence in replay/why/removals.cpp. The player gets
  /// a `sync`.
  player_departs,
};

/// `why` names the last event that cleared readiness when it explains `not_ready`.
enum class ReadinessEffect : std::uint8_t {
  keeps_readiness,
  clears_readiness,
  /// The event's field `clears_readiness` says whether it does.
  may_clear_readiness,
};

enum class PushEffect : std::uint8_t {
  no_own_push,
  /// The event sends a push besides the `sync`s above. Needs a handler in engine/push/pushes.cpp.
  own_push,
};

struct EventTraits {
  /// The constructor makes every trait mandatory.
  constexpr EventTraits(VersionEffect version, RosterEffect roster, ReadinessEffect readiness,
                        PushEffect push)
      : version(version), roster(roster), readiness(readiness), push(push) {}

  VersionEffect version;
  RosterEffect roster;
  ReadinessEffect readiness;
  PushEffect push;
};

/// A player's departure from a party. It points into its event.
struct Removal {
  const PlayerId* player;
  /// As `why --json` gives it.
  std::string_view cause;
  /// Whether the player chose to go.
  bool is_voluntary;
};

}  // namespace partylog
