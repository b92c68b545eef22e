#include "projections/state/evolve.hpp"

#include "log/codec/encoding.hpp"
#include "log/describe/describe.hpp"
#include "projections/state/authorship.hpp"
#include "projections/state/editor.hpp"
#include "projections/state/forgetting.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

/// Applies the events of one commit.
class Fold {
 public:
  explicit Fold(State& state) : state_(state), edit_(state) {}

  void apply(const Commit& commit) {
    const bool in_order = commit.position == state_.position + 1 &&
                          (commit.at >= state_.time || commit.position == Position{1});
    state_.position = commit.position;
    state_.time = commit.at;
    state_.format = std::max(state_.format, commit.format);
    if (!commit.hash_key.empty()) state_.hash_key = commit.hash_key;
    edit_.require(in_order, "the commit is out of order");
    edit_.require(std::exchange(state_.generation, commit.generation) <= commit.generation,
                  "it comes from a writer that had been replaced");
    edit_.require(commit.position != Position{1} ||
                      (!commit.events.empty() && commit.events[0].as<Started>() != nullptr),
                  "the first commit does not start a log");
    state_.changed_within_version.clear();
    commit_ = &commit;
    for (const Event& event : commit.events) {
      event_ = &event;
      std::visit([&](const auto& change) { on(change); }, event.change);
      if (!event.party || event.as<Disbanded>() != nullptr) continue;
      PartyRecord& party = this->party();
      party.version = event.version.value_or(party.version);
      if (party.listed) edit_.index(party);
    }
    state_.retries_end = std::max(state_.retries_end, commit.retry_until);
    if (commit.retry_until && commit.format == 1) keep_receipt(commit);
    edit_.forget_idle_players();
    sweep_receipts();
    state_.player_misses.sweep(state_.time);
    state_.source_misses.sweep(state_.time);
    state_.cooldowns.sweep(state_.time);
  }

 private:
  PartyRecord& party() { return edit_.party(event_->party); }

  /// For a change that members can see, and that does not raise the version.
  PartyRecord& party_within_version() {
    state_.changed_within_version.push_back(party().id);
    return party();
  }

  template <Counter Id>
  Id fresh(Id id, Id& last) {
    edit_.require(id == last + 1, "an id is out of order");
    return last = id;
  }

  Member& member_named(const PlayerId& id) {
    return edit_.existing(edit_.member(edit_.player(id)));
  }

  void clear_readiness(Party& party) const {
    // The commit that creates a party leaves both of its versions at 1.
    if (event_->version == Version{1}) return;
    for (Member& member : party.members) member.ready = false;
    ++party.roster_version;
  }

  void leave_queue(PartyState next) {
    if (!event_->party) return;
    PartyRecord& party = this->party();
    party.state = next;
    party.entry.reset();
    clear_readiness(party);
  }

  void remove_member(const PlayerId& player) {
    edit_.unseat(party(), player);
    clear_readiness(party());
  }

  void keep_receipt(const Commit& commit) {
    const Request& request = commit.request;
    const Party* party = state_.player(request.actor).party;
    edit_.add(Receipt{request.actor, request.request_id, fingerprint(request), *commit.retry_until,
                      commit.position, commit.at, made_by(commit),
                      party != nullptr ? std::make_shared<Party>(*party) : nullptr});
  }

  void sweep_receipts() {
    state_.format_1_receipts.sweep(state_.time);
    std::deque<Receipt>& pruned = state_.pruned_receipts;
    constexpr int most = 64;
    for (int freed = 0; freed < most && !pruned.empty() && pruned.front().until <= state_.time;
         ++freed)
      pruned.pop_front();
  }

  // The log and its host.

  void on(const Started& started) {
    edit_.require(state_.position == Position{1}, "the log starts twice");
    state_.log = started.log;
    state_.parent = started.parent;
  }

  void on(const RulesChanged& changed) {
    const Rules old = std::exchange(state_.rules, changed.rules);
    for (const RecentWaits* recent : state_.recent_waits.sorted()) {
      if (!changed.rules.queues.contains(recent->id)) state_.recent_waits.erase(recent->id);
    }
    const bool resizes = old.max_size != changed.rules.max_size;
    if (!resizes && old.invites_hold_seats == changed.rules.invites_hold_seats) return;
    state_.parties.edit_each([&](PartyRecord& party) {
      const int size = resizes ? size_limit(party.own_max_size, changed.rules) : party.max_size;
      if (std::exchange(party.max_size, size) != size)
        state_.changed_within_version.push_back(party.id);
      if (party.listed) edit_.index(party);
    });
    std::ranges::sort(state_.changed_within_version);
  }

