#include <map>

#include <boost/unordered/unordered_flat_map.hpp>

#include "replay/history/conditions.hpp"
#include "replay/past/cut_short.hpp"
#include "replay/past/past_states.hpp"
#include "replay/past/rebuilding.hpp"
#include "replay/stats/trouble.hpp"

namespace partylog {
namespace {

class GroupCounter {
 public:
  void add(const std::string& key, Position position, Topic topic, int times) {
    if (key.empty()) return;
    auto& [group, last, counts] = groups_[key];
    group.commits += std::exchange(last, position) != position ? 1 : 0;
    group.removals += is_eviction(topic) ? times : 0;
    group.refusals += topic.is_refusal() ? times : 0;
    counts[topic.index()] += times;
  }

  Groups ranked(Grouping by, std::size_t top) && {
    std::vector<Counted*> all;
    for (auto& [key, counted] : groups_) all.emplace_back(&counted)->group.key = key;
    const std::span best = std::span{all}.first(std::min(top, all.size()));
    std::ranges::partial_sort(all, all.begin() + std::ssize(best), {}, [](const Counted* counted) {
      const Group& group = counted->group;
      return std::tuple{-(group.removals + group.refusals), -group.commits,
                        std::string_view{group.key}};
    });
    Groups found{.by = by, .left_out = std::ssize(all) - std::ssize(best)};
    for (Counted* counted : best) {
      Group& group = found.groups.emplace_back(std::move(counted->group));
      for (const auto& [topic, count] : counted->by_topic)
        group.counts.push_back(count_of(Topic{topic}, count));
    }
    return found;
  }

 private:
  struct Counted {
    Group group;
    /// Of its last commit.
    Position last;
    std::map<std::size_t, std::int64_t> by_topic;
  };

  boost::unordered_flat_map<std::string, Counted> groups_;
};

}  // namespace

Groups count_groups(Log& log, const Filter& filter, Grouping by, std::size_t top,
                    const Progress& progress) {
  Filter window = validated(filter);
  window.counted = true;
  GroupCounter counter;
  std::optional<DamageError> damage;
  try {
    const ProgressReporter reporter{log, progress};
    CommitCache commits{log};
    PastStates states{commits};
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
  return whole(std::move(counter).ranked(by, top), damage);
}

}  // namespace partylog
