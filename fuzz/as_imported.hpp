#pragma once

#include "log/store/commit_reader.hpp"
#include "log/store/store.hpp"

namespace partylog::fuzz {

/// A copy in memory of an unpruned log, without the key that an export leaves out.
inline std::shared_ptr<Log> as_imported(Log& original) {
  std::shared_ptr<Log> copy = memory_log();
  Generation generation = copy->claim({});
  Head head;
  FrameBuilder builder;
  for (CommitReader reader{original, {}}; reader.advance();) {
    Commit commit = reader.commit();
    commit.hash_key = {};
    if (commit.generation > generation) generation = copy->claim(commit.generation);
    builder.add(commit);
    const Frame frame = builder.finish(head, generation);
    std::ignore = copy->append(std::exchange(head, frame.head()), frame);
  }
  return copy;
}

}  // namespace partylog::fuzz