  void on(const Resumed& resumed) {
    state_.players.edit_each([&](Player& player) {
      if (player.sessions.empty() && !player.absence) return;
      edit_.player(player.id).sessions = {};
      const Time since = player.absence ? player.absence->since : state_.time;
      const Absence timed{since, resumed.gone_at, resumed.abandon_at, resumed.hand_over_at};
      if (resumed.offline) edit_.set_absence(player, player.is_playing() ? Absence{since} : timed);
    });
  }

  void on(const GraceReset& reset) {
    state_.players.edit_each([&](Player& player) {
      if (!player.absence || player.is_playing()) return;
      Absence absence = *player.absence;
      absence.gone_at = reset.gone_at;
      edit_.set_absence(player, absence);
    });
  }

  void on(const RefusalsCounted& /*counted*/) {}

  // Presence.

  void on(const Connected& connected) {
    Player& player = edit_.player(connected.player);
    edit_.add_session(player, connected.session);
    if (connected.name.empty() || connected.name == player.name.str()) return;
    player.name = connected.name;
    if (Member* member = edit_.member(player)) {
      member->name = connected.name;
      state_.changed_within_version.push_back(player.party->id);
    }
  }

  void on(const Disconnected& closed) {
    edit_.player(closed.player).sessions.remove(closed.session);
  }

  void on(const WentOffline& went) {
    edit_.set_absence(edit_.player(went.player),
                      Absence{state_.time, went.gone_at, went.abandon_at, went.hand_over_at});
  }

  void on(const Returned& returned) { edit_.set_absence(edit_.player(returned.player), {}); }

  void on(const GraceChanged& changed) {
    Player& player = edit_.player(changed.player);
    const Time since = edit_.existing(player.absence.get()).since;
    edit_.set_absence(player,
                      Absence{since, changed.gone_at, changed.abandon_at, changed.hand_over_at});
  }

  void on(const Gone& gone) { edit_.set_absence(edit_.player(gone.player), {}); }

  void on(const Suspended& suspended) { edit_.add(Suspension{suspended.player, suspended.until}); }

  void on(const Unsuspended& ended) { edit_.remove_suspension(ended.player); }

  // Invites.

  void on(const Invited& invited) {
    if (invited.repeat) {
      edit_.renew(invited.invite, invited.expires_at, invited.with_party);
      return;
    }
    edit_.add(PendingInvite{fresh(invited.invite, state_.last.invite), invited.from, invited.to,
                            event_->party, invited.expires_at, invited.with_party});
  }

  void on(const InviteRenewed& renewed) {
    edit_.renew(renewed.invite, renewed.expires_at, renewed.with_party);
  }

  void on(const InviteEnded& ended) { edit_.remove(ended.invite); }

  void on(const Suggested& suggested) {
    party_within_version().suggested.push_back({suggested.player, suggested.by});
  }

  void on(const SuggestionEnded& ended) {
    std::erase_if(party_within_version().suggested,
                  [&](const Suggestion& open) { return open.player == ended.player; });
  }

  // The roster.

  void on(const Created& created) {
    PartyRecord record;
    record.id = fresh(event_->party.value_or(PartyId{}), state_.last.party);
    record.leader = edit_.player(created.player).id;
    record.max_size = created.max_size;
    record.own_max_size = created.own_max_size;
    record.provisional = created.provisional;
    edit_.add(std::move(record));
    edit_.seat(party(), created.player);
  }

  void on(const Joined& joined) {
    PartyRecord& party = this->party();
    edit_.seat(party, joined.player);
    party.provisional = false;
    clear_readiness(party);
  }

  void on(const Left& left) { remove_member(left.player); }

  void on(const Kicked& kicked) {
    remove_member(kicked.player);
    if (const JoinCode* code = party().code)
      state_.codes.edit(code->id)->barred.push_back(kicked.player);
  }

  void on(const Promoted& promoted) {
    PartyRecord& party = this->party();
    if (state_.format >= 3) credit_leader(party);
    edit_.promote(party, promoted.player);
  }

