#pragma once

#include <set>
#include <string>

#include <partylog/log/ids.hpp>
#include <partylog/log/log.hpp>

namespace partylog {

/// The text that can give a player away, wherever in a log it stands.
class PersonalText {
 public:
  /// Reads the log to find it. Throws `DamageError`.
  PersonalText(Log& log, const PlayerId& player);

  /// `text` with the player's id and names blanked, where they stand as whole words.
  std::string redacted(std::string text) const;

  /// Whether a key or a value of a party's data names the player, or was written by nobody else.
  bool is_personal(const std::string& text) const {
    return only_theirs_.contains(text) || redacted(text) != text;
  }

 private:
  /// The player's id, and all the names that they have used.
  std::set<std::string> words_;
  std::set<std::string> only_theirs_;
};

}  // namespace partylog
