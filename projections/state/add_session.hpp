#pragma once

#include <string_view>

#include "log/text/text.hpp"
#include "projections/state/editor.hpp"

namespace partylog {

/// Adds a session that comes from a commit or a snapshot. Throws `DamageError` unless it is UTF-8,
/// since `Sessions` could take other bytes for two sessions.
inline void add_session(const Editor& edit, Player& player, std::string_view session) {
  edit.require(is_utf8(session), "a session is not UTF-8");
  player.sessions.add(session);
}

}  // namespace partylog
