#include "replay/rerun/carry_over.hpp"

#include <set>

#include "projections/state/target.hpp"

namespace partylog {
namespace {

/// Each call edits what it is given, and returns false if that has lost its meaning. A reference
/// that meant nothing in the recorded state either is left as it is.
class Translation {
 public:
  Translation(const Request& request, const State& recorded, const State& forked)
      : recorded_(recorded), forked_(forked), was_(recorded, request), is_(forked, request) {}

  bool party(PartyId& id) const {
    const Party* meant = recorded_.parties.find(id);
    if (meant == nullptr) return true;
    const Party* now = forked_.parties.find(id);
    if (meant == was_.own) now = is_.own;
    if (meant != was_.own && now == nullptr) now = forked_.player(meant->leader).party;
    if (now != nullptr) id = now->id;
    return now != nullptr;
  }
  bool party(std::optional<PartyId>& id) const { return !id || party(*id); }

  /// A sender who knew the version would have known the other one too.
  void version(std::optional<Version>& expected, bool was_accepted) const {
    if (!expected) return;
    const bool was_current =
        was_accepted || (was_.party != nullptr && was_.party->version == *expected);
    expected = was_current ? std::nullopt : std::optional{Version{}};
  }

  template <class Kind>
  bool operator()(Kind& command) const {
    if constexpr (std::is_same_v<Kind, Accept> || std::is_same_v<Kind, Decline>) {
      if (was_.invite == nullptr ||
          (is_.invite != nullptr && is_.invite->from == was_.invite->from))
        return true;
      command = {.invite = was_.invite->id};
      return invite(*command.invite);
    } else if constexpr (std::is_same_v<Kind, Approve> || std::is_same_v<Kind, Reject>) {
      const auto has_request = [&](const PartyRecord* own) {
        return own != nullptr && own->request_of(command.target) != nullptr;
      };
      return !has_request(was_.own) || has_request(is_.own);
    } else if constexpr (requires { command.party; }) {
      return party(command.party);
    } else {
      return true;
    }
  }

  bool operator()(Revoke& command) const { return !command.invite || invite(*command.invite); }

  bool operator()(Join& command) const {
    if (was_.party == nullptr || forked_.codes_by_hash.contains(command.code)) return true;
    PartyId id = was_.party->id;
    const JoinCode* code = party(id) ? forked_.parties.find(id)->code : nullptr;
    if (code != nullptr) command.code = code->hash;
    return code != nullptr;
  }

  bool operator()(RevokeCode& command) const {
    if (was_.own == nullptr || was_.own->code == nullptr || was_.own->code->id != command.code_id)
      return true;
    const JoinCode* code = is_.own != nullptr ? is_.own->code : nullptr;
    if (code != nullptr) command.code_id = code->id;
    return code != nullptr;
  }

  bool operator()(Rematch& command) const {
    if (was_.own == nullptr || was_.own->last_match != command.match) return true;
    command.match = is_.own != nullptr ? is_.own->last_match : "";
    return !command.match.empty();
  }

  bool operator()(CancelTicket& command) const {
    const Player& then = recorded_.player(was_.actor);
    const Player& now = forked_.player(was_.actor);
    if (!then.is_queued() || then.ticket->id != command.ticket) return true;
    if (now.is_queued()) command.ticket = now.ticket->id;
    return now.is_queued();
  }

  bool operator()(AcceptMatch& command) const {
    const Ticket* then = recorded_.player(was_.actor).ticket;
    const Ticket* now = forked_.player(was_.actor).ticket;
    const bool is_matched = now != nullptr && now->state == TicketState::matched;
    if (then != nullptr && then->token != command.token) {
      command.token = "wrong";
      return true;
    }
    if (is_matched) command.token = now->token;
    return is_matched || then == nullptr;
  }

  /// The other entries keep their match.
  bool operator()(Match& command) const {
    std::set<EntryId> kept;
    const auto translate = [&](std::vector<EntryId>& entries) {
      for (EntryId id : std::exchange(entries, {})) {
        if (entry(id) && kept.insert(id).second) entries.push_back(id);
      }
    };
    translate(command.entries);
    kept.clear();
    std::ranges::for_each(command.teams, translate);
    return !command.entries.empty();
  }

  bool operator()(FailQueue& command) const { return entry(command.entry); }

 private:
  bool invite(InviteId& id) const {
    const PendingInvite* meant = recorded_.invites.find(id);
    if (meant == nullptr || forked_.invites.find(id) != nullptr) return true;
    const InviteList& sent = forked_.player(meant->from).sent;
    const auto* const same = std::ranges::find(sent, meant->to, &PendingInvite::to);
    if (same != sent.end()) id = (*same)->id;
    return same != sent.end();
  }

  bool entry(EntryId& id) const {
    const Entry* meant = recorded_.entries.find(id);
    if (meant == nullptr || forked_.entries.find(id) != nullptr) return true;
    for (const TicketHolder& holder : meant->tickets) {
      const Player& player = forked_.player(holder.player);
      if (!player.is_queued()) continue;
      id = player.ticket->entry;
      return true;
    }
    return false;
  }

  const State& recorded_;
  const State& forked_;
  Target was_;
  Target is_;
};

}  // namespace

std::optional<Request> carry_over(const Commit& commit, const State& recorded,
                                  const State& forked) {
  const Translation translate{commit.request, recorded, forked};
  Request request = commit.request;
  translate.version(request.expected_version, !commit.refusal);
  if (!translate.party(request.party) || !std::visit(translate, request.command))
    return std::nullopt;
  return request;
}

}  // namespace partylog
