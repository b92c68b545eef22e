#include "replay/copy/new_log.hpp"

#include <partylog/replay/verify.hpp>

#include "projections/maintenance.hpp"

namespace partylog {

NewLog::NewLog(std::unique_ptr<Staging> staging)
    : staging_(std::move(staging)),
      log_(staging_->open(Access::create)),
      generation_(log_->claim({})) {}

void NewLog::begin_with(const Base& base) {
  if (base.snapshot.empty()) return;
  log_->prune(base);
  head_ = base.head;
}

void NewLog::add(const Commit& commit) { frame_for(commit).add(commit); }

void NewLog::add(const Commit& commit, std::string_view stored, const LogId& log) {
  frame_for(commit).add_stored(stored, log, commit.format);
}

Frame& NewLog::frame_for(const Commit& commit) {
  if (frame_ && (frame_->full() || commit.generation > generation_)) store_frame();
  // The copy's next writer needs a higher generation than every writer of the original.
  if (commit.generation > generation_) generation_ = log_->claim(commit.generation);
  return frame_ ? *frame_ : frame_.emplace(head_, generation_);
}

void NewLog::store_frame() {
  if (!frame_) return;
  const auto [outcome, cause] = log_->append(head_, *frame_);
  if (outcome != Appended::committed) throw StoreError("cannot write the copy: " + cause);
  head_ = frame_->head();
  frame_.reset();
}

View NewLog::publish() && {
  store_frame();
  extend_index(*log_, head_.position, {});
  fill_in_snapshots(*log_, head_.position, {});
  log_.reset();
  const Verification verification = verify(*staging_->open(Access::read));
  if (verification.damage) throw DamageError(*verification.damage);
  staging_->publish();
  return verification.state;
}

}  // namespace partylog
