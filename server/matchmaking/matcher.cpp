#include "server/matchmaking/matcher.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include <partylog/log/errors.hpp>

#include "server/limits.hpp"

namespace partylog::server {
namespace {

/// Names what `settings` ask for that the built-in matcher cannot do; empty if there is nothing.
std::string unsupported_feature(const Settings& settings) {
  if (!settings.query.empty() && settings.query != "*") return "evaluate a query";
  if (settings.mode == Mode::fleet_allocation) return "allocate from a fleet";
  if (settings.min_count > limits::match_players)
    return fmt::format("match more than {} players", limits::match_players);
  return {};
}

struct Candidate {
  EntryId entry;
  int size;
  const Settings& settings;
  bool is_matched = false;

  int most() const {
    return std::min(settings.max_count.value_or(std::max(settings.min_count, size)),
                    limits::match_players);
  }
  bool takes(int total) const {
    return settings.min_count <= total && total <= most() && total % settings.count_multiple == 0;
  }
};

/// Candidates, oldest first, any of whom may play together if their player counts agree.
class Pool {
 public:
  void add(Candidate& candidate) { candidates_.push_back(&candidate); }

  /// Returns `first` and enough newer candidates to make exactly `total` players; empty if that is
  /// impossible.
  std::vector<Candidate*> gather(Candidate& first, int total) {
    const int seats = total - first.size;
    // A search that failed once would fail again, since a later `first` has only fewer to choose
    // from.
    if (failed_searches_.contains({seats, total})) return {};
    std::vector<Candidate*> match{&first};
    const std::vector<Candidate*> completing = fill(first.entry, seats, total);
    for (auto left = static_cast<std::size_t>(seats); left > 0;) {
      if (completing[left] == nullptr)
        return failed_searches_.emplace(seats, total), std::vector<Candidate*>{};
      match.push_back(completing[left]);
      left -= static_cast<std::size_t>(match.back()->size);
    }
    return match;
  }

 private:
  /// For each number of seats, finds the first candidate after `oldest` who fills exactly that
  /// many, alone or with earlier candidates.
  std::vector<Candidate*> fill(EntryId oldest, int seats, int total) const {
    std::vector<Candidate*> completing(static_cast<std::size_t>(seats) + 1);
    std::map<int, int> offered_by_size;
    for (auto next = std::ranges::upper_bound(candidates_, oldest, {}, &Candidate::entry);
         seats > 0 && next != candidates_.end() && completing.back() == nullptr; ++next) {
      Candidate& candidate = **next;
      if (candidate.is_matched || !candidate.takes(total)) continue;
      offered_by_size[candidate.size] += candidate.size;
      if (offered_by_size[candidate.size] > seats) continue;
      const auto size = static_cast<std::size_t>(candidate.size);
      for (std::size_t filled = completing.size() - 1; filled >= size; --filled) {
        const bool completes = filled == size || completing[filled - size] != nullptr;
        if (completes && completing[filled] == nullptr) completing[filled] = &candidate;
      }
    }
    return completing;
  }

  std::vector<Candidate*> candidates_;
  std::set<std::pair<int, int>> failed_searches_;
};

class Pools {
 public:
  /// The pool of the candidate's region and, if they allow it, the cross-region pool.
  std::vector<Pool*> of(const Candidate& candidate) {
    const Settings& settings = candidate.settings;
    std::vector pools{&pools_[{settings.mode, settings.game_mode, settings.region}]};
    if (settings.allow_cross_region)
      pools.push_back(&pools_[{settings.mode, settings.game_mode, std::nullopt}]);
    return pools;
  }

 private:
  std::map<std::tuple<Mode, std::string_view, std::optional<std::string_view>>, Pool> pools_;
};

std::vector<Candidate*> best_match(Candidate& first, const std::vector<Pool*>& pools) {
  for (int total = first.most(); total >= first.size; --total) {
    if (!first.takes(total)) continue;
    for (Pool* pool : pools) {
      if (auto match = pool->gather(first, total); !match.empty()) return match;
    }
  }
  return {};
}

}  // namespace

void check_matchable(const Request& request, const State& state) {
  const Party* party = state.player(request.actor).party;
  const Settings* settings = std::visit(
      [&]<class Kind>(const Kind& command) -> const Settings* {
        if constexpr (std::is_same_v<Kind, Queue> || std::is_same_v<Kind, QueueSolo>) {
          if (command.settings) return &*command.settings;
        }
        const bool queues_party = std::is_same_v<Kind, Queue> || std::is_same_v<Kind, Rematch>;
        return queues_party && party != nullptr ? party->settings.get() : nullptr;
      },
      request.command);
  if (const std::string task = settings != nullptr ? unsupported_feature(*settings) : "";
      !task.empty()) {
    throw InputError(fmt::format(
        "the built-in matcher cannot {}; that takes an external matchmaker, and 'partylog serve "
        "--no-matcher'",
        task));
  }
}

std::vector<Match> find_matches(const std::vector<const Entry*>& entries) {
  static const Settings usual;
  std::vector<Candidate> candidates;
  for (const Entry* entry : entries) {
    const Settings& settings = entry->settings ? *entry->settings : usual;
    if (unsupported_feature(settings).empty())
      candidates.push_back({entry->id, static_cast<int>(entry->tickets.size()), settings});
  }
  Pools pools;
  for (Candidate& candidate : candidates) {
    for (Pool* pool : pools.of(candidate)) pool->add(candidate);
  }

  std::vector<Match> matches;
  for (Candidate& first : candidates) {
    if (first.is_matched) continue;
    Match match{.match = std::to_string(number(first.entry))};
    for (Candidate* candidate : best_match(first, pools.of(first))) {
      candidate->is_matched = true;
      match.entries.push_back(candidate->entry);
    }
    std::ranges::sort(match.entries);
    if (!match.entries.empty()) matches.push_back(std::move(match));
  }
  return matches;
}

}  // namespace partylog::server
