// One clause for each event and cause.

#include <fmt/ranges.h>

#include "log/codec/hash.hpp"
#include "projections/index/occurrences.hpp"
#include "replay/narration/narrator.hpp"
#include "replay/narration/wording.hpp"

namespace partylog {
namespace {

class Clause {
 public:
  Clause(const Narrator& narrator, const Event& event)
      : narrator_(narrator),
        has_party_(event.party),
        party_(fmt::format("party {}", event.party.value_or(PartyId{}))) {}

  // The log and its host.

  std::string operator()(const Started& started) const {
    return started.parent
               ? fmt::format("the log began, as a copy of log {}", to_hex(*started.parent))
               : "the log began";
  }
  std::string operator()(const RulesChanged& /*changed*/) const { return "its rules were set"; }
  std::string operator()(const Resumed& resumed) const {
    if (!resumed.offline) return "the host restarted";
    return fmt::format("the host restarted, and everyone could reconnect {}",
                       until(resumed.gone_at));
  }
  std::string operator()(const GraceReset& reset) const {
    return fmt::format("everyone offline could reconnect {}", until(reset.gone_at));
  }
  std::string operator()(const RefusalsCounted& counted) const {
    std::vector<std::string> counts;
    for (const RefusalCount& count : counted.counts) {
      std::vector<std::string> targets;
      targets.reserve(count.targets.size());
      for (const auto& [target, times] : count.targets)
        targets.push_back(fmt::format("{} at {}", times, target));
      counts.push_back(fmt::format("{} {}{}", count.count, count.reason,
                                   targets.empty() ? "" : " (" + listed(targets) + ")"));
    }
    const auto [first, last] = times_of(counted);
    const std::string from = narrator_.time(first);
    const std::string to = narrator_.time(last);
    return fmt::format(
        "{} had more refusals, only counted, {}: {}", counted.player.value_or("the host"),
        from == to ? "at " + from : fmt::format("from {} to {}", from, to), listed(counts));
  }

  // Presence.

  std::string operator()(const Connected& connected) const {
    return fmt::format("{} connected{}", connected.player, on(connected.session));
  }
  std::string operator()(const Disconnected& closed) const {
    return fmt::format("{} disconnected{}", closed.player, on(closed.session));
  }
  std::string operator()(const WentOffline& went) const {
    if (!has_party_) return "they could reconnect " + grace(went.gone_at);
    return fmt::format("their seat in {} was kept {}", party_, grace(went.gone_at));
  }
  std::string operator()(const Returned& /*returned*/) const {
    return has_party_ ? fmt::format("they were back in {} within grace", party_)
                      : "they were back within grace";
  }
  std::string operator()(const GraceChanged& changed) const {
    return fmt::format("{} was offline, and could reconnect {}", changed.player,
                       grace(changed.gone_at));
  }
  std::string operator()(const Gone& gone) const {
    return fmt::format("{} had stayed offline past their grace", gone.player);
  }
  std::string operator()(const Suspended& suspended) const {
    return fmt::format("{} was suspended {}", suspended.player, until(suspended.until));
  }
  std::string operator()(const Unsuspended& ended) const {
    return fmt::format("the suspension of {} {}", ended.player,
                       ended.cause == SuspensionEnd::lifted ? "was lifted" : "ran out");
  }

  // Invites.

