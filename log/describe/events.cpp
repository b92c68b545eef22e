#include "log/describe/events.hpp"

namespace partylog {

bool raises_version(const Event& event) {
  const auto raises = []<class Kind>(const Kind& change) {
    if constexpr (traits_for<Kind>.version == VersionEffect::may_raise_version) {
      return moves_version(change);
    } else {
      return traits_for<Kind>.version == VersionEffect::raises_version;
    }
  };
  return event.party && std::visit(raises, event.change);
}

bool clears_readiness(const Event& event) {
  return std::visit(
      []<class Kind>(const Kind& change) {
        if constexpr (traits_for<Kind>.readiness == ReadinessEffect::may_clear_readiness)
          return change.clears_readiness;
        return traits_for<Kind>.readiness == ReadinessEffect::clears_readiness;
      },
      event.change);
}

const PlayerId* arrival_by(const Event& event) {
  return std::visit(
      []<class Kind>(const Kind& change) -> const PlayerId* {
        if constexpr (traits_for<Kind>.roster == RosterEffect::player_arrives)
          return &change.player;
        return nullptr;
      },
      event.change);
}

std::optional<Removal> removal_by(const Event& event) {
  return std::visit(
      []<class Kind>(const Kind& change) -> std::optional<Removal> {
        if constexpr (traits_for<Kind>.roster == RosterEffect::player_departs)
          return removal_in(change);
        return std::nullopt;
      },
      event.change);
}

const PlayerId* eviction_by(const Event& event) {
  const std::optional<Removal> removal = removal_by(event);
  return removal && !removal->is_voluntary ? removal->player : nullptr;
}

bool removes(const Event& event, const PlayerId& player) {
  const std::optional<Removal> removal = removal_by(event);
  return removal && *removal->player == player;
}

}  // namespace partylog
