#include "replay/copy/new_log.hpp"

#include <fmt/format.h>

#include "log/store/commit_reader.hpp"
#include "projections/derived_writer.hpp"
#include "projections/erasure/erased_players.hpp"
#include "projections/state/invariants.hpp"
#include "replay/past/rebuilding.hpp"

namespace partylog {
namespace {

/// Throws `DamageError` unless `log` reads back as a sound one that ends at `end`.
Projection fold_and_derive(Log& log, const Head& end, const Progress& progress) {
  const MaintenancePlan plan{.has_index = end.position >= IndexShape{}.segment_end({})};
  const ProgressReporter reporter{log, progress};
  Projection projection = beginning_of(log);
  DerivedWriter derived{log, projection, plan, time_near(log, end.position)};
  fold(projection, log, {}, [&](const Commit& commit) {
    reporter.reached(commit.position);
    derived.add(commit);
  });
  derived.flush();
  if (projection.head != end)
    throw DamageError(projection.head.position + 1, "the copy does not read back whole");
  check_invariants(*projection.state);
  return projection;
}

}  // namespace

NewLog::NewLog(std::unique_ptr<Staging> staging)
    : staging_(std::move(staging)),
      log_(staging_->open(Access::create)),
      generation_(log_->claim({})) {}

NewLog NewLog::copy_of(Log& log, const std::function<std::unique_ptr<Staging>()>& stage,
                       const Moment& moment, const Progress& progress) {
  constexpr int attempts = 5;
  for (int attempt = 1;; ++attempt) {
    try {
      NewLog copy{stage()};
      copy.copy_commits(log, moment, progress);
      return copy;
    } catch (const Overtaken&) {
      if (attempt == attempts) throw;
    }
  }
}

void NewLog::copy_commits(Log& log, const Moment& moment, const Progress& progress) {
  log.catch_up();
  const Base base = base_of(log);
  begin_with(base);
  const ProgressReporter reporter{log, progress};
  const Position last = moment.position.value_or(Position{INT64_MAX});
  Position copied = base.head.position;
  for (CommitReader reader{log, base.head}; copied < last && reader.advance();) {
    const Commit& commit = reader.commit();
    if (moment.at && commit.at > *moment.at) break;
    add(commit);
    reporter.reached(copied = commit.position);
  }
  if ((moment.position || moment.at) && copied == base.head.position) {
    const Extent extent = extent_of(log);
    throw InputError(fmt::format("that is before the log's first commit, which is #{} at {}",
                                 number(extent.first), to_string(extent.first_at)));
  }
  if (moment.position && !moment.at && copied != last) {
    throw InputError(
        fmt::format("there is no position {}: the log ends at {}", number(last), number(copied)));
  }
  remember_erased_of(log);
}

void NewLog::begin_with(const Base& base) {
  if (base.snapshot.empty()) return;
  log_->prune(base);
  head_ = base.head;
}

void NewLog::remember_erased_of(Log& original, Duration lead) {
  if (std::optional<ErasedPlayers> erased = ErasedPlayers::of(original)) {
    erased->move_back(lead);
    erased->save(*log_);
  }
}

void NewLog::add(const Commit& commit) {
  // A search reads a whole frame for one commit, so they are no larger than a busy writer's.
  constexpr std::size_t most_commits = 512;
  if (frame_.full() || frame_.size() == most_commits || commit.generation > generation_)
    store_frame();
  // The copy's next writer needs a higher generation than every writer of the original.
  if (commit.generation > generation_) generation_ = log_->claim(commit.generation);
  frame_.add(commit);
}

void NewLog::store_frame() {
  if (frame_.size() == 0) return;
  const Frame frame = frame_.finish(head_, generation_);
  const auto [outcome, cause] = log_->append(head_, frame);
  if (outcome != Appended::committed) throw StoreError("cannot write the copy: " + cause);
  head_ = frame.head();
}

std::shared_ptr<Log> NewLog::log() {
  store_frame();
  return log_;
}

Copy NewLog::check(const Progress& progress) {
  store_frame();
  log_.reset();
  return checked_.emplace(
      Copy{View{fold_and_derive(*staging_->open(Access::write), head_, progress).state}});
}

Copy NewLog::publish(const Progress& progress) && {
  if (!checked_) check(progress);
  staging_->publish();
  return *checked_;
}

}  // namespace partylog
