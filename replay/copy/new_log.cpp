#include "replay/copy/new_log.hpp"

#include <partylog/replay/verify.hpp>

#include "projections/index/index_writer.hpp"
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

void NewLog::add(const Commit& commit, std::string_view stored, const Head& head) {
  Frame& frame = frame_for(commit);
  frame.add_stored(stored, head.log, commit.format);
  if (frame.head() == head) return;
  // An erasure has rewritten the original up to here.
  frame.seal(head.hash);
  store_frame();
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

View NewLog::publish(const Progress& progress) && {
  store_frame();
  const MaintenancePlan plan;
  const Job job{.progress = progress};
  if (head_.position >= plan.index.segment_end({}))
    IndexWriter{*log_, plan.index}.extend(head_.position, {}, job);
  fill_in_snapshots(*log_, head_.position, plan, job);
  log_.reset();
  const Verification verification = verify(*staging_->open(Access::read), progress);
  if (verification.damage) throw DamageError(*verification.damage);
  staging_->publish();
  return verification.state;
}

}  // namespace partylog
