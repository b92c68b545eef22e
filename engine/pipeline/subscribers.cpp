#include "engine/pipeline/subscribers.hpp"

#include <atomic>

#include <fmt/format.h>

namespace partylog {

Subscription Subscribers::add(const Cursor& cursor, Engine::Subscriber subscriber) {
  const Position seen = cursor.position;
  if (seen <= notified_) check_not_restored(log_, cursor);
  // Shared, so that an id belongs to one list of one engine.
  static std::atomic<std::int64_t> added = 0;
  Registration registration{Subscription{++added}, seen, std::move(subscriber)};
  if (seen < notified_) {
    if (const Position base = base_of(log_).head.position; seen < base) {
      throw InputError(fmt::format("the cursor is at {}, and the log has been pruned up to {}",
                                   number(seen), number(base)));
    }
    std::optional<CommitReader> reader;
    try {
      while (registration.seen < notified_)
        notify(registration, read(reader, registration.seen + 1));
    } catch (const Pruned&) {
      throw InputError(fmt::format("the log has been pruned past {}", number(registration.seen)));
    }
  }
  return registrations_.emplace_back(std::move(registration)).id;
}

void Subscribers::remove(Subscription subscription) {
  for (Registration& registration : registrations_)
    registration.removed = registration.removed || registration.id == subscription;
  if (guard_.inside() == CallbackGuard::Inside::nothing) drop_removed();
}

void Subscribers::drop_removed() {
  registrations_.remove_if([](const Registration& registration) { return registration.removed; });
}

void Subscribers::notify(Position position, const Commit* commit) {
  drop_removed();
  const auto is_behind = [&](const Registration& registration) {
    return registration.seen < position;
  };
  if (std::ranges::none_of(registrations_, is_behind)) {
    reader_.reset();
    notified_ = position;
    return;
  }
  if (commit != nullptr) reader_.reset();
  const Commit& next = commit != nullptr ? *commit : read(reader_, position);
  notified_ = position;
  for (Registration& registration : registrations_) notify(registration, next);
}

const Commit& Subscribers::read(std::optional<CommitReader>& reader, Position position) {
  try {
    if (reader && reader->head().position + 1 == position && reader->advance())
      return reader->commit();
    reader.emplace(CommitReader::starting_after(log_, position - 1));
    if (!reader->advance()) throw DamageError(position, "the commit is missing");
    return reader->commit();
  } catch (const Rewritten&) {
    reader.reset();
    return read(reader, position);
  }
}

void Subscribers::notify(Registration& registration, const Commit& commit) {
  if (registration.removed || commit.position <= registration.seen) return;
  registration.seen = commit.position;
  guard_.run(inside_, "a subscriber", [&] { registration.subscriber(commit); });
}

}  // namespace partylog
