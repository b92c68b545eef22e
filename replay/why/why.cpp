#include <partylog/replay/why.hpp>

#include "log/text/text.hpp"
#include "replay/history/search.hpp"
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
    if (commit.refusal) {
      const auto* approve = std::get_if<Approve>(&commit.request.command);
      const bool kept_them_out = approve != nullptr && approve->target == player_;
      if (commit.request.actor == player_ || kept_them_out)
        add_refusal(commit, commit.refusal->reason);
      return;
    }
    const bool is_removed = std::ranges::any_of(
        commit.events, [&](const Event& event) { return removes(event, player_); });
    for (const Event& event : commit.events) {
      if (const auto* promoted = event.as<Promoted>();
          promoted != nullptr && promoted->cause == Succession::absent)
        examine_hand_over(commit, event);
      if (!names(event, player_)) continue;
      if (is_removed ? removes(event, player_) : is_any<QueueEnded>(event)) {
        add(is_removed ? Setback::removal : Setback::dequeue,
            is_removed ? removal_by(event)->cause : cause_of(event), commit,
            explain_removal({cache_, commit, player_, zone_}, event));
      } else {
        examine_request(commit, event);
        examine_counts(commit, event);
      }
    }
  }

 private:
  void examine_hand_over(const Commit& commit, const Event& event) {
    const ExplanationContext context{cache_, commit, player_, zone_};
    const Player& player = context.state.player(player_);
    if (player.party == nullptr || player.party->leader != player_ || !player.absence ||
        player.party->id != event.party)
      return;
    add(Setback::lead, cause_of(event), commit,
        fmt::format("{} had been offline since {}, past leader_timeout, so {} {}", player_,
                    context.say.time(player.absence->since), context.say.clause(event),
                    context.say.when(commit)));
  }

  void examine_request(const Commit& commit, const Event& event) {
    using enum RequestEnd;
    const auto* ended = event.as<RequestEnded>();
    if (ended == nullptr || ended->player != player_ || ended->cause == approved ||
        ended->cause == withdrawn || ended->cause == superseded)
      return;
    const Narrator say{zone_, commit.at};
    add(Setback::request, cause_of(event), commit,
        fmt::format(
            "{} {}{}", say.clause(event), say.when(commit),
            std::holds_alternative<Ban>(commit.request.command) ? ", by banning them" : ""));
  }

  void examine_counts(const Commit& commit, const Event& event) {
    const auto* counted = event.as<RefusalsCounted>();
    if (counted == nullptr || counted->counts.empty()) return;
    const Reason commonest = std::ranges::max(counted->counts, {}, &RefusalCount::count).reason;
    add(Setback::refusal, name_of(commonest), commit, Narrator{zone_, commit.at}.clause(event));
  }

  void add(Setback kind, std::string_view cause, const Commit& commit, const std::string& text) {
    setbacks_.push_back(
        {kind, std::string{cause}, commit.at, {commit.position}, printable(text + ".")});
    last_refusal_.clear();
  }

  void add_refusal(const Commit& commit, Reason reason) {
    const ExplanationContext context{cache_, commit, player_, zone_};
    const std::string tried =
        fmt::format("{} tried to {}", commit.request.actor, attempt(commit.request));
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
