#include "tests/support/random_play.hpp"

#include <fmt/format.h>

#include "engine/config/rule_text.hpp"
#include "log/describe/describe.hpp"
#include "tests/support/catch.hpp"

namespace partylog::test {
namespace {

template <class Id>
Id history(Dice& dice, Id last) {
  return Id{std::max<std::int64_t>(number(last) - dice.below(3), 0)};
}

template <class Answer>
Answer random_answer(Dice& dice, const State& state, const Player& self) {
  if (self.received.empty() || dice.chance(10)) return {.from = dice.among(cast())};
  const PendingInvite& invite = *dice.among(self.received);
  const Party* party = state.destination(invite);
  if (party != nullptr && dice.chance(30)) return {.party = party->id};
  return dice.chance(50) ? Answer{.invite = invite.id} : Answer{.from = invite.from};
}

/// Anyone, but more often one that `suits`.
const PlayerId& pick(Dice& dice, const State& state, auto suits) {
  const PlayerId& first = dice.among(cast());
  return suits(state.player(first)) ? first : dice.among(cast());
}

PlayerId fellow(Dice& dice, const Player& self) {
  return self.party != nullptr && dice.chance(85) ? dice.among(self.party->members).id
                                                  : dice.among(cast());
}

}  // namespace

const std::vector<PlayerId>& cast() {
  static const std::vector<PlayerId> players{"ann", "bob", "cy", "di", "Ève"};
  return players;
}

Rules random_rules(Dice& dice) {
  Rules rules;
  for_each_field(rules, [&]<class Value>(std::string_view /*name*/, Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      value = dice.chance(50);
    } else if constexpr (std::is_same_v<Value, int>) {
      value = dice.one_of({2, 3, 4});
    } else if constexpr (std::is_same_v<Value, Duration>) {
      value = dice.one_of<Duration>({5s, 20s, 60s, never});
    } else if constexpr (Named<Value>) {
      value = static_cast<Value>(dice.below(enum_names<Value>.size()));
    }
  });
  rules.invites_hold_seats = rules.invites_hold_seats && rules.forms_on != FormsOn::accept;
  rules.max_size = dice.one_of({2, 3, 5, 5});
  rules.require_connection = dice.chance(80);
  rules.queue_enabled = dice.chance(90);
  if (dice.chance(25)) rules.offline_grace = 0s;
  if (dice.chance(60)) rules.heartbeat_timeout = never;
  rules.code_cooldown = 20s;
  rules.invite_cooldown = dice.one_of({0s, 0s, 5s});
  rules.code_length = dice.one_of({6, 16});
  rules.request_window = 60s;
  return rules;
}

QueueRules random_queue(Dice& dice) {
  QueueRules queue{.teams = dice.one_of({1, 2, 2}),
                   .team_size = dice.one_of({1, 2, 2, 3}),
                   .fill_wait = dice.one_of({0s, 2s}),
                   .widen_every = 2s,
                   .accept_within = dice.one_of({0s, 20s}),
                   .match_ttl = dice.one_of({20s, 60s})};
  if (dice.chance(70)) queue.min_team_size = 1;
  if (dice.chance(40)) queue.rating_gap = 0, queue.rating_step = 50;
  if (dice.chance(20)) queue.same = {"build"};
  return queue;
}

namespace {

std::vector<Profile> random_profiles(Dice& dice) {
  std::vector<Profile> profiles;
  for (const PlayerId& player : cast()) {
    profiles.push_back({player, dice.below(3) * 100.5, {{"build", dice.chance(95) ? "1" : "2"}}});
    if (dice.chance(10)) profiles.back().avoid = {dice.among(cast())};
  }
  return profiles;
}

}  // namespace

Step RandomPlay::make(std::uint64_t seed) {
  Dice dice{seed};
  const PlayerId& actor =
      pick(dice, world_.state(), [](const Player& player) { return !player.received.empty(); });
  const Player& self = world_.state().player(actor);
  const bool is_core = repertoire_ == Repertoire::core;
  Step step{
      .at = world_.now +
            (dice.chance(75) ? 0s : dice.one_of<Duration>({1ms, 1s, 1s, 1s, 5s, 5s, 20s})),
      .request = {},
      .facts = {.veto = dice.chance(3),
                .friends = dice.chance(95),
                .attitude = dice.chance(90) ? Attitude::friendly
                                            : dice.one_of({Attitude::hostile, Attitude::neutral}),
                .forbidden = dice.chance(5)}};
  if (dice.chance(1)) {
    step.request.command = Resume{};
  } else if (!is_core && dice.chance(8)) {
    step.request = host_request(dice);
  } else if (self.sessions.empty() && dice.chance(75)) {
    step.request = {actor, Connect{.name = dice.one_of({"", "A name"})}};
  } else if (!is_core && !world_.state().rules.queues.empty() && dice.chance(50)) {
    step.request = queue_request(dice, self, actor);
    step.facts.profiles = random_profiles(dice);
  } else {
    step.request = player_request(dice, self, actor);
    const bool picks_by_party = std::visit(
        [](const auto& command) { return requires { command.party; }; }, step.request.command);
    if (dice.chance(4) && !picks_by_party)
      step.request.party = history(dice, world_.state().last.party);
    if (dice.chance(6))
      step.request.expected_version =
          history(dice, self.party != nullptr ? self.party->version : Version{2});
    step.request.client = !is_core && dice.chance(10);
    if (!is_core && dice.chance(10)) step.request.request_id = dice.one_of({"a", "b", "c"});
  }
  return step;
}