  void on(const Disbanded& /*disbanded*/) { edit_.remove(party().id); }

  // Access, requests to join, and bans.

  void on(const Configured& configured) {
    PartyRecord& party = this->party();
    party.access = configured.access.value_or(party.access);
    party.listed = configured.listed.value_or(party.listed);
    party.max_size = configured.max_size.value_or(party.max_size);
    if (configured.max_size) party.own_max_size = configured.own_max_size;
    party.provisional = false;
    edit_.index(party);
  }

  void on(const JoinRequested& asked) {
    edit_.add_request(party_within_version(), {asked.player, asked.with_party, asked.expires_at});
  }

  void on(const RequestEnded& ended) { edit_.remove_request(party_within_version(), ended.player); }

  void on(const CooldownStarted& started) {
    edit_.add(Cooldown{started.player, started.target, event_->party, started.until});
  }

  void on(const Banned& banned) { party().banned.push_back(banned.player); }

  void on(const Unbanned& unbanned) { std::erase(party().banned, unbanned.player); }

  // Data and ready checks.

  void on(const DataChanged& changed) {
    PartyRecord& party = this->party();
    party.data = patched(party.data, changed.data);
    party.tags = patched(party.tags, changed.tags);
    party.host_data = patched(party.host_data, changed.host_data);
    drop_credit(party, changed);
    if (changed.clears_readiness) clear_readiness(party);
  }

  void on(const MemberDataChanged& changed) {
    Member& member = member_named(changed.player);
    member.data = patched(member.data, changed.data);
    member.host_data = patched(member.host_data, changed.host_data);
  }

  void on(const ReadyCheckStarted& started) {
    clear_readiness(party());
    member_named(started.player).ready = true;
    edit_.set_ready_check(party(), started.ends_at);
  }

  void on(const ReadyCheckEnded& /*ended*/) { edit_.set_ready_check(party(), {}); }

  // Join codes.

  void on(const CodeCreated& created) {
    edit_.add(JoinCode{fresh(created.code_id, state_.last.code),
                       party().id,
                       created.hash,
                       created.max_uses,
                       created.expires_at,
                       {},
                       created.max_uses == 0});
  }

  void on(const CodeUsed& used) {
    JoinCode& code = edit_.existing(state_.codes.edit(used.code_id));
    edit_.require(code.is_unlimited || code.uses_left-- > 0, "a code is used too often");
    state_.player_misses.erase(used.player);
  }

  void on(const CodeBarred& barred) {
    edit_.existing(state_.codes.edit(barred.code_id)).barred.push_back(barred.player);
  }

  void on(const CodeEnded& ended) { edit_.remove(ended.code_id); }

  void on(const CodeMissed& missed) {
    state_.player_misses.keep(missed.player, missed.by_player.until) = missed.by_player;
    if (const auto& misses = missed.by_source) {
      state_.source_misses.keep(missed.source, misses->until) = *misses;
    }
  }

  // The queue.

  void on(const SettingsChanged& changed) {
    party().settings = changed.settings;
    if (!std::holds_alternative<Redact>(commit_->request.command))
      drop_credit_for_settings(party());
    clear_readiness(party());
  }

  void on(const ReadinessChanged& changed) {
    Member& member = member_named(changed.player);
    member.ready = changed.ready;
    if (changed.properties) member.properties = changed.properties;
  }

  void on(const Queued& queued) {
    edit_.add(Entry{fresh(queued.entry, state_.last.entry), event_->party, queued.tickets,
                    queued.settings, queued.properties, state_.time, queued.expires_at});
    for (const auto& [ticket, player] : queued.tickets) {
      edit_.add(Ticket{fresh(ticket, state_.last.ticket), queued.entry, player});
    }
    for (const Profile& profile : commit_->facts.profiles) {
      if (names(queued.tickets, profile.player)) edit_.add(profile);
    }
    if (!event_->party) return;
    party().state = PartyState::queued;
    party().entry = queued.entry;
  }

  void on(const QueueEnded& ended) {
    edit_.remove(ended.entry);
    for (const PlayerId& player : ended.players) edit_.remove_profile(player);
    leave_queue(PartyState::idle);
  }

  void on(const EntryHeld& held) { edit_.hold(held.entry, held.match, held.until); }

  void on(const EntryReturned& returned) { edit_.hold(returned.entry, {}, {}); }

  void on(const EntryWaited& /*waited*/) {}

