#pragma once

#include <partylog/replay/history.hpp>

#include "replay/flags/questions.hpp"

namespace partylog::server::reading {

/// The commits that a reader asks for have been pruned.
class Pruned : public InputError {
 public:
  using InputError::InputError;
};

/// A log's durable commits as server-sent events. It reads the store and not the writer, so a slow
/// client holds up nothing, and a failover makes no difference to it.
class EventStream {
 public:
  /// `query` may have `event` and `after`. A `last_id` takes the place of `after`, and without
  /// either it begins now. Throws `InputError` and `StoreError`.
  EventStream(const Location& location, const TextQuestion& query, std::string_view last_id);

  struct Batch {
    std::string text{};
    /// If not, it should be asked again at once.
    bool is_drained = false;
    /// The text ends with an error, and nothing can follow.
    bool is_last = false;
  };
  Batch read();

  /// A message without data. It moves the client's last id past the commits that its filter has
  /// left out, so that a prune of those does not stop it from resuming.
  std::string progress() const;

 private:
  void go_to(Position position);

  std::shared_ptr<Log> log_;
  Cursor cursor_;
  std::optional<History> history_;
  bool was_drained_ = false;
};

}  // namespace partylog::server::reading