Request RandomPlay::player_request(Dice& dice, const Player& self, const PlayerId& actor) const {
  if (dice.chance(35)) return lobby_request(dice, self, actor);
  return repertoire_ == Repertoire::core || dice.chance(55) ? core_request(dice, self, actor)
                                                            : other_request(dice, self, actor);
}

Request RandomPlay::core_request(Dice& dice, const Player& self, const PlayerId& actor) const {
  const State& state = world_.state();
  if (!self.received.empty() && dice.chance(55))
    return {actor, random_answer<Accept>(dice, state, self)};
  if (self.party == nullptr && dice.chance(state.rules.forms_on == FormsOn::create ? 30 : 4)) {
    return {actor, Create{.max_size = dice.chance(20) ? std::optional{2} : std::nullopt}};
  }
  const auto is_outside = [&](const Player& other) {
    return !other.sessions.empty() && other.party == nullptr;
  };
  if (dice.chance(50)) return {actor, Invite{pick(dice, state, is_outside), dice.chance(20)}};
  return {
      actor,
      dice.one_of<Command>(
          {Connect{"phone"}, Disconnect{"phone"}, Disconnect{}, Disconnect{}, Heartbeat{},
           random_answer<Accept>(dice, state, self), random_answer<Decline>(dice, state, self),
           Revoke{.target = dice.among(cast())}, Revoke{.invite = history(dice, state.last.invite)},
           Leave{}, Kick{fellow(dice, self)}, Promote{fellow(dice, self)}, Disband{}})};
}

Request RandomPlay::lobby_request(Dice& dice, const Player& self, const PlayerId& actor) const {
  using enum PartyAccess;
  const State& state = world_.state();
  const PartyRecord* own = self.party;
  const PlayerId& contact = pick(dice, state, [&](const Player& other) {
    return other.party != nullptr && other.party != own;
  });
  const Party* other = state.player(contact).party;
  Enter enter{.player = contact, .with_party = dice.chance(60)};
  if (dice.chance(50))
    enter = {other != nullptr ? other->id : history(dice, state.last.party), {}, enter.with_party};
  const AskToJoin ask{enter.party, enter.player, enter.with_party};
  const Withdraw withdraw{other != nullptr ? other->id : state.last.party};
  const PartyAccess access =
      dice.one_of({invite, request, request, friends, open, open, open, locked});
  const TextMap tags{{dice.one_of({"mode", "map"}), dice.one_of({"a", "a", "b", ""})}};
  const TextMap data{{dice.one_of({"x", "y"}), dice.one_of({"secret 1", "secret 2", ""})}};
  if (own == nullptr) {
    const Create create{.access = access, .listed = dice.chance(80), .data = data, .tags = tags};
    return {actor, dice.one_of<Command>({enter, enter, ask, ask, withdraw, create, create})};
  }
  if (own->ready_check_ends_at && dice.chance(60)) return {actor, SetReady{dice.chance(85)}};
  if (!own->requests.empty() && dice.chance(60)) {
    const PlayerId& asker = dice.among(own->requests).player;
    return {own->leader, dice.chance(70) ? Command{Approve{asker}} : Reject{asker}};
  }
  return {dice.chance(70) ? own->leader : actor,
          dice.one_of<Command>(
              {enter, enter, enter, ask, ask, Configure{access}, Configure{access, true},
               Configure{.listed = dice.chance(50), .max_size = dice.one_of({2, 3, 9})},
               Approve{dice.among(cast())}, Ban{dice.among(cast())}, Unban{dice.among(cast())},
               SetData{data, tags, dice.chance(30)}, SetMemberData{data}, StartReadyCheck{5s}})};
}

