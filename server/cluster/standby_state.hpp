#pragma once

#include <deque>

#include <absl/functional/any_invocable.h>

#include "log/store/read_ahead.hpp"
#include "projections/prefetch.hpp"
#include "server/api/sessions/session_registry.hpp"
#include "server/writer/replica.hpp"

namespace partylog::server {

/// A standby's copy of the state. It folds durable commits, whether the owner has sent them or the
/// database has, and sends their pushes to the node's sockets.
class StandbyState {
 public:
  /// Is told whether the position was reached in time.
  using Reached = absl::AnyInvocable<void(bool)>;

  /// `sessions` must outlive it.
  explicit StandbyState(SessionRegistry& sessions) : sessions_(sessions) {}

  /// Null while there is none.
  const Replica* replica() const { return replica_ ? &*replica_ : nullptr; }
  /// The sockets have been sent the pushes up to `last_pushed`. If `replica` is further, they are
  /// ended, so that their clients connect again and get the present state.
  void set(Replica replica, Position last_pushed);
  Replica take();

  /// Skips those that it has. Throws `DamageError`.
  void follow(std::span<const ChainedCommit> commits);
  /// A frame that comes before its turn waits for it.
  void follow_frame(std::string_view bytes);
  /// Whether something waits for commits that only the database can give.
  bool has_gap() const { return !frames_.empty() || !waiting_.empty(); }

  /// Calls `reached` once the pushes up to `position` have been sent, in the order of these calls.
  void when_at(Position position, Time until, Reached reached);
  /// Calls those that are reached, and those whose `until` is not after `now`.
  void release(Time now);

  /// No erasure has begun or ended since this position.
  Position last_erasure() const { return last_erasure_; }

 private:
  struct Waiting {
    Position position;
    Time until;
    Reached reached;
  };

  void fold(std::span<const ChainedCommit> commits);
  void fold_frames();

  SessionRegistry& sessions_;
  std::optional<Replica> replica_;
  Position position_{};
  Position last_erasure_{};
  /// With their sizes.
  std::deque<std::pair<Frame, std::size_t>> frames_;
  std::size_t frame_bytes_ = 0;
  std::deque<Waiting> waiting_;

  // These keep their memory.
  std::optional<FrameReader> reader_;
  std::vector<ChainedCommit> commits_;
  std::vector<AddressedNotice> notices_;
  Prefetcher prefetcher_;
};

}  // namespace partylog::server
