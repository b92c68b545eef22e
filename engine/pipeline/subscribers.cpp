#include "engine/pipeline/subscribers.hpp"

#include <fmt/format.h>

namespace partylog {

Subscription Subscribers::add(Position seen, Engine::Subscriber subscriber) {
  Registration registration{Subscription{++added_}, seen, std::move(subscriber)};
  if (seen < notified_) {
    if (const Position base = base_of(log_).head.position; seen < base) {
      throw InputError(fmt::format("the cursor is at {}, and the log has been pruned up to {}",
                                   number(seen), number(base)));
    }
    CommitReader reader{log_, head_at(log_, seen)};
    while (registration.seen < notified_ && reader.advance()) notify(registration, reader.commit());
  }
  return registrations_.emplace_back(std::move(registration)).id;
}

void Subscribers::remove(Subscription subscription) {
  for (Registration& registration : registrations_)
    registration.removed = registration.removed || registration.id == subscription;
}

void Subscribers::notify(Position position, const Commit* commit) {
  registrations_.remove_if([](const Registration& registration) { return registration.removed; });
  const auto is_behind = [&](const Registration& registration) {
    return registration.seen < position;
  };
  if (std::ranges::none_of(registrations_, is_behind)) {
    notified_ = position;
    return;
  }
  if (commit != nullptr) reader_.reset();
  const Commit& next = commit != nullptr ? *commit : read(position);
  notified_ = position;
  for (Registration& registration : registrations_) notify(registration, next);
}

const Commit& Subscribers::read(Position position) {
  if (reader_ && reader_->head().position + 1 == position && reader_->advance())
    return reader_->commit();
  reader_.emplace(log_, head_at(log_, position - 1));
  if (!reader_->advance()) throw DamageError(position, "the commit is missing");
  return reader_->commit();
}

void Subscribers::notify(Registration& registration, const Commit& commit) {
  if (registration.removed || commit.position <= registration.seen) return;
  registration.seen = commit.position;
  guard_.run(CallbackGuard::Inside::callback, "a subscriber",
             [&] { registration.subscriber(commit); });
}

}  // namespace partylog
