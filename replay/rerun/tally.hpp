#pragma once

#include <map>
#include <numeric>
#include <string>

#include <partylog/replay/redecide.hpp>

namespace partylog {

inline std::int64_t total_of(const std::vector<DivergenceKind>& kinds) {
  return std::transform_reduce(kinds.begin(), kinds.end(), std::int64_t{}, std::plus{},
                               std::mem_fn(&DivergenceKind::count));
}

/// Divergences by kind, with the earliest of each.
class Tally {
 public:
  void add(const std::string& name, Divergence divergence) {
    DivergenceKind& kind = kinds_[name];
    if (++kind.count == 1 || divergence.position < kind.first.position)
      kind = {name, kind.count, std::move(divergence)};
  }

  std::vector<DivergenceKind> kinds() const {
    std::vector<DivergenceKind> kinds;
    kinds.reserve(kinds_.size());
    for (const auto& named : kinds_) kinds.push_back(named.second);
    std::ranges::sort(kinds, {}, [](const DivergenceKind& kind) {
      return std::tie(kind.first.position, kind.name);
    });
    return kinds;
  }

 private:
  std::map<std::string, DivergenceKind> kinds_;
};

}  // namespace partylog