  void on(const Matched& matched) {
    edit_.remove(matched.entry);
    const std::shared_ptr<const TextMap> data = patched(nullptr, matched.data);
    for (const auto& [ticket, player, token] : matched.handoffs) {
      edit_.add(Ticket{ticket, matched.entry, player, TicketState::matched, matched.match, token,
                       matched.expires_at, data, matched.queue});
    }
    if (matched.waited) note_wait(matched.queue, *matched.waited);
    const PartyState after_handoff = matched.held ? PartyState::matched : PartyState::idle;
    leave_queue(matched.queue.empty() ? after_handoff : PartyState::playing);
    if (!event_->party) return;
    party().last_match = matched.match;
    party().last_queue = matched.queue;
  }

  void note_wait(const std::string& queue, Duration wait) {
    if (state_.recent_waits.find(queue) == nullptr) edit_.add(RecentWaits{queue});
    std::vector<Duration>& waits = state_.recent_waits.edit(queue)->waits;
    if (waits.size() >= RecentWaits::most) waits.erase(waits.begin());
    waits.push_back(wait);
  }

  void on(const HandoffEnded& ended) {
    edit_.remove(ended.ticket);
    edit_.remove_profile(ended.player);
  }

  void on(const Released& /*released*/) { leave_queue(PartyState::idle); }

  void on(const PartyPlaying& /*playing*/) { party().state = PartyState::playing; }

  // The matches of queues.

  LiveMatch& match_of(const auto& change) {
    return edit_.existing(state_.matches.edit(change.match));
  }

  std::vector<Seat>::iterator seat_in(const auto& change) {
    std::vector<Seat>& seats = match_of(change).seats;
    const auto seat = std::ranges::find(seats, change.player, &Seat::player);
    edit_.require(seat != seats.end(), "a player has no seat in their match");
    return seat;
  }

  void on(const MatchFormed& formed) {
    edit_.add(LiveMatch{formed.match, formed.queue, formed.region, formed.teams, formed.seats,
                        formed.state, formed.ends_at, patched(nullptr, formed.data)});
  }

  void on(const MatchConfirmed& confirmed) { seat_in(confirmed)->confirmed = true; }

  void on(const MatchStarted& started) {
    LiveMatch& match = match_of(started);
    match.state = MatchState::playing;
    match.ends_at = started.ends_at;
    for (Seat& seat : match.seats) seat.confirmed = false;
  }

  void on(const MatchDataChanged& updated) {
    LiveMatch& match = match_of(updated);
    match.data = patched(match.data, updated.data);
  }

  void on(const MatchEntered& /*entered*/) {}

  void on(const MatchLeft& left) { match_of(left).seats.erase(seat_in(left)); }

  void on(const BackfillOpened& opened) { match_of(opened).backfilling = true; }

  void on(const MatchFilled& filled) {
    LiveMatch& match = match_of(filled);
    edit_.add_seats(match, filled.seats);
    match.backfilling = !filled.full;
  }

  void on(const MatchEnded& ended) { state_.matches.erase(match_of(ended).id); }

  // Erasure.

  void on(const ErasureRequested& requested) {
    state_.erasures.push_back({state_.position, requested.players});
  }

  void on(const PartyRedacted& redacted) {
    PartyRecord& party = party_within_version();
    PlayerSet players;
    players.add(redacted.players);
    forget_in(state_, party, players);
    if (!redacted.last_match.empty()) party.last_match = redacted.last_match;
  }

  void on(const HandoffRedacted& redacted) {
    Ticket& ticket = edit_.existing(state_.tickets.edit(redacted.ticket));
    ticket.match = redacted.match;
    ticket.data = patched(nullptr, redacted.data);
  }

  void on(const ProfileRedacted& redacted) {
    edit_.existing(state_.profiles.edit(redacted.player)).profile.attributes.clear();
  }

  void on(const Forgotten& forgotten) { forget_players(state_, forgotten.through); }

  void on(const ErasureFinished& finished) {
    std::erase_if(state_.erasures, [&](const PendingErasure& erasure) {
      return erasure.position <= finished.through;
    });
  }

  State& state_;
  Editor edit_;
  const Commit* commit_ = nullptr;
  const Event* event_ = nullptr;
};

}  // namespace

void evolve(State& state, const Commit& commit) { Fold{state}.apply(commit); }

}  // namespace partylog
