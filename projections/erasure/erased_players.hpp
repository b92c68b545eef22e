#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <partylog/log/commit.hpp>
#include <partylog/log/log.hpp>

#include "log/codec/hash.hpp"

namespace partylog {

/// Who was erased lately, so that a token from before cannot write their id back. A server asks
/// its writer's `Engine::erased_at`. It also knows the request ids that an erasure has replaced,
/// for as long as those can be retried.
///
/// It has a keyed hash of each id, which can confirm a guess. So it is kept beside the commits, not
/// in them, and each player's hash goes after `limits::token_life`.
///
/// Each `now` is by the writer's clock.
class ErasedPlayers {
 public:
  /// Empty if none is stored, or it is damaged. Throws `StoreError`.
  static std::optional<ErasedPlayers> of(Log& log);
  /// Throws `StoreError`.
  void save(Log& log) const;

  /// By the system's clock, as a token's times are.
  std::optional<Time> erased_at(std::string_view player) const;
  bool has_replaced_id_of(const Request& request, Time now) const {
    return now < retries_end_ && has_request(request, now);
  }

  void add(const std::vector<PlayerId>& players, Time now);
  /// For a log that no longer knows whom it has erased.
  void add_anyone(Time now) { keep(anyone, erased_now(now)); }
  /// Only after `add`.
  void add_request(const PlayerId& actor, std::string_view request_id, Time until);
  void drop_expired(Time now);
  /// For a log whose end has been moved back by `lead`.
  void move_back(Duration lead);
  Deadline next_expiry() const { return next_expiry_; }

 private:
  using Mark = std::array<std::uint8_t, 16>;
  struct Life {
    /// `not_a_player` for a request.
    Time erased_at;
    Time until;
  };
  using Marks = std::map<Mark, Life>;

  static constexpr Mark anyone{};
  static constexpr Time not_a_player = Time::min();

  static Life erased_now(Time now);
  bool has_request(const Request& request, Time now) const;
  Mark mark_of(std::string_view player, std::string_view request_id = {}) const;
  Marks take_marks();
  void keep(const Mark& mark, const Life& life);

  Hash key_{};
  Marks marks_;
  Deadline next_expiry_;
  Time retries_end_ = Time::min();
};

}  // namespace partylog