  std::string operator()(const Invited& invited) const {
    return fmt::format("{} invited {}{}{}{}", invited.from, invited.to,
                       invited.with_party ? " and their party" : "",
                       has_party_ ? " to " + party_ : "", invited.repeat ? " again" : "");
  }
  std::string operator()(const InviteRenewed& renewed) const {
    return fmt::format("{}'s invite to {} was renewed", renewed.from, renewed.to);
  }
  std::string operator()(const InviteEnded& ended) const {
    const std::string invite = fmt::format("{}'s invite to {}", ended.from, ended.to);
    switch (ended.cause) {
      case InviteEnd::accepted: return fmt::format("{} accepted {}'s invite", ended.to, ended.from);
      case InviteEnd::declined: return fmt::format("{} declined {}'s invite", ended.to, ended.from);
      case InviteEnd::revoked: return invite + " was revoked";
      case InviteEnd::expired: return invite + " expired";
      case InviteEnd::superseded: return invite + " ended, as they came into one party another way";
      case InviteEnd::party_closed: return invite + " ended with the party";
      case InviteEnd::player_gone: return invite + " ended, as one of them had gone offline";
    }
    return {};
  }
  std::string operator()(const Suggested& suggested) const {
    return fmt::format("{} suggested {} for {}", suggested.by, suggested.player, party_);
  }
  std::string operator()(const SuggestionEnded& ended) const {
    const std::string suggestion = fmt::format("{}'s suggestion of {}", ended.by, ended.player);
    switch (ended.cause) {
      case SuggestionEnd::approved: return suggestion + " was approved";
      case SuggestionEnd::dismissed: return suggestion + " was dismissed";
      case SuggestionEnd::joined: return suggestion + " was no longer needed";
      case SuggestionEnd::suggester_left: return suggestion + " left with them";
    }
    return {};
  }

  // The roster.

  std::string operator()(const Created& created) const {
    return fmt::format("{} formed, led by {}", party_, created.player);
  }
  std::string operator()(const Joined& joined) const {
    return fmt::format("{} joined {}", joined.player, party_);
  }
  std::string operator()(const Left& left) const {
    switch (left.cause) {
      case Departure::left: return fmt::format("{} left {}", left.player, party_);
      case Departure::moved: return fmt::format("{} left {} for another", left.player, party_);
      case Departure::disconnected:
        return fmt::format("{} lost their seat in {} with their connection", left.player, party_);
      case Departure::expired: return fmt::format("{} lost their seat in {}", left.player, party_);
      case Departure::timed_out:
        return fmt::format("{} lost their seat in {} for want of a heartbeat", left.player, party_);
      case Departure::party_closed:
        return fmt::format("{} was out of {} as it closed", left.player, party_);
      case Departure::removed: return fmt::format("{} was removed from {}", left.player, party_);
      case Departure::merged: return fmt::format("{} left {} in a merge", left.player, party_);
    }
    return {};
  }
  std::string operator()(const Kicked& kicked) const {
    return fmt::format("{} {} {} from {}", kicked.by, kicked.banned ? "banned" : "kicked",
                       kicked.player, party_);
  }
  std::string operator()(const Promoted& promoted) const {
    switch (promoted.cause) {
      case Succession::chosen:
        return fmt::format("{} was made leader of {}", promoted.player, party_);
      case Succession::inherited:
        return fmt::format("{} inherited the lead of {}", promoted.player, party_);
      case Succession::absent:
        return fmt::format("{} took the lead of {} from its absent leader", promoted.player,
                           party_);
    }
    return {};
  }
  std::string operator()(const Disbanded& /*disbanded*/) const { return party_ + " closed"; }

  // Access, requests to join, and bans.

  std::string operator()(const Configured& configured) const {
    std::vector<std::string> changes;
    if (configured.access) changes.push_back(fmt::format("access {}", *configured.access));
    if (configured.listed) changes.emplace_back(*configured.listed ? "listed" : "unlisted");
    if (configured.max_size) changes.push_back(counted(*configured.max_size, "seat"));
    return fmt::format("{} was configured ({})", party_, fmt::join(changes, ", "));
  }
  std::string operator()(const JoinRequested& asked) const {
    return fmt::format("{} asked to join {}{}", asked.player, party_,
                       asked.with_party ? " with their own party" : "");
  }
  std::string operator()(const RequestEnded& ended) const {
    const std::string request = fmt::format("{}'s request to join {}", ended.player, party_);
    const std::string leader = ended.leader.empty() ? "the leader" : ended.leader.str();
    switch (ended.cause) {
      case RequestEnd::approved: return fmt::format("{} approved {}", leader, request);
      case RequestEnd::rejected: return fmt::format("{} rejected {}", leader, request);
      case RequestEnd::withdrawn: return request + " was withdrawn";
      case RequestEnd::expired: return request + " expired";
      case RequestEnd::superseded: return request + " ended, as they came into a party another way";
      case RequestEnd::party_closed: return request + " ended with the party";
      case RequestEnd::player_gone: return request + " ended with their grace";
    }
    return {};
  }
  std::string operator()(const CooldownStarted& started) const {
    return fmt::format("{} could not ask {} again {}", started.player,
                       started.target ? started.target->str() : party_, until(started.until));
  }
  std::string operator()(const Banned& banned) const {
    return fmt::format("{} banned {} from {}", banned.by, banned.player, party_);
  }
  std::string operator()(const Unbanned& unbanned) const {
    return fmt::format("{} lifted the ban of {} from {}", unbanned.by, unbanned.player, party_);
  }

