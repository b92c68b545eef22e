#pragma once

#include "log/store/commit_reader.hpp"
#include "replay/copy/new_log.hpp"

namespace partylog::fuzz {

/// A copy in memory of an unpruned log, without the key that an export leaves out.
inline std::shared_ptr<Log> as_imported(Log& original) {
  struct InMemory : Staging {
    std::shared_ptr<Log> open(Access /*access*/) override { return memory_log(); }
    void publish() override {}
  };
  NewLog copy{std::make_unique<InMemory>()};
  for (CommitReader reader{original, {}}; reader.advance();) {
    Commit commit = reader.commit();
    commit.hash_key = {};
    copy.add(commit);
  }
  return copy.log();
}

}  // namespace partylog::fuzz
