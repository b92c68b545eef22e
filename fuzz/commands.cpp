#include <partylog/engine/engine.hpp>
#include <partylog/replay/redecide.hpp>
#include <partylog/replay/why.hpp>

#include "engine/config/rule_text.hpp"
#include "engine/pipeline/pipeline.hpp"
#include "engine/simulation/simulator.hpp"
#include "engine/validation.hpp"
#include "fuzz/targets.hpp"
#include "log/describe/describe.hpp"
#include "projections/state/invariants.hpp"

namespace partylog::fuzz {
namespace {

using namespace std::chrono_literals;

/// Makes values of any described type from bytes, out of few enough that they collide.
class Maker {
 public:
  explicit Maker(std::string_view bytes) : bytes_(as_bytes(bytes)) {}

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
      value = std::string(1, static_cast<char>('a' + below(4)));
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, Secret>) {
      value = below(2) == 0 ? "" : "x";
    } else if constexpr (std::is_same_v<T, Duration>) {
      value = std::array<Duration, 4>{5s, 20s, 0s, never}.at(below(4));
    } else if constexpr (std::is_same_v<T, bool>) {
      value = below(2) == 1;
    } else if constexpr (Named<T>) {
      value = static_cast<T>(below(enum_names<T>.size()));
    } else if constexpr (Counter<T> || std::is_integral_v<T>) {
      value = static_cast<T>(1 + below(5));
    } else {
      make_compound(value);
    }
    return value;
  }

 private:
  template <class T>
  void make_compound(T& value) {
    if constexpr (std::is_same_v<T, RuleChanges>) {
      const std::vector<RuleText> texts = rule_texts(make<Rules>());
      const RuleText& picked = texts.at(below(texts.size()));
      value[std::string{picked.name}] = picked.value;
    } else if constexpr (std::is_same_v<T, TextMap>) {
      while (below(3) == 1) value[make<PlayerId>().str()] = make<std::string>();
    } else if constexpr (is_a<T, std::vector>) {
      while (below(3) != 0) value.push_back(make<typename T::value_type>());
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
};

}  // namespace

void commands(std::string_view bytes) {
  Maker maker{bytes};
  const auto log = memory_log();
  Time now{};
  const std::array presets{Rules::casual(), Rules::strict(), Rules::coop(), Rules::ranked(),
                           Rules::lobby()};
  Pipeline pipeline{log,
                    {.rules = presets.at(maker.below(presets.size())),
                     .clock = [&] { return now; },
                     .random = seeded_random(1)}};
  const State& state = *pipeline.state();
  for (const char* player : {"a", "b", "c", "d"}) pipeline.execute({player, Connect{}}, {});

  std::string code;
  while (!maker.is_spent()) {
    now += std::array<Duration, 4>{0s, 0s, 5s, 1min}.at(maker.below(4));
    Request request{.command = maker.make<Command>()};
    if (needs_actor(request.command)) request.actor = maker.make<PlayerId>();
    if (maker.below(8) == 1) request = maker.make<Request>();
    // No fuzzer would guess these.
    const Ticket* ticket = state.player(request.actor).ticket;
    for_each_of<Join>(request, [&](Join& join) { join.code += code; });
    for_each_of<Secret>(request,
                        [&](Secret& token) { token = ticket != nullptr ? ticket->token : token; });
    const Result result = pipeline.execute(std::move(request), {.friends = true});
    if (!result.code.empty()) code = result.code;
    pipeline.await_erasures();
    check_invariants(state);
  }
  const Comparison comparison = redecide(*log);
  promise(comparison.divergences() == 0, "the log decides the same again");
  promise(comparison.past.state.digest() == View{pipeline.state()}.digest(),
          "the log gives the live state");
  promise(!why(*log, "a", TimeZone::named("UTC")).damage, "every setback can be explained");
}

}  // namespace partylog::fuzz
