#include "log/store/read_ahead.hpp"

#include <algorithm>

namespace partylog {
namespace {

// Batches start small, since many callers want only a few commits.
constexpr std::size_t smallest_batch = 16;
constexpr std::size_t largest_batch = 1024;
/// Before compression. A player can make each of their commits large.
constexpr std::size_t largest_batch_bytes = std::size_t{2} << 20U;

}  // namespace

ReadAhead::ReadAhead(Log& log, const Head& after, Position last, std::launch launch)
    : reader_(log, after), last_(last), launch_(launch) {
  start();
}

std::span<const ChainedCommit> ReadAhead::next(std::size_t most) {
  if (unread_.empty()) take_batch();
  const auto commits = unread_.first(std::min(most, unread_.size()));
  unread_ = unread_.subspan(commits.size());
  return commits;
}

void ReadAhead::take_batch() {
  const std::size_t count = coming_.valid() ? coming_.get() : 0;
  if (count == 0 && failure_) std::rethrow_exception(failure_);
  filled_.swap(filling_);
  if (count > 0 && count == filled_.size()) start();
  unread_ = std::span{filled_}.first(count);
}

void ReadAhead::start() {
  batch_size_ = std::clamp(2 * batch_size_, smallest_batch, largest_batch);
  filling_.resize(batch_size_);
  const bool is_worth_a_thread = batch_size_ == largest_batch;
  coming_ = std::async(is_worth_a_thread ? launch_ : std::launch::deferred, &ReadAhead::fill, this);
}

std::size_t ReadAhead::fill() {
  std::size_t count = 0;
  try {
    for (std::size_t bytes = 0;
         count < filling_.size() && reader_.head().position < last_ && reader_.advance();) {
      bytes += reader_.decode_into(filling_[count].commit);
      filling_[count++].head = reader_.head();
      if (bytes >= largest_batch_bytes) filling_.resize(count);
    }
  } catch (...) {
    failure_ = std::current_exception();
  }
  return count;
}

}  // namespace partylog
