#include <partylog/replay/why.hpp>

#include "log/text/text.hpp"
#include "replay/why/context.hpp"

namespace partylog {
namespace {

/// Collects explanations, and merges consecutive similar refusals into one.
class ExplanationCollector {
 public:
  ExplanationCollector(HistoryCache& cache, const PlayerId& player, const TimeZone& zone,
                       std::vector<Explanation>& setbacks)
      : cache_(cache), player_(player), zone_(zone), setbacks_(setbacks) {}

  void examine(const Commit& commit) {
    if (commit.refusal && commit.request.actor == player_) {
      add_refusal(commit, commit.refusal->reason);
      return;
    }
    const bool is_removed = std::ranges::any_of(
        commit.events, [&](const Event& event) { return removes(event, player_); });
    for (const Event& event : commit.events) {
      if (!names(event, player_)) continue;
      if (is_removed ? removes(event, player_) : is_any<QueueEnded>(event)) {
        add(is_removed ? Setback::removal : Setback::dequeue,
            is_removed ? removal_by(event)->cause : cause_of(event), commit,
            explain_removal({cache_, commit, player_, zone_}, event));
      } else if (const auto* ended = event.as<RequestEnded>();
                 ended != nullptr && is_setback(*ended)) {
        const Narrator say{zone_, commit.at};
        add(Setback::request, cause_of(event), commit,
            fmt::format("{} {}", say.clause(event), say.when(commit)));
      } else if (const auto* counted = event.as<RefusalsCounted>();
                 counted != nullptr && !counted->counts.empty()) {
        const Reason commonest = std::ranges::max(counted->counts, {}, &RefusalCount::count).reason;
        add(Setback::refusal, name_of(commonest), commit, Narrator{zone_, commit.at}.clause(event));
      }
    }
  }

 private:
  bool is_setback(const RequestEnded& ended) const {
    using enum RequestEnd;
    return ended.player == player_ &&
           (ended.cause == rejected || ended.cause == expired || ended.cause == party_closed);
  }

  void add(Setback kind, std::string_view cause, const Commit& commit, const std::string& text) {
    setbacks_.push_back(
        {kind, std::string{cause}, commit.at, {commit.position}, printable(text + ".")});
    last_refusal_.clear();
  }

  void add_refusal(const Commit& commit, Reason reason) {
    const ExplanationContext context{cache_, commit, player_, zone_};
    const std::string tried = fmt::format("{} tried to {}", player_, attempt(commit.request));
    const std::string answer = fmt::format("{}. {}", reason, explain_refusal(context));
    if (tried + answer != last_refusal_) {
      add(Setback::refusal, name_of(reason), commit,
          fmt::format("{} {}: {}", tried, context.say.when(commit), answer));
      last_refusal_ = tried + answer;
      return;
    }
    Explanation& run = setbacks_.back();
    run.positions.push_back(commit.position);
    const bool twice = run.positions.size() == 2;
    run.text = printable(fmt::format(
        "{} {} ({}{}{}): {}.", tried, twice ? "twice" : counted(std::ssize(run.positions), "time"),
        context.say.time(run.at), twice ? ", " : " to ", context.say.time(commit.at), answer));
  }

  HistoryCache& cache_;
  const PlayerId& player_;
  const TimeZone& zone_;
  std::vector<Explanation>& setbacks_;
  std::string last_refusal_;
};

}  // namespace

Explanations why(Log& log, const PlayerId& player, const TimeZone& zone, std::optional<Time> since,
                 std::optional<Time> until) {
  Explanations found;
  try {
    log.catch_up();
    HistoryCache cache{log};
    ExplanationCollector collector{cache, player, zone, found.setbacks};
    Search search{log, cache.index(), {.player = player, .since = since, .until = until}};
    while (const Commit* commit = search.next()) collector.examine(*commit);
  } catch (const DamageError& damage) {
    found.damage = damage;
  }
  return found;
}

}  // namespace partylog