  // Data and ready checks.

  std::string operator()(const DataChanged& changed) const {
    std::vector<std::string> parts;
    if (!changed.data.empty() || (changed.tags.empty() && changed.host_data.empty()))
      parts.push_back(fmt::format("data ({})", listed_data(changed.data)));
    if (!changed.tags.empty()) parts.push_back(fmt::format("tags ({})", listed_data(changed.tags)));
    if (!changed.host_data.empty())
      parts.push_back(fmt::format("host data ({})", listed_data(changed.host_data)));
    return fmt::format("{} got new {}", party_, listed(parts));
  }
  std::string operator()(const MemberDataChanged& changed) const {
    if (!changed.host_data.empty())
      return fmt::format("{} got new host data ({})", changed.player,
                         listed_data(changed.host_data));
    return fmt::format("{} changed their data ({})", changed.player, listed_data(changed.data));
  }
  std::string operator()(const ReadyCheckStarted& started) const {
    return fmt::format("{} started a ready check in {}", started.player, party_);
  }
  std::string operator()(const ReadyCheckEnded& ended) const {
    const std::string check = "the ready check of " + party_;
    switch (ended.cause) {
      case ReadyCheckEnd::passed: return check + " passed";
      case ReadyCheckEnd::declined: return check + " was declined";
      case ReadyCheckEnd::cancelled: return check + " was cancelled";
      case ReadyCheckEnd::expired:
        return fmt::format("{} ran out, waiting for {}", check,
                           listed(ended.waiting_for, std::identity{}));
    }
    return {};
  }

  // Join codes.

  std::string operator()(const CodeCreated& created) const {
    return fmt::format(
        "{} got code {}, good for {} {}", party_, created.code_id,
        created.max_uses == 0 ? "any number of uses" : counted(created.max_uses, "use"),
        until(created.expires_at));
  }
  std::string operator()(const CodeUsed& used) const {
    return fmt::format("{} used code {}", used.player, used.code_id);
  }
  std::string operator()(const CodeBarred& barred) const {
    return fmt::format("code {} was closed to {}", barred.code_id, barred.player);
  }
  std::string operator()(const CodeEnded& ended) const {
    const std::string code = fmt::format("code {} of {}", ended.code_id, party_);
    switch (ended.cause) {
      case CodeEnd::revoked: return code + " was revoked";
      case CodeEnd::replaced: return code + " was replaced";
      case CodeEnd::expired: return code + " expired";
      case CodeEnd::used_up: return code + " was used up";
      case CodeEnd::party_closed: return code + " ended with the party";
      case CodeEnd::imported: return code + " ended because the log was imported";
    }
    return {};
  }
  std::string operator()(const CodeMissed& missed) const {
    const std::string misses = fmt::format("{} had given {}", missed.player,
                                           counted(missed.by_player.count, "wrong code"));
    return missed.by_player.blocked
               ? fmt::format("{} and had to wait {}", misses, until(missed.by_player.until))
               : misses;
  }

  // The queue.

