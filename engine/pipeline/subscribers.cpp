#include "engine/pipeline/subscribers.hpp"

#include <fmt/format.h>

#include "log/store/commit_reader.hpp"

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

void Subscribers::notify(const Commit& commit) {
  notified_ = commit.position;
  registrations_.remove_if([](const Registration& registration) { return registration.removed; });
  for (Registration& registration : registrations_) notify(registration, commit);
}

void Subscribers::notify(Registration& registration, const Commit& commit) {
  if (registration.removed || commit.position <= registration.seen) return;
  registration.seen = commit.position;
  guard_.run(CallbackGuard::Inside::callback, "a subscriber",
             [&] { registration.subscriber(commit); });
}

}  // namespace partylog
