#include <partylog/engine/engine.hpp>
#include <partylog/replay/redecide.hpp>
#include <partylog/replay/why.hpp>

#include "engine/config/rule_text.hpp"
#include "engine/simulation/simulator.hpp"
#include "engine/validation.hpp"
#include "fuzz/as_imported.hpp"
#include "fuzz/targets.hpp"
#include "log/describe/describe.hpp"
#include "projections/state/invariants.hpp"

namespace partylog::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr std::array players{"a", "b", "c", "d", "eve@example.com"};

/// Makes values of any described type from bytes, out of few enough that they collide. An id is one
/// of the newest of its kind, so that it still names something late in a long input.
class Maker {
 public:
  Maker(std::string_view bytes, const State& state) : bytes_(as_bytes(bytes)), state_(state) {}

  bool is_spent() const { return bytes_.empty(); }

  std::size_t below(std::size_t bound) {
    if (bytes_.empty()) return 0;
    return std::exchange(bytes_, bytes_.subspan(1)).front() % bound;
  }

  template <class T>
  T make() {
    T value{};
    if constexpr (Nullable<T>) {
      if (below(4) == 1) fill(value) = make<Held<T>>();
    } else if constexpr (std::is_same_v<T, PlayerId>) {
      // The first are likeliest, since they lead and fill the first party.
      value = players.at(std::array<std::size_t, 8>{0, 0, 0, 1, 1, 2, 3, 4}.at(below(8)));
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, Secret>) {
      value = below(2) == 0 ? "" : "x";
    } else if constexpr (std::is_same_v<T, Duration>) {
      value = std::array<Duration, 4>{5s, 20s, 0s, never}.at(below(4));
    } else if constexpr (std::is_same_v<T, bool>) {
      value = below(2) == 1;
    } else if constexpr (Named<T>) {
      value = static_cast<T>(below(enum_names<T>.size()));
    } else if constexpr (Counter<T>) {
      value = newest<T>() - std::array{0, 0, 0, 1, 2, 3}.at(below(6));
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(1 + below(5));
    } else {
      make_compound(value);
    }
    return value;
  }

 private:
  template <Counter T>
  T newest() const {
    const auto& [party, invite, code, entry, ticket] = state_.last;
    return std::get<T>(
        std::tuple{party, invite, code, entry, ticket, state_.position, Generation{1}, Version{4}});
  }

  template <class T>
  void make_compound(T& value) {
    if constexpr (std::is_same_v<T, RuleChanges>) {
      auto rules = make<Rules>();
      if (!state_.rules.queues.empty()) rules.queues["x"] = make<QueueRules>();
      const std::vector<RuleText> texts = rule_texts(rules);
      const RuleText& picked = texts.at(below(texts.size()));
      value[std::string{picked.name}] = picked.value;
    } else if constexpr (std::is_same_v<T, TextMap>) {
      while (below(3) == 1) value[make<PlayerId>().str()] = make<std::string>();
    } else if constexpr (is_a<T, std::vector>) {
      value.resize(std::array<std::size_t, 6>{1, 1, 1, 0, 2, 3}.at(below(6)));
      std::ranges::generate(value, [&] { return make<typename T::value_type>(); });
    } else if constexpr (is_a<T, std::variant>) {
      emplace_alternative(value, below(std::variant_size_v<T>),
                          [&]<class Kind>(Kind& held) { held = make<Kind>(); });
    } else if constexpr (Described<T>) {
      for_each_field(value, [&]<class Field>(std::string_view /*name*/, Field& field) {
        field = make<Field>();
      });
    }
  }

  std::span<const std::uint8_t> bytes_;
  const State& state_;
};

/// Gives `request` what no fuzzer would guess.
void add_secrets(Request& request, const State& state, const std::string& code) {
  const Player& actor = state.player(request.actor);
  for_each_of<Join>(request, [&](Join& join) { join.code += code; });
  if (actor.ticket != nullptr)
    for_each_of<Secret>(request, [&](Secret& token) { token = actor.ticket->token; });
  if (state.matches.size() > 0)
    for_each_of<SetMatch, Backfill, EndMatch>(
        request, [&](auto& command) { command.match = state.matches.sorted().front()->id; });
  if (!state.rules.queues.empty()) {
    for_each_of<Queue, QueueSolo>(request,
                                  [](auto& command) { command.settings = {.queue = "x"}; });
    for_each_of<QueueSolo>(request, [&](QueueSolo& solo) {
      solo.properties = {
          .numeric_properties = {{request.actor.str() < "c" ? "ping_a" : "ping_c", 1}}};
    });
    // An erasure ends a match whose id names its player.
    for_each_of<Match>(request, [](Match& match) {
      if (match.teams.empty()) match = {.match = "b", .teams = {match.entries, {}}};
    });
  }
  if (actor.party != nullptr)
    for_each_of<Rematch>(request, [&](Rematch& again) { again.match = actor.party->last_match; });
}

}  // namespace

