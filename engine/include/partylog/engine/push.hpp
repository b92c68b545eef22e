#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <partylog/log/events.hpp>
#include <partylog/projections/party.hpp>

namespace partylog {

/// What a client needs to be told, so that it only has to render. No push shares a type with an
/// event, so that a field added to the log does not reach clients unasked.
namespace push {

/// Why a player is out of their party: a kick, a ban, or one of the causes of `Left`.
enum class Cause : std::uint8_t {
  kicked,
  banned,
  left,
  moved,
  disconnected,
  expired,
  timed_out,
  party_closed,
  removed,
  merged
};

/// The recipient's party as it now is; null if they are in none.
struct Sync {
  std::shared_ptr<const Party> party{};
  /// Only if they have just lost their party.
  std::optional<Cause> cause{};
  /// The other player who did that, if one did.
  std::optional<PlayerId> by{};
  /// The recipient has connected. They should forget their invites, ticket and match, since those
  /// that they still have come next.
  bool reset = false;
};
/// An invite from or to the recipient, as it now is; empty if it has ended. There is nothing to
/// announce.
struct InviteSync {
  InviteId id{};
  std::optional<PendingInvite> invite{};
};
/// The recipient's ticket as it now is; empty if they have none.
struct TicketSync {
  std::optional<Ticket> ticket{};
};
struct Invited {
  PendingInvite invite{};
  std::string from_name{};
  /// Empty if the invite does not expire.
  std::optional<Duration> time_left{};
};
/// For the invitee and the inviter.
struct InviteEnded {
  InviteId invite{};
  PlayerId from{};
  PlayerId to{};
  InviteEnd cause{};
};
/// For the leader.
struct Suggested {
  PlayerId player{};
  PlayerId by{};
};
struct Presence {
  PartyId party{};
  Version version{};
  /// Rises with each change, so that a client can drop a stale one.
  std::int64_t sequence{};
  std::vector<PlayerId> online{};
};
struct QueueEnded {
  EntryId entry{};
  QueueEnd cause{};
  /// Those of its players who cost it the match that it was offered.
  std::vector<PlayerId> by{};
};
/// The recipient's match of a queue as it now is; empty if they have none.
struct MatchSync {
  std::optional<MatchView> match{};
};
/// Another player has confirmed the recipient's match, and so many have by now.
struct MatchConfirmed {
  std::string match{};
  int confirmed{};
};
struct MatchEnded {
  std::string match{};
  MatchEnd cause{};
  /// What the host gave with `EndMatch`.
  TextMap data{};
};
struct Matched {
  TicketId ticket{};
  std::string match{};
  Secret token{};
  /// What the host gave with the match; null if nothing.
  std::shared_ptr<const TextMap> data{};
};
/// For the leader.
struct JoinRequested {
  PlayerId player{};
  std::string name{};
  bool with_party = false;
  Deadline expires_at{};
};
/// For the asker and the leader.
struct RequestEnded {
  PartyId party{};
  PlayerId player{};
  RequestEnd cause{};
};
struct ReadyCheckEnded {
  ReadyCheckEnd cause{};
  std::vector<PlayerId> waiting_for{};
};

}  // namespace push

struct Push {
  PlayerId to{};
  /// The commit that it comes from.
  Position position{};
  /// Later releases add kinds: give every visitor a fallback, and do not rely on `index()`.
  std::variant<push::Sync, push::Invited, push::InviteEnded, push::Suggested, push::Presence,
               push::QueueEnded, push::Matched, push::InviteSync, push::TicketSync,
               push::JoinRequested, push::RequestEnded, push::ReadyCheckEnded, push::MatchSync,
               push::MatchConfirmed, push::MatchEnded>
      content{};

  /// Null if it is another kind of push: `if (auto* sync = push.as<push::Sync>())`.
  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&content);
  }
};

/// One line of JSON for the recipient's client, with their handoff token if there is one.
std::string to_json(const Push& push);

}  // namespace partylog
