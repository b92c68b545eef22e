#pragma once

#include <map>
#include <memory>
#include <optional>

#include <boost/unordered/unordered_map.hpp>

#include "replay/history/mentions.hpp"
#include "replay/narration/narrator.hpp"
#include "replay/past/past_states.hpp"

namespace partylog {

/// The names that players had at the time of a commit. The positions asked for must never decrease.
class Names {
 public:
  /// `commits` must outlive it.
  explicit Names(CommitCache& commits);

  /// The last name with which `player` connected, up to and including `position`; else empty.
  std::string of(const PlayerId& player, Position position);

  /// Saves reading `commit` again, if that would have been the next to read.
  void see(const Commit& commit);

  /// One that shows the names of that moment. This and `zone` must outlive it.
  Narrator narrator(const TimeZone& zone, Time today, Position position);
  /// The same for telling `viewer`, who is shown no name but their own.
  Narrator narrator_for(const PlayerId& viewer, const TimeZone& zone, Time today,
                        Position position);
  /// As `to_sentence`, with names.
  std::string sentence(const Commit& commit, const TimeZone& zone);

 private:
  /// One of a player's names, with the commits in which they connected with it.
  struct Use {
    std::string name;
    Mentions connections;
    bool has_begun = false;
  };

  void read_uncovered(Position position);
  /// From now on, it reads every commit instead.
  void give_up_index();
  const std::string& name_at_base(const PlayerId& player);
  /// Null if they used none in the commits that the index covers.
  const std::string* covered_name(const PlayerId& player, Position position);

  CommitCache& commits_;
  Index& index_ = commits_.index();
  Position base_ = commits_.base();
  /// The index answers up to here, and `uncovered_` from there up to `read_`.
  Position covered_;
  Position read_;
  std::optional<CommitReader> reader_;
  boost::unordered_map<PlayerId, std::string, std::hash<PlayerId>> uncovered_;
  std::map<PlayerId, std::vector<std::unique_ptr<Use>>> uses_;
  std::int64_t look_ups_ = 0;
  PastStates states_{commits_};
  std::map<PlayerId, std::string> at_base_;
};

}  // namespace partylog