Request RandomPlay::other_request(Dice& dice, const Player& self, const PlayerId& actor) const {
  const Ticket ticket = self.ticket != nullptr ? *self.ticket : Ticket{};
  const Secret token = ticket.token.empty() ? "wrong" : ticket.token;
  const Join join{dice.chance(80) ? codes_.back() : dice.among(codes_), dice.one_of({"", "cafe"})};
  if (self.party == nullptr) {
    return {actor,
            dice.one_of<Command>({join, join, join, QuickJoin{}, QuickJoin{{{"mode", "a"}}},
                                  QueueSolo{}, CancelTicket{ticket.id}, AcceptMatch{token}})};
  }
  const Properties properties{.string_properties = {{"role", "tank"}},
                              .numeric_properties = {{"skill", 0.1}, {"level", 3}, {"zero", -0.0}},
                              .attributes = R"({ "a": [1.50] })"};
  return {actor, dice.one_of<Command>({Suggest{dice.among(cast())}, Suggest{dice.among(cast())},
                                       Dismiss{dice.among(cast())}, CreateCode{}, CreateCode{1},
                                       RevokeCode{history(dice, world_.state().last.code)}, join,
                                       SetSettings{{.max_count = dice.one_of({1, 4})}}, SetReady{},
                                       SetReady{}, SetReady{dice.chance(70), properties}, Queue{},
                                       Queue{}, Queue{.ttl = 5s}, Rematch{"m"}, CancelQueue{},
                                       QueueSolo{}, CancelTicket{ticket.id}, AcceptMatch{token}})};
}

Request RandomPlay::queue_request(Dice& dice, const Player& self, const PlayerId& actor) const {
  const LiveMatch* match = world_.state().match_of(self);
  const Settings settings{.queue = "q"};
  if (match == nullptr && self.party == nullptr) return {actor, QueueSolo{settings}};
  if (match == nullptr) {
    const Command again = Rematch{self.party->last_match.empty() ? "m" : self.party->last_match};
    return {self.party->leader, dice.one_of<Command>({Queue{settings}, Queue{settings}, again})};
  }
  if (match->state == MatchState::accepting)
    return {dice.among(match->seats).player,
            dice.chance(90) ? Command{ConfirmMatch{}} : DeclineMatch{}};
  if (dice.chance(50))
    return {actor, dice.one_of<Command>({LeaveMatch{}, AcceptMatch{self.ticket->token},
                                         Queue{settings}, Disconnect{}})};
  const TextMap data{{"address", dice.one_of({"game", ""})}};
  return {.command = dice.one_of<Command>({SetMatch{match->id, data}, Backfill{match->id},
                                           Backfill{match->id}, EndMatch{match->id, data}})};
}

Request RandomPlay::host_request(Dice& dice) const {
  const LastIds& last = world_.state().last;
  const Match one{{last.entry}, "m"};
  const Match two{{last.entry, last.entry + (last.entry == EntryId{} ? 1 : -1)}, "m"};
  Rules other = random_rules(dice);
  if (!world_.state().rules.queues.empty()) other.queues["q"] = random_queue(dice);
  const RuleText change = dice.among(rule_texts(other));
  const TextMap data{{"rank", dice.one_of({"gold", "iron", ""})}};
  return {.command = dice.one_of<Command>(
              {one, one, two, two, FailQueue{last.entry},
               SetRules{{{std::string{change.name}, change.value}}},
               SetRules{{{"offline_grace", dice.one_of({"never", "5s"})}}},
               ForceRemove{dice.among(cast()), "why"}, ForcePromote{dice.among(cast()), "why"},
               ForceDisband{history(dice, last.party), "why"},
               SetHostData{history(dice, last.party), data},
               SetHostMemberData{dice.among(cast()), data},
               Suspend{dice.among(cast()), "why", dice.one_of<Duration>({1s, 5s, 5s, never})},
               Unsuspend{dice.among(cast()), "why"}, Unsuspend{dice.among(cast()), "why"}})};
}

Result RandomPlay::run(const Step& step) {
  world_.now = step.at;
  Result result = world_.run(step.request, step.facts);
  if (!result.code.empty()) codes_.push_back(result.code);
  return result;
}

Rules mix_or_preset(Dice& dice) {
  const auto presets = {Rules::lobby(), Rules::casual(), Rules::strict(), Rules::coop(),
                        Rules::ranked()};
  Rules rules = dice.chance(25) ? dice.among(presets) : random_rules(dice);
  if (dice.chance(33)) rules.queues["q"] = random_queue(dice);
  return rules;
}

Dice play_all(World& world, const Script& script) {
  RandomPlay play{world};
  for (const std::uint64_t seed : script.steps) play.play(seed);
  return Dice{script.steps.size()};
}

void check_play(const std::function<void(World&, RandomPlay&, const Seeds& steps)>& property) {
  check_property([&] {
    const Script script = draw_script();
    World world{script.rules, memory_log(), eager_maintenance};
    RandomPlay play{world};
    property(world, play, script.steps);
  });
}

void expect(bool holds, const World& world, std::string_view what) {
  if (holds) return;
  std::string entry_history =
      fmt::format("expected that {}\n{}", what, to_toml(world.state().rules));
  for (const Commit& commit :
       std::span{world.commits}.last(std::min<std::size_t>(world.commits.size(), 40))) {
    entry_history += fmt::format("{} {}\n", to_string(commit.at), to_sentence(commit, utc()));
  }
  throw std::logic_error(entry_history);
}

}  // namespace partylog::test
