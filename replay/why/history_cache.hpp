#pragma once

#include <map>
#include <string>
#include <vector>

#include "projections/snapshot/snapshot.hpp"
#include "replay/history/search.hpp"

namespace partylog {

/// Caches the histories and past states that explanations use, and reads each only as far as is
/// needed. The positions asked for must never decrease.
class HistoryCache {
 public:
  /// `log` must outlive the cache.
  explicit HistoryCache(Log& log);

  // The commits before `end`, oldest first.
  const std::vector<Commit>& of_player(const PlayerId& player, Position end);
  const std::vector<Commit>& of_party(PartyId party, Position end);
  const std::vector<Commit>& of_code(const std::string& hash, Position end);

  /// The state just before the commit at `position`.
  const State& state_before(Position position);

  /// The last commit before `end` that passes both `filter` and `test`. It is not cached.
  std::optional<Commit> last_before(Position end, const Filter& filter,
                                    const std::function<bool(const Commit&)>& test);

  const Index& index() const { return index_; }

 private:
  struct File {
    Search search;
    std::vector<Commit> commits{};
  };

  const std::vector<Commit>& read(const std::string& key, const Filter& filter,
                                  const std::string& code_hash, Position end);

  Log& log_;
  Index index_;
  std::map<std::string, File> files_;
  std::optional<Projection> projection_;
};

}  // namespace partylog
