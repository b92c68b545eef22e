#include "server/writer/replica.hpp"

#include "log/store/read_ahead.hpp"
#include "server/limits.hpp"

namespace partylog::server {

Replica::Replica(Log& log, const Bound& bound)
    : projection(
          nearest_with_receipts(log, {bound.position, log.now() - limits::finished_ticket_life})),
      history(*projection.state) {
  ReadAhead reader{log, projection.head, bound.position, std::launch::async};
  for (std::span<const ChainedCommit> read; !(read = reader.next(SIZE_MAX)).empty();) {
    for (const auto& [commit, head] : read) advance(commit, head);
  }
}

void Replica::advance(const Commit& commit, const Head& head) {
  partylog::advance(projection, commit, head);
  history.observe(commit, *projection.state);
}

}  // namespace partylog::server
