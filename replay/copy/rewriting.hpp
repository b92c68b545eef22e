#pragma once

#include <functional>

#include <partylog/replay/copies.hpp>

#include "projections/snapshot/records.hpp"

namespace partylog {

struct Edits {
  /// For each record of a pruned log's base.
  std::function<void(Record&)> record = [](Record& /*record*/) {};
  std::function<void(Commit&)> commit = [](Commit& /*commit*/) {};
  /// For the time of a base, before its records.
  std::function<void(Time&)> base_time = [](Time& /*time*/) {};
  /// The players whom these edits erase.
  std::vector<PlayerId> erased{};
};

enum class OnDamage : std::uint8_t { fail, stop };

/// Writes `log` again with `edits`, under a new id that names it as the parent.
Copy rewrite(Log& log, const Location& destination, const Edits& edits, OnDamage on_damage,
             Keep keep, const Progress& progress, const Moment& until = {});

}  // namespace partylog
