#include "engine/simulator.hpp"

#include <array>

#include <fmt/format.h>

#include "engine/pipeline.hpp"

namespace partylog {
namespace {

using namespace std::chrono_literals;

/// Players mostly deal with the others in their circle.
constexpr std::int64_t circle = 8;
/// How often each player acts, on average.
constexpr Duration between_turns = 8s;

}  // namespace

std::function<void(std::span<std::uint8_t>)> seeded_random(std::uint64_t seed) {
  return [random = std::mt19937_64{seed}](std::span<std::uint8_t> bytes) mutable {
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
  };
}

Simulator::Simulator(const State& state, std::int64_t players, std::uint64_t seed)
    : state_(state),
      players_(players),
      random_(seed),
      start_(state.time),
      last_matched_(state.last.entry) {}

PlayerId Simulator::player_named(std::int64_t index) { return fmt::format("player{}", index + 1); }

Time Simulator::next_time() const { return start_ + between_turns * (moves_ + 1) / players_; }

void Simulator::play(Pipeline& pipeline) {
  Move move = next();
  saw(pipeline.run(std::move(move.request), move.facts, move.at).result);
}

Move Simulator::next() {
  Move move{.at = next_time()};
  ++moves_;
  if (auto command = matchmaker()) {
    move.request.command = *std::move(command);
    return move;
  }
  last_actor_ = below(players_);
  move.request.actor = player_named(last_actor_);
  move.request.command = choose(state_.player(move.request.actor), last_actor_);
  move.facts = {.veto = chance(1),
                .friends = chance(95),
                .attitude = chance(97) ? Attitude::friendly : Attitude::hostile};
  return move;
}

void Simulator::saw(const Result& result) {
  if (!result.code.empty()) codes_[last_actor_ / circle] = result.code;
}

PlayerId Simulator::acquaintance(std::int64_t index) {
  const Party* own = state_.player(player_named(index)).party;
  PlayerId other;
  // People look at who is around before they ask, but not always hard enough.
  for (int look = 0; look < 4; ++look) {
    const std::int64_t pick =
        chance(90) ? (index / circle * circle + below(circle)) % players_ : below(players_);
    other = player_named(pick);
    const Player& player = state_.player(other);
    const bool is_free = player.party == nullptr ||
                         (player.party != own && state_.rules.invite_partied && chance(25));
    if (pick != index && !player.sessions.empty() && is_free) break;
  }
  return other;
}

std::optional<Command> Simulator::matchmaker() {
  if (number(state_.last.entry) - number(last_matched_) < 2 || !chance(25)) return std::nullopt;
  Match match{.match = fmt::format("m{}", number(state_.position))};
  while (match.entries.size() < 2 && last_matched_ < state_.last.entry) {
    last_matched_ = last_matched_ + 1;
    if (state_.entries.find(last_matched_) != nullptr) match.entries.push_back(last_matched_);
  }
  if (match.entries.empty()) return std::nullopt;
  return chance(3) ? Command{FailQueue{match.entries.front()}} : match;
}

Command Simulator::choose(const Player& self, std::int64_t index) {
  if (self.sessions.empty()) return Connect{};
  if (chance(4)) return Disconnect{self.sessions.front()};
  if (self.ticket != nullptr && !self.is_queued() && chance(90))
    return AcceptMatch{self.ticket->token};
  if (!self.received.empty() && chance(self.party == nullptr ? 90 : 30)) {
    const InviteId invite = any_of(self.received)->id;
    const bool can_move = self.party == nullptr || state_.rules.accept_moves;
    return chance(can_move ? 85 : 10) ? Command{Accept{.invite = invite}}
                                      : Decline{.invite = invite};
  }
  return self.party == nullptr ? alone(self, index) : in_party(self, index);
}

Command Simulator::alone(const Player& self, std::int64_t index) {
  if (self.is_queued()) return CancelTicket{self.ticket->id};
  if (chance(5)) return QueueSolo{};
  if (codes_.contains(index / circle) && chance(30)) return try_code(index);
  if (chance(45)) return Connect{self.sessions.front()};
  return state_.rules.forms_on == FormsOn::create ? Command{Create{}} : Invite{acquaintance(index)};
}

Command Simulator::try_code(std::int64_t index) {
  Join join{codes_.at(index / circle), fmt::format("home{}", index)};
  if (chance(50)) codes_.erase(index / circle);
  if (chance(5)) join.code.pop_back();
  return join;
}

Command Simulator::in_party(const Player& self, std::int64_t index) {
  const Rules& rules = state_.rules;
  const PartyRecord& party = *self.party;
  if (chance(party.members.size() == 1 && party.invites.empty() ? 30 : 6)) return Leave{};
  if (rules.require_ready && party.state != PartyState::queued && !party.member(self.id)->ready &&
      chance(40)) {
    return SetReady{};
  }
  if (rules.heartbeat_timeout != never && chance(party.leader == self.id ? 55 : 95))
    return Heartbeat{};
  if (party.leader == self.id) return as_leader(party, index);
  if (party.state == PartyState::idle && std::ssize(party.members) < party.max_size && chance(30)) {
    const PlayerId target = acquaintance(index);
    return rules.who_invites == WhoInvites::member ? Command{Invite{target}} : Suggest{target};
  }
  return party.state == PartyState::queued ? Command{Heartbeat{}} : SetReady{chance(80)};
}

Command Simulator::as_leader(const PartyRecord& party, std::int64_t index) {
  if (party.state == PartyState::queued) return chance(20) ? Command{CancelQueue{}} : Heartbeat{};
  const bool all_ready = std::ranges::all_of(party.members, [&](const Member& member) {
    return member.online && (member.ready || !state_.rules.require_ready);
  });
  if (party.state == PartyState::matched)
    return all_ready ? Command{Rematch{party.last_match}} : CancelQueue{};
  if (!party.suggested.empty()) {
    const PlayerId& target = party.suggested.front().player;
    return chance(70) ? Command{Invite{target}} : Dismiss{target};
  }
  if (!party.invites.empty() && chance(5)) return Revoke{.invite = any_of(party.invites)->id};
  if (const PlayerId& other = any_of(party.members).id; other != party.leader) {
    if (chance(6)) return Kick{other};
    if (chance(6)) return Promote{other};
    if (chance(3)) return Disband{};
    if (chance(all_ready ? 60 : 5)) return Queue{};
  }
  if (party.code == nullptr && chance(10)) return CreateCode{};
  if (std::ssize(party.members) < party.max_size || chance(10)) return Invite{acquaintance(index)};
  constexpr std::array modes{"arena", "raid", "survival"};
  return SetSettings{{.game_mode = any_of(modes)}};
}

}  // namespace partylog
