#include "engine/simulation/simulator.hpp"

#include <array>

#include <fmt/format.h>

#include "engine/simulation/filling.hpp"

namespace partylog {
namespace {

using namespace std::chrono_literals;

/// Players mostly deal with the others in their circle.
constexpr std::int64_t circle = 8;
/// How often each player acts, on average.
constexpr Duration between_turns = 8s;
constexpr Duration wait_for_a_match = 10s;

}  // namespace

std::function<void(std::span<std::uint8_t>)> seeded_random(std::uint64_t seed) {
  return [random = std::mt19937_64{seed}](std::span<std::uint8_t> bytes) mutable {
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
  };
}

Simulator::Simulator(const State& state, std::int64_t players, std::uint64_t seed,
                     std::int64_t heavy_players)
    : state_(state),
      players_(players),
      heavy_players_(heavy_players),
      random_(seed),
      start_(state.time),
      last_matched_(state.last.entry) {}

PlayerId Simulator::player_named(std::int64_t index) { return fmt::format("player{}", index + 1); }

Time Simulator::next_time() const { return start_ + between_turns * (moves_ + 1) / players_; }

void Simulator::play(Engine& engine, std::string_view origin) {
  Move move = next();
  move.request.origin = origin;
  saw(engine.decide(std::move(move.request), move.facts, move.at));
}

Move Simulator::next() {
  Move move{.at = next_time()};
  ++moves_;
  Choice command = state_.rules.queues.empty() ? matchmaker() : run_matches();
  while (!command) {
    last_actor_ = below(players_);
    move.request.actor = player_named(last_actor_);
    command = choose(state_.player(move.request.actor), last_actor_);
  }
  move.request.command = *std::move(command);
  // They have to name the session that they close.
  if (!move.request.actor.empty() && last_actor_ < heavy_players_ &&
      !std::holds_alternative<Disconnect>(move.request.command))
    fill_limits(move.request, static_cast<std::uint64_t>(moves_));
  move.facts = {.veto = chance(1),
                .friends = chance(95),
                .attitude = chance(97) ? Attitude::friendly : Attitude::hostile};
  if (!state_.rules.queues.empty()) add_queue_terms(move);
  return move;
}

void Simulator::saw(const Result& result) {
  if (!result.code.empty()) codes_[last_actor_ / circle] = result.code;
}

template <class Approach>
Simulator::Choice Simulator::approach(std::int64_t index) {
  const Party* own = state_.player(player_named(index)).party;
  const std::int64_t pick =
      chance(90) ? (index / circle * circle + below(circle)) % players_ : below(players_);
  PlayerId other = player_named(pick);
  const Player& player = state_.player(other);
  const bool can_be_poached = player.party != own && state_.rules.invite_partied && chance(25);
  const bool is_free = !player.sessions.empty() && player.received.empty() &&
                       (player.party == nullptr || can_be_poached);
  // People look at who is around before they ask, but not always.
  if (pick == index || (!is_free && chance(90))) return std::nullopt;
  return Approach{std::move(other)};
}

Simulator::Choice Simulator::matchmaker() {
  Match match;
  for (EntryId id = last_matched_ + 1; id <= state_.last.entry && match.entries.size() < 2;
       id = id + 1) {
    const Entry* entry = state_.entries.find(id);
    if (entry == nullptr && match.entries.empty()) last_matched_ = id;
    if (entry == nullptr || !state_.can_match(*entry)) continue;
    if (state_.time < entry->queued_at + wait_for_a_match) break;
    match.entries.push_back(id);
  }
  if (match.entries.size() < 2) return std::nullopt;
  match.match = fmt::format("m{}", number(state_.position));
  return chance(3) ? Command{FailQueue{match.entries.front()}} : match;
}

Simulator::Choice Simulator::choose(const Player& self, std::int64_t index) {
  if (self.sessions.empty())
    return chance(self.absence ? 6 : 30) ? Choice{Connect{}} : std::nullopt;
  if (chance(1)) return Disconnect{self.sessions.front()};
  if (state_.match_of(self) != nullptr) return match_move(self);
  if (self.ticket != nullptr && !self.is_queued()) return AcceptMatch{self.ticket->token};
  if (!self.received.empty() && chance(self.party == nullptr ? 50 : 15)) {
    const InviteId invite = any_of(self.received)->id;
    const bool can_move = self.party == nullptr || state_.rules.accept_moves;
    return chance(can_move ? 85 : 10) ? Command{Accept{.invite = invite}}
                                      : Decline{.invite = invite};
  }
  if (state_.rules.check_on_entry) {
    if (Choice move = lobby_move(self, index)) return move;
  }
  return self.party == nullptr ? alone(self, index) : in_party(self, index);
}

Simulator::Choice Simulator::alone(const Player& self, std::int64_t index) {
  if (self.is_queued()) return chance(10) ? Choice{CancelTicket{self.ticket->id}} : std::nullopt;
  if (chance(2)) return QueueSolo{};
  if (codes_.contains(index / circle) && chance(15)) return try_code(index);
  if (chance(80)) return std::nullopt;
  return state_.rules.forms_on == FormsOn::create ? Create{} : approach<Invite>(index);
}

Command Simulator::try_code(std::int64_t index) {
  Join join{codes_.at(index / circle), fmt::format("home{}", index)};
  if (chance(50)) codes_.erase(index / circle);
  if (chance(5)) join.code.pop_back();
  return join;
}

Simulator::Choice Simulator::in_party(const Player& self, std::int64_t index) {
  const Rules& rules = state_.rules;
  const PartyRecord& party = *self.party;
  if (chance(party.members.size() == 1 && party.invites.empty() ? 10 : 2)) return Leave{};
  const bool can_get_ready = party.state != PartyState::queued && !party.member(self.id)->ready;
  if (can_get_ready && !rules.queues.empty() && !party.member(self.id)->properties)
    return SetReady{};
  if (can_get_ready && chance(rules.require_ready ? 30 : 3)) return SetReady{};
  if (rules.heartbeat_timeout != never && chance(50)) return Heartbeat{};
  if (party.leader == self.id) return as_leader(party, index);
  if (party.state != PartyState::idle || std::ssize(party.members) >= party.max_size || chance(85))
    return std::nullopt;
  return rules.who_invites == WhoInvites::member ? approach<Invite>(index)
                                                 : approach<Suggest>(index);
}

Simulator::Choice Simulator::as_leader(const PartyRecord& party, std::int64_t index) {
  if (party.state == PartyState::queued) return chance(3) ? Choice{CancelQueue{}} : std::nullopt;
  const bool all_ready = std::ranges::all_of(party.members, [&](const Member& member) {
    return member.online && (member.ready || !state_.rules.require_ready);
  });
  if (party.state == PartyState::matched) {
    if (all_ready) return Rematch{party.last_match};
    return chance(20) ? Choice{CancelQueue{}} : std::nullopt;
  }
  if (party.members.size() > 1 && chance(all_ready ? 15 : 1)) return Queue{};
  return while_idle(party, index);
}

Simulator::Choice Simulator::while_idle(const PartyRecord& party, std::int64_t index) {
  if (!party.suggested.empty()) {
    const PlayerId& target = party.suggested.front().player;
    return chance(70) ? Command{Invite{target}} : Dismiss{target};
  }
  if (!party.invites.empty() && chance(3)) return Revoke{.invite = any_of(party.invites)->id};
  if (const PlayerId& other = any_of(party.members).id; other != party.leader && chance(5)) {
    return any_of(std::array<Command, 5>{Kick{other}, Kick{other}, Promote{other}, Promote{other},
                                         Disband{}});
  }
  if (party.code == nullptr && chance(3)) return CreateCode{};
  if (chance(2)) return SetSettings{{.game_mode = any_of(std::array{"arena", "raid", "survival"})}};
  return std::ssize(party.members) < party.max_size || chance(10) ? approach<Invite>(index)
                                                                  : std::nullopt;
}

}  // namespace partylog
