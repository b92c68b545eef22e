#pragma once

#include <optional>
#include <set>
#include <variant>

#include <partylog/log/commit.hpp>

namespace partylog {

/// A record of the state that can hold text about a player: a party, a solo entry, or a ticket.
using Holder = std::variant<PartyId, EntryId, TicketId>;

/// The records that an erasure has yet to look at, so that it need not look at all.
class Holders {
 public:
  /// Drops the records that `commit` ends. If it `is_suspect`, adds those that it writes to.
  void observe(const Commit& commit, bool is_suspect) {
    for (const Event& event : commit.events) {
      if (is_suspect) add_written_by(event);
      if (event.as<Disbanded>() != nullptr) held_.erase(event.party.value_or(PartyId{}));
      if (const auto* ended = event.as<QueueEnded>()) held_.erase(ended->entry);
      if (const auto* matched = event.as<Matched>()) held_.erase(matched->entry);
      if (const auto* ended = event.as<HandoffEnded>()) held_.erase(ended->ticket);
    }
  }

  void add(Holder holder) { held_.insert(holder); }
  void add(Holders&& more) { held_.merge(std::move(more).held_); }

  bool empty() const { return held_.empty(); }
  std::optional<Holder> take() {
    if (held_.empty()) return std::nullopt;
    return held_.extract(held_.begin()).value();
  }

 private:
  void add_written_by(const Event& event) {
    if (event.party) add(*event.party);
    if (const auto* queued = event.as<Queued>(); queued != nullptr && !event.party)
      add(queued->entry);
    if (const auto* redacted = event.as<HandoffRedacted>()) add(redacted->ticket);
    if (const auto* matched = event.as<Matched>()) {
      for (const Handoff& handoff : matched->handoffs) add(handoff.ticket);
    }
  }

  std::set<Holder> held_;
};

}  // namespace partylog
