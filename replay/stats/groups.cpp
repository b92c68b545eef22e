#include "replay/stats/groups.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include "replay/history/conditions.hpp"
#include "replay/past/past_states.hpp"
#include "replay/past/progress_reporter.hpp"
#include "replay/stats/trouble.hpp"

namespace partylog {
namespace {

class GroupCounter {
 public:
  void add(const std::string& key, Position position, Topic topic, int times) {
    if (key.empty()) return;
    auto& [group, last] = groups_[key];
    group.commits += std::exchange(last, position) != position ? 1 : 0;
    group.removals += is_eviction(topic) ? times : 0;
    group.refusals += topic.is_refusal() ? times : 0;
    group.counts[topic.index()] += times;
  }

  std::vector<Group> ranked() && {
    std::vector<Group> ranked;
    ranked.reserve(groups_.size());
    for (auto& [key, counted] : groups_) ranked.emplace_back(std::move(counted.first)).key = key;
    std::ranges::sort(ranked, {}, [](const Group& group) {
      return std::tuple{-(group.removals + group.refusals), -group.commits,
                        std::string_view{group.key}};
    });
    return ranked;
  }

 private:
  /// Each with the position of its last commit.
  boost::unordered_flat_map<std::string, std::pair<Group, Position>> groups_;
};

}  // namespace

Groups count_groups(Log& log, const Filter& filter, Grouping by, const Progress& progress) {
  Filter window = validated(filter);
  window.counted = true;
  GroupCounter counter;
  std::optional<DamageError> damage;
  try {
    const ProgressReporter reporter{log, progress};
    PastStates states{log};
    for (History history{log, window}; const Commit* commit = history.next();) {
      reporter.reached(commit->position);
      for_each_occurrence(*commit, [&](Topic topic, int times, const auto& subject,
                                       std::optional<PartyId> party, Time at) {
        if (!asks_for(window, topic) || !is_in_window(at, window)) return;
        const auto add = [&](const std::string& key) {
          counter.add(key, commit->position, topic, times);
        };
        if (by == Grouping::origin) add(commit->request.origin);
        if (by == Grouping::player)
          for_each_of<PlayerId>(subject, [&](const PlayerId& id) { add(id.str()); });
        if (by != Grouping::party) return;
        if (topic.is_refusal()) party = states.party_of_refusal(*commit);
        if (party) add(std::to_string(number(*party)));
      });
    }
  } catch (const DamageError& error) {
    damage = error;
  }
  return {std::move(counter).ranked(), damage};
}

}  // namespace partylog