Played play_commands(std::string_view bytes) {
  const auto log = memory_log();
  Time now{};
  const std::array presets{Rules::casual(), Rules::strict(), Rules::coop(), Rules::ranked(),
                           Rules::lobby()};
  Engine engine = Engine::open(
      log, {.rules = presets.at(bytes.empty() ? 0 : as_bytes(bytes).front() % presets.size()),
            .clock = [&] { return now; },
            .random = seeded_random(1)});
  const State& state = engine.state();
  const Facts facts{.friends = true,
                    .profiles = {{"a", 1, {{"x", "1"}, {"y", players.back()}}, {players.back()}},
                                 {"b", 3, {{"x", "1"}}},
                                 {"c", 5, {{"x", "1"}}},
                                 {"d", 9, {{"x", "2"}}}}};
  std::string code;
  const auto run = [&](Request request) {
    add_secrets(request, state, code);
    if (const Result result = engine.execute(std::move(request), facts); !result.code.empty())
      code = result.code;
    engine.settle();
    check_invariants(state);
  };
  Maker maker{bytes, state};
  const std::size_t between_pauses = std::size_t{8} << maker.below(4);
  const std::array<std::pair<const char*, const char*>, 4> extras{
      {{"queues.x.rating_gap", "2"},
       {"queues.x.accept_within", "20s"},
       {"queues.x.max_ping", "50"},
       {"queues.x.same", "x"}}};
  if (const std::size_t choice = maker.below(2 * extras.size()); choice < extras.size())
    run({.command = SetRules{{{"queues.x.team_size", 2},
                              {"queues.x.min_team_size", 1},
                              {"queues.x.fill_wait", "1s"},
                              extras.at(choice)}}});
  while (maker.below(4) != 0) run({.command = maker.make<SetRules>()});
  for (const char* player : players) run({player, Connect{}});
  // Chance seldom gets far along this path, so each input starts from some point on it.
  const std::array<Request, 11> to_a_match{
      {{"a", Create{.access = PartyAccess::request}},
       {"a", Invite{"b"}},
       {"b", Accept{.from = "a"}},
       {"b", Suggest{"c"}},
       {"c", AskToJoin{PartyId{1}}},
       {"d", Create{}},
       {"d", AskToJoin{.party = PartyId{1}, .with_party = true}},
       {"a", SetReady{}},
       {"b", SetReady{}},
       {"a", Queue{}},
       {"", Match{{EntryId{1}}, "x"}}}};
  std::ranges::for_each(std::span{to_a_match}.first(maker.below(to_a_match.size() + 1)), run);

  while (!maker.is_spent()) {
    const std::array<Duration, 4> pauses{1s, 5s, 1min, 25h};
    if (!state.rules.queues.empty()) now += 200ms;
    if (maker.below(between_pauses) == 1) now += pauses.at(maker.below(pauses.size()));
    // Or a match would hardly ever have all its players' word.
    const bool is_asking = std::ranges::any_of(engine.matches(), [](const LiveMatch* match) {
      return match->state == MatchState::accepting;
    });
    Request request{.command =
                        is_asking && maker.below(2) == 0 ? ConfirmMatch{} : maker.make<Command>()};
    if (needs_actor(request.command)) request.actor = maker.make<PlayerId>();
    if (maker.below(16) == 1) request = maker.make<Request>();
    run(std::move(request));
  }
  // Half of those that leave a code go on to an import, which ends it.
  if (state.codes.size() == 0 || bytes.size() % 2 == 0) return {log, engine.digest()};
  const auto imported = as_imported(*log);
  const Options options{.clock = [&] { return now; },
                        .random = seeded_random(2),
                        .on_error = [](std::string_view /*message*/) {}};
  return {imported, Engine::open(imported, options).digest()};
}

void commands(std::string_view bytes) {
  const auto [log, live_digest] = play_commands(bytes);
  const Comparison comparison = redecide(*log);
  promise(comparison.divergences() == 0, "the log decides the same again");
  promise(comparison.recorded.digest() == live_digest, "the log gives the live state");
  // It throws unless every setback can be explained.
  why(*log, "a", TimeZone::named("UTC"));
}

}  // namespace partylog::fuzz
