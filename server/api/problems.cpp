#include "server/api/problems.hpp"

namespace partylog::server {

Reply refusal(const Result& result) {
  const Reason reason = result.reason();
  const auto as = [&](Status status, std::string_view code = {}) {
    return problem(status, code.empty() ? name_of(reason) : code, result.message,
                   result.refusal->retry_after);
  };
  switch (reason) {
    case Reason::invalid: return as(Status::bad_request);
    case Reason::forbidden:
    case Reason::banned:
    case Reason::suspended:
    case Reason::approval_needed:
    case Reason::not_leader: return as(Status::forbidden);
    case Reason::party_not_found:
    case Reason::not_in_party:
    case Reason::not_member: return as(Status::not_found, "party_not_found");
    case Reason::party_private:
      // An outsider does not learn that the party exists.
      return problem(Status::not_found, "party_not_found", message_for(Reason::party_not_found));
    case Reason::no_invite:
    case Reason::invalid_code:
    case Reason::self:
    case Reason::no_target: return as(Status::not_found, "invalid_invite");
    case Reason::vetoed:
    case Reason::not_friends:
    case Reason::attitude:
      // These use the same message as a veto, so that nobody learns who has blocked them.
      return problem(Status::not_found, "invalid_invite", message_for(Reason::vetoed));
    case Reason::no_ticket: return as(Status::not_found, "not found");
    case Reason::request_id_reused: return as(Status::conflict, "stale_version");
    case Reason::already_in_party:
    case Reason::already_member: return as(Status::conflict, "party_already_active");
    case Reason::rate_limited:
    case Reason::too_many_request_ids:
    case Reason::cooldown:
    case Reason::code_redemption_cooldown: return as(Status::too_many_requests);
    case Reason::party_enqueue_disabled: return as(Status::service_unavailable);
    case Reason::not_connected:
    case Reason::stale_version:
    case Reason::party_busy:
    case Reason::ticket_already_active:
    case Reason::already_invited:
    case Reason::party_full:
    case Reason::too_many_invites:
    case Reason::not_allowed:
    case Reason::no_suggestion:
    case Reason::party_exceeds_mode_capacity:
    case Reason::not_ready:
    case Reason::party_member_must_leave:
    case Reason::party_ticket_requires_leader_cancel:
    case Reason::party_locked:
    case Reason::too_many_members:
    case Reason::not_banned:
    case Reason::too_many_bans:
    case Reason::already_asked:
    case Reason::too_many_requests:
    case Reason::no_request:
    case Reason::too_much_data:
    case Reason::no_queue:
    case Reason::party_size:
    case Reason::no_profile:
    case Reason::no_region:
    case Reason::no_match:
    case Reason::in_match:
    case Reason::attributes_differ:
    case Reason::not_suspended:
    case Reason::no_handoff: break;
  }
  return as(Status::conflict);
}

Reply refusal_of(Reason reason, std::optional<Duration> retry_after) {
  return refusal(
      {.refusal = Refusal{reason, retry_after}, .message = std::string{message_for(reason)}});
}

Reply invalid_line(std::string_view message) {
  return problem(Status::bad_request, name_of(Reason::invalid), message)
      .with({{"ok", false}, {"reason", name_of(Reason::invalid)}});
}

Reply rate_limited(Duration wait) { return refusal_of(Reason::rate_limited, wait); }

Reply unauthorized(std::string_view message) {
  return problem(Status::unauthorized, "unauthorized", message);
}

Reply no_such_route() { return problem(Status::not_found, "not found", "There is no such route."); }

Reply failed_request(const std::exception& error,
                     const std::function<void(std::string_view)>& report) {
  report(std::string{"A request failed: "} + error.what());
  return problem(Status::internal_server_error, "internal",
                 "The server has failed at this request.");
}

}  // namespace partylog::server
