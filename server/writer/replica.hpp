#pragma once

#include "projections/snapshot/rebuild.hpp"
#include "server/api/ticket_history.hpp"

namespace partylog::server {

/// All that a node folds from the log.
struct Replica {
  /// Reads `log` within `bound`, starting early enough to fill `history`. Throws `StoreError`.
  explicit Replica(Log& log, const Bound& bound = {});

  /// `head` is the log's head after `commit`. Throws `DamageError`.
  void advance(const Commit& commit, const Head& head);

  Projection projection;
  TicketHistory history;
};

}  // namespace partylog::server