  std::string operator()(const SettingsChanged& /*changed*/) const {
    return party_ + " got new settings";
  }
  std::string operator()(const ReadinessChanged& changed) const {
    return fmt::format("{} said they were {}", changed.player,
                       changed.ready ? "ready" : "not ready");
  }
  std::string operator()(const Queued& queued) const {
    const bool has_queue = queued.settings && !queued.settings->queue.empty();
    return fmt::format("{} queued{} as entry {}", whose(queued.tickets, &TicketHolder::player),
                       has_queue ? " for " + queued.settings->queue : "", queued.entry);
  }
  std::string operator()(const QueueEnded& ended) const {
    const std::string entry =
        fmt::format("entry {} of {}", ended.entry, whose(ended.players, std::identity{}));
    switch (ended.cause) {
      case QueueEnd::cancelled: return entry + " was cancelled";
      case QueueEnd::failed: return entry + " was failed by the host";
      case QueueEnd::expired: return entry + " expired without a match";
      case QueueEnd::member_left: return entry + " ended, as a member was leaving";
      case QueueEnd::party_closed: return entry + " ended with the party";
      case QueueEnd::player_gone: return entry + " ended, as they had gone offline";
      case QueueEnd::declined:
        return fmt::format("{} declined the match, which ended {}",
                           listed(ended.by, std::identity{}), entry);
      case QueueEnd::unconfirmed:
        return fmt::format("{} did not confirm the match in time, which ended {}",
                           listed(ended.by, std::identity{}), entry);
    }
    return {};
  }
  std::string operator()(const EntryHeld& held) const {
    return fmt::format("{} had to confirm match {} by {}", whose(held.players, std::identity{}),
                       held.match, narrator_.time(held.until));
  }
  std::string operator()(const EntryReturned& returned) const {
    return fmt::format("entry {} of {} kept its place", returned.entry,
                       whose(returned.players, std::identity{}));
  }
  std::string operator()(const EntryWaited& waited) const {
    return fmt::format("entry {} of {} was still waiting: {}", waited.entry,
                       whose(waited.players, std::identity{}), obstacle_in(waited));
  }
  std::string operator()(const Matched& matched) const {
    return fmt::format("{} got match {}", whose(matched.handoffs, &Handoff::player), matched.match);
  }
  std::string operator()(const HandoffEnded& ended) const {
    switch (ended.cause) {
      case HandoffEnd::accepted: return fmt::format("{} accepted their match", ended.player);
      case HandoffEnd::expired:
        return fmt::format("{}'s time to accept their match ran out", ended.player);
      case HandoffEnd::requeued:
        return fmt::format("{} gave up their match to queue again", ended.player);
      case HandoffEnd::left:
      case HandoffEnd::match_ended: return fmt::format("{} was out of their match", ended.player);
    }
    return {};
  }
  std::string operator()(const Released& /*released*/) const { return party_ + " was idle again"; }
  std::string operator()(const PartyPlaying& /*playing*/) const {
    return party_ + " had a member in a match";
  }

  // The matches of queues.

  std::string operator()(const MatchFormed& formed) const {
    return fmt::format("match {} of {}{} {}{}", formed.match, formed.queue,
                       formed.region.empty() ? "" : " in " + formed.region,
                       formed.state == MatchState::playing ? "began" : "was offered",
                       formed.seats.empty() ? "" : ", with " + teams_of(formed.seats));
  }
  std::string operator()(const MatchConfirmed& confirmed) const {
    return fmt::format("{} confirmed match {}", confirmed.player, confirmed.match);
  }
  std::string operator()(const MatchStarted& started) const {
    return fmt::format("match {} began", started.match);
  }
  std::string operator()(const MatchDataChanged& updated) const {
    return fmt::format("match {} got new data ({})", updated.match, listed_data(updated.data));
  }
  std::string operator()(const MatchEntered& entered) const {
    return fmt::format("{} came to match {} with their token", entered.player, entered.match);
  }
  std::string operator()(const MatchLeft& left) const {
    return fmt::format("{} left match {}", left.player, left.match);
  }
  std::string operator()(const BackfillOpened& opened) const {
    return fmt::format("match {} was opened to backfill", opened.match);
  }
  std::string operator()(const MatchFilled& filled) const {
    return fmt::format("{} joined match {} by backfill", listed(filled.seats, &Seat::player),
                       filled.match);
  }
  std::string operator()(const MatchEnded& ended) const {
    const std::string match = "match " + ended.match;
    switch (ended.cause) {
      case MatchEnd::ended:
        return match + " ended" +
               (ended.data.empty() ? "" : fmt::format(" ({})", listed_data(ended.data)));
      case MatchEnd::expired: return match + " was ended, as its match_ttl had run out";
      case MatchEnd::abandoned: return match + " ended with its last player";
      case MatchEnd::called_off: return match + " was called off";
      case MatchEnd::erased: return match + " was ended, as it named erased players";
    }
    return {};
  }

