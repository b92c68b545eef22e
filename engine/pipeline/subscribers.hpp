#pragma once

#include <list>

#include <partylog/engine/engine.hpp>

#include "engine/pipeline/callback_guard.hpp"
#include "log/store/commit_reader.hpp"

namespace partylog {

/// The subscribers that are notified of each commit. From its callback, a subscriber may add or
/// remove any subscriber, including itself.
class Subscribers {
 public:
  /// The references must outlive it. `last_notified` is the last commit that will not come through
  /// `notify`. The subscribers run `inside` the guard.
  Subscribers(Log& log, CallbackGuard& guard, CallbackGuard::Inside inside, Position last_notified)
      : log_(log), guard_(guard), inside_(inside), notified_(last_notified) {}

  /// Reads from the log what `subscriber` has missed since `cursor`. Throws `InputError` if that
  /// has been pruned, or a restore has replaced the cursor's commit.
  Subscription add(const Cursor& cursor, Engine::Subscriber subscriber);
  void remove(Subscription subscription);
  void clear() { registrations_.clear(); }

  Position last_notified() const { return notified_; }
  bool empty() const { return registrations_.empty(); }

  /// The commit at `position` is the next one, and is durable. If `commit` is null and a subscriber
  /// wants it, it is read from the log, which may throw `StoreError`.
  void notify(Position position, const Commit* commit);

 private:
  struct Registration {
    Subscription id;
    Position seen;
    Engine::Subscriber subscriber;
    bool removed = false;
  };

  void drop_removed();
  const Commit& read(std::optional<CommitReader>& reader, Position position);
  void notify(Registration& registration, const Commit& commit);

  Log& log_;
  CallbackGuard& guard_;
  CallbackGuard::Inside inside_;
  Position notified_;
  std::list<Registration> registrations_;
  std::optional<CommitReader> reader_;
};

}  // namespace partylog
