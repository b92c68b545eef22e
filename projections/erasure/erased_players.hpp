#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <partylog/log/ids.hpp>
#include <partylog/log/log.hpp>
#include <partylog/log/time.hpp>

#include "log/codec/hash.hpp"

namespace partylog {

/// Who was erased lately, so that a token from before cannot write their id back. A server asks
/// its writer's `Engine::erased_at`.
///
/// It has a keyed hash of each id, which can confirm a guess. So it is kept beside the commits, not
/// in them, and each hash goes after `limits::token_life`.
class ErasedPlayers {
 public:
  /// Empty if none is stored, or it is damaged. Throws `StoreError`.
  static std::optional<ErasedPlayers> of(Log& log);
  /// Throws `StoreError`.
  void save(Log& log) const;

  /// By the system's clock, as a token's times are.
  std::optional<Time> erased_at(std::string_view player) const;

  void add(const std::vector<PlayerId>& players, Time at);
  /// For a log that no longer knows whom it has erased.
  void add_anyone(Time at) { keep(anyone, at); }
  void drop_expired(Time now);
  Deadline next_expiry() const { return next_expiry_; }

 private:
  using Mark = std::array<std::uint8_t, 16>;

  static constexpr Mark anyone{};

  Mark mark_of(std::string_view player) const;
  void keep(const Mark& mark, Time at);

  Hash key_{};
  std::map<Mark, Time> erased_at_;
  Deadline next_expiry_;
};

}  // namespace partylog