  // Erasure.

  std::string operator()(const ErasureRequested& requested) const {
    return fmt::format("the erasure of {} was requested",
                       counted(std::ssize(requested.players), "player"));
  }
  std::string operator()(const PartyRedacted& /*redacted*/) const {
    return party_ + " lost its mentions of erased players";
  }
  std::string operator()(const HandoffRedacted& redacted) const {
    return fmt::format("{}'s match lost its mentions of erased players", redacted.player);
  }
  std::string operator()(const ProfileRedacted& redacted) const {
    return fmt::format("{}'s profile lost its mentions of erased players", redacted.player);
  }
  std::string operator()(const Forgotten& forgotten) const {
    return fmt::format("the players of the erasures up to #{} were forgotten", forgotten.through);
  }
  std::string operator()(const ErasureFinished& finished) const {
    return fmt::format("the erasures up to #{} were finished", finished.through);
  }

 private:
  std::string until(Deadline deadline) const {
    return deadline ? "until " + narrator_.time(*deadline) : "without a time limit";
  }
  /// The end of a match, or a change of rules, can start a grace that has no deadline.
  std::string grace(Deadline deadline) const {
    return until(deadline) + (deadline ? "" : " so far");
  }
  static std::string teams_of(const std::vector<Seat>& seats) {
    std::map<int, std::vector<std::string>> teams;
    for (const Seat& seat : seats) teams[seat.team].push_back(seat.player.str());
    std::vector<std::string> lists;
    lists.reserve(teams.size());
    for (const auto& team : teams) lists.push_back(listed(team.second));
    return fmt::to_string(fmt::join(lists, " against "));
  }
  static std::string on(const std::string& session) {
    return session.empty() ? "" : fmt::format(" ({})", session);
  }
  std::string whose(const auto& players, auto pick) const {
    return has_party_ ? party_ : listed(players, pick);
  }

  const Narrator& narrator_;
  bool has_party_;
  std::string party_;
};

}  // namespace

std::string obstacle_in(const EntryWaited& waited) {
  const std::string players = counted(waited.found, "player was", "players were");
  const std::string needed = counted(waited.allowed, "was", "were") + " needed";
  const std::string avoided = counted(waited.avoided, "entry was", "entries were") + " avoided";
  const std::string besides = waited.avoided > 0 ? "; " + avoided : "";
  switch (waited.cause) {
    case Obstacle::players: return fmt::format("{} in the queue, and {}", players, needed);
    case Obstacle::attributes:
      return fmt::format("{} waiting with the same attributes, and {}", players, needed);
    case Obstacle::ping:
      return fmt::format(
          "no region had enough players within the {} ms of ping that were allowed{}",
          waited.allowed, besides);
    case Obstacle::party_sizes:
      return "the parties that waited were of sizes that made no teams" + besides;
    case Obstacle::avoided:
      return waited.avoided > 0 ? avoided : "the other players avoided one another";
    case Obstacle::rating:
      return fmt::format("the closest match had a rating gap of {}, and {} was allowed{}",
                         waited.found, waited.allowed, besides);
  }
  return {};
}

std::string Narrator::clause(const Event& event) const {
  return std::visit(Clause{*this, event}, with_names(event).change);
}

}  // namespace partylog
