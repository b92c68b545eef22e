#pragma once

#include "log/store/commit_reader.hpp"
#include "log/store/postgres/postgres_log.hpp"
#include "tests/support/frames.hpp"
#include "tests/support/postgres.hpp"

namespace partylog::test {

/// Appends commits that are any text, one a frame.
struct RealmWriter {
  postgres::PostgresLog log;
  Generation generation = log.claim({});

  RealmWriter(const Location& realm, Duration period, Duration timeout = Duration{300})
      : log(postgres::Realm::at(realm, Access::write_or_create, timeout), Access::write,
            {.period = period}) {}

  Appended append(std::string_view commit, const Head& head) {
    const Frame frame =
        frame_after(head, generation, {{.request = {.origin = std::string{commit}}}});
    return log.append(head, frame).outcome;
  }
  Appended append(std::string_view commit) { return append(commit, log.known_head()); }
};

inline std::string commits_in(const Location& realm) { return said_after({}, *read_log(realm)); }

}  // namespace partylog::test
