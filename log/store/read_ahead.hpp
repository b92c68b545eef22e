#pragma once

#include <exception>
#include <future>
#include <span>
#include <vector>

#include "log/store/commit_reader.hpp"

namespace partylog {

struct ChainedCommit {
  Commit commit;
  /// The head after the commit.
  Head head;
};

/// A `CommitReader` that reads in batches. With `std::launch::async`, another thread checks and
/// decodes the next one while the caller works.
class ReadAhead {
 public:
  /// Reads nothing past `last`.
  ReadAhead(Log& log, const Head& after, Position last, std::launch launch);

  /// Returns up to `most` commits, valid until the next call, or none at the end. Damage is thrown
  /// only after all the commits before it have been returned.
  std::span<const ChainedCommit> next(std::size_t most);

 private:
  void take_batch();
  void start();
  std::size_t fill();

  CommitReader reader_;
  Position last_;
  std::launch launch_;
  std::size_t batch_size_ = 0;
  std::exception_ptr failure_;
  std::vector<ChainedCommit> filled_;
  std::span<const ChainedCommit> unread_;  // Points into `filled_`.
  std::vector<ChainedCommit> filling_;
  // Last, so that its thread has ended before the rest is destroyed.
  std::future<std::size_t> coming_;
};

}  // namespace partylog
