#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/commit.hpp>
#include <partylog/log/rules.hpp>
#include <partylog/projections/party.hpp>

namespace partylog {

struct State;

/// Queries on the state at one moment. An engine's view, and any copy of it, moves with the engine:
/// use it on the engine's thread, and the pointers that it returns only until the engine is next
/// called. A pointer is null where there is nothing.
class View {
 public:
  /// @cond
  /// Whether the game keeps two players apart.
  using Blocks = std::function<bool(const PlayerId& one, const PlayerId& other)>;

  explicit View(std::shared_ptr<const State> state, std::weak_ptr<const Blocks> blocks = {})
      : state_(std::move(state)), blocks_(std::move(blocks)) {}
  /// @endcond

  /// The last commit that is part of this state.
  Cursor cursor() const;
  Time time() const;
  const Rules& rules() const;

  // These six do not allocate.
  const Party* party_of(std::string_view player) const;
  const Party* party(PartyId id) const;
  /// False for the partyless, even with themselves.
  bool same_party(std::string_view player, std::string_view other) const;
  bool is_online(std::string_view player) const;
  /// Queued, or matched until its handoff ends. The token in it is for that player alone.
  const Ticket* ticket_of(std::string_view player) const;
  const Suspension* suspension_of(std::string_view player) const;

  /// The match of a queue that `player` plays, or is asked to confirm.
  std::optional<MatchView> match_of(std::string_view player) const;
  /// For the host. Null once it has ended.
  const LiveMatch* match(std::string_view id) const;
  /// By id.
  std::vector<const LiveMatch*> matches() const;
  /// By name.
  std::vector<QueueStatus> queues() const;

  /// In join order. A partyless player is a group of one.
  std::vector<PlayerId> members(std::string_view player) const;

  /// The query `view`. A member gets all of the party. An invitee gets it without presence,
  /// readiness, properties, suggestions, requests, bans or data. Anyone else gets nothing, whether
  /// or not the party exists.
  std::optional<Party> party_as_seen_by(std::string_view player, PartyId id) const;

  /// The listed, idle parties that anyone can enter or ask to join, and that have a member online.
  /// Throws `InputError` for a search that is past a limit.
  std::vector<Listing> find(const PartySearch& search = {}) const;

  // Oldest first.
  std::vector<PendingInvite> invites_to(std::string_view player) const;
  std::vector<PendingInvite> invites_from(std::string_view player) const;
  std::vector<PendingInvite> invites() const;
  std::vector<const Party*> parties() const;
  /// Those that can be matched. Unless `match_offline` is set, one with an offline player cannot.
  std::vector<const Entry*> entries() const;

  /// SHA-256 of the whole state in hexadecimal, the same in every release. It covers neither the
  /// log's id nor its length, so two logs that lead to the same state agree.
  std::string digest() const;

  /// @cond
  /// For partylog's own code, which alone has this type.
  const State& state() const { return *state_; }
  /// @endcond

 private:
  std::shared_ptr<const State> state_;
  std::weak_ptr<const Blocks> blocks_;
};

}  // namespace partylog
