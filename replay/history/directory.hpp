#pragma once

// Who a log has seen. These throw `DamageError`.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <partylog/log/commit.hpp>
#include <partylog/log/log.hpp>
#include <partylog/replay/players.hpp>

#include "log/json/json.hpp"
#include "projections/index/index.hpp"

namespace partylog {

/// Reads the directory from the index, and the rest from the base and the commits. An *entry* is a
/// player's id with one of their names, or with an empty name for the id itself.
class PlayerDirectory {
 public:
  /// `log` must outlive it.
  PlayerDirectory(Log& log, Index index);

  /// For the entries that it covers. Pruning may have left some that `describe` does not confirm.
  Index& index() { return index_; }
  void for_each_uncovered(const std::function<void(const NameOf&)>& visit) const;
  /// The entries whose name, or else id, has the same `search_form` as `text`. Some may repeat.
  std::vector<NameOf> entries_equal_to(std::string_view text);

  /// Empty if the log never names them.
  std::optional<KnownPlayer> describe(const PlayerId& id);

 private:
  /// By name, and with an empty one for the id.
  using Seen = std::map<std::string, Sightings>;

  /// Returns its position.
  Position read_base();
  void read_uncovered_commits();
  Seen covered_sightings(const PlayerId& id);

  Log& log_;
  Index index_;
  CommitRange covered_;
  boost::unordered_flat_map<PlayerId, Seen, std::hash<PlayerId>> uncovered_;
};

/// What `ask` makes of the log's directory. If the index fails halfway, it asks again without.
auto from_directory(Log& log, const auto& ask) {
  log.catch_up();
  PlayerDirectory indexed{log, Index{log}};
  decltype(ask(indexed)) answer;
  if (indexed.index().read_in_one_go([&] { answer = ask(indexed); })) return answer;
  PlayerDirectory scanned{log, Index{}};
  return ask(scanned);
}

/// Those of `players` whom the log names, by id.
std::vector<KnownPlayer> look_up_players(Log& log, const std::vector<PlayerId>& players);

/// The players whose whole id, or a whole name that they have used, has the same `search_form` as
/// `text`, by id.
std::vector<KnownPlayer> players_called(Log& log, std::string_view text);

json::object player_json(const KnownPlayer& player);

}  // namespace partylog
