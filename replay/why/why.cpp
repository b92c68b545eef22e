#include <partylog/replay/past.hpp>

#include "engine/messages.hpp"
#include "log/text/text.hpp"
#include "replay/history/conditions.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/search.hpp"
#include "replay/history/shown.hpp"
#include "replay/past/rebuilding.hpp"
#include "replay/why/context.hpp"
#include "replay/why/explain.hpp"

namespace partylog {

PARTYLOG_DESCRIBE_ENUM(Setback, removal, dequeue, refusal, request, lead, invite, match,
                       ready_check, waiting, long_wait, suspension)

namespace {

/// Whether the explanation of `reason` tells of nobody but the player who was refused.
bool concerns_only_the_actor(Reason reason) {
  using enum Reason;
  constexpr std::array own{rate_limited, not_connected, not_in_party, too_many_invites,
                           no_ticket,    no_queue,      party_size,   suspended};
  return std::ranges::count(own, reason) > 0;
}

/// The reason, with its explanation.
std::string answer_to(const ExplanationContext& context, Reason reason) {
  if (!context.say.is_for_player() || concerns_only_the_actor(reason))
    return with_host_causes(context, fmt::format("{}. {}", reason, explain_refusal(context)));
  const Request& request = context.commit.request;
  std::string_view message =
      message_for(as_shown(reason), request, context.state.player(request.actor).party);
  message.remove_suffix(message.ends_with('.') ? 1 : 0);
  return fmt::format("{}. {}", as_shown(reason), message);
}

/// Collects explanations, and merges consecutive similar refusals into one.
class ExplanationCollector {
 public:
  ExplanationCollector(const Question& question, const Filter& window,
                       std::vector<Explanation>& setbacks)
      : question_(question), window_(window), setbacks_(setbacks) {}

  /// `party` is the player's, just before the commit.
  void examine(const Commit& commit, std::optional<PartyId> party) {
    if (const RefusalsCounted* counted = counts_in(commit)) {
      if (is_in_window(*counted, window_)) add_counts(commit);
    } else if (!commit.refusal) {
      examine_events(commit);
    } else if (const std::optional<Setback> kind = cost_of_refusal(commit, party)) {
      add_refusal(*kind, commit, commit.refusal->reason);
    }
  }

  void add(Explanation setback) {
    setback.text = printable(setback.text + ".");
    const auto later = std::ranges::upper_bound(setbacks_, setback.at, {}, &Explanation::at);
    last_ = static_cast<std::size_t>(later - setbacks_.begin());
    setbacks_.insert(later, std::move(setback));
    last_refusal_.clear();
  }

 private:
  void examine_events(const Commit& commit) {
    if (const auto* suspend = std::get_if<Suspend>(&commit.request.command);
        suspend != nullptr && suspend->target == player_) {
      add({Setback::suspension,
           "suspended",
           commit.at,
           {commit.position},
           explain_suspension(ExplanationContext{question_, commit})});
      return;
    }
    const auto removal = std::ranges::find_if(
        commit.events, [&](const Event& event) { return removes(event, player_); });
    if (removal != commit.events.end()) {
      const ExplanationContext context{question_, commit};
      add({Setback::removal,
           std::string{removal_by(*removal)->cause},
           commit.at,
           {commit.position},
           with_host_causes(context, explain_removal(context, *removal))});
      return;
    }
    for (const Event& event : commit.events) {
      if (auto loss = explain_loss(question_, commit, event)) add(*std::move(loss));
    }
  }

  /// Empty if the player was not waiting for the command.
  std::optional<Setback> cost_of_refusal(const Commit& commit, std::optional<PartyId> party) const {
    const Command& command = commit.request.command;
    if (commit.request.actor == player_) return Setback::refusal;
    if (question_.recipient == Recipient::player) return std::nullopt;
    if (is_command<Queue, Rematch>(command))
      return party && commit.party == party ? std::optional{Setback::refusal} : std::nullopt;
    if (!names(command, player_)) return std::nullopt;
    if (std::holds_alternative<Approve>(command)) return Setback::refusal;
    if (is_command<Invite, Suggest>(command)) return Setback::invite;
    return std::nullopt;
  }

  void add_counts(const Commit& commit) {
    const std::optional<ShownEvent> shown = shown_to(player_, {}, commit.events.front());
    if (question_.recipient == Recipient::player && !shown) return;
    const Event& event =
        question_.recipient == Recipient::player ? shown->event : commit.events.front();
    const RefusalsCounted& counted = *event.as<RefusalsCounted>();
    if (counted.counts.empty()) return;
    const Time first = times_of(counted).first;
    const Reason commonest = std::ranges::max(counted.counts, {}, &RefusalCount::count).reason;
    add({Setback::refusal,
         std::string{name_of(commonest)},
         first,
         {commit.position},
         question_.narrator(first, commit.position).clause(event)});
  }

  void add_refusal(Setback kind, const Commit& commit, Reason reason) {
    const ExplanationContext context{question_, commit};
    const Narrator& say = context.say;
    const std::string tried = say.tried(commit.request);
    const std::string answer = answer_to(context, reason);
    if (tried + answer != last_refusal_) {
      add({kind,
           std::string{name_of(say.is_for_player() ? as_shown(reason) : reason)},
           commit.at,
           {commit.position},
           fmt::format("{} {}: {}", tried, say.when(commit), answer)});
      last_refusal_ = tried + answer;
      origins_.clear();
    }
    const std::string& origin = commit.request.origin;
    if (!origin.empty() && !say.is_for_player() && origins_.size() < most_origins &&
        std::ranges::count(origins_, origin) == 0)
      origins_.push_back(origin);
    if (setbacks_[last_].positions.back() == commit.position) return;
    Explanation& run = setbacks_[last_];
    run.positions.push_back(commit.position);
    const bool twice = run.positions.size() == 2;
    run.text = printable(fmt::format("{} {} ({}{}{}{}): {}.", tried,
                                     twice ? "twice" : counted(std::ssize(run.positions), "time"),
                                     say.time(run.at), twice ? ", " : " to ", say.time(commit.at),
                                     origins_.empty() ? "" : "; from " + listed(origins_), answer));
  }

  const Question& question_;
  const PlayerId& player_ = question_.player;
  const Filter& window_;
  std::vector<Explanation>& setbacks_;
  /// The place of the one that was added last.
  std::size_t last_ = 0;
  std::string last_refusal_;
  /// The first few of those refusals' origins.
  static constexpr std::size_t most_origins = 4;
  std::vector<std::string> origins_;
};

}  // namespace

SoundPart<Page<Explanation>> explain(Log& log, const Filter& filter, const TimeZone& zone,
                                     Recipient recipient) try {
  log.catch_up();
  CommitCache commits{log};
  return explain(commits, filter, zone, recipient);
} catch (const DamageError& damage) {
  return {{}, damage};
}

SoundPart<Page<Explanation>> explain(CommitCache& commits, const Filter& filter,
                                     const TimeZone& zone, Recipient recipient) {
  Log& log = commits.log();
  const PlayerId player = filter.player.value_or(PlayerId{});
  const Filter window{
      .player = player, .since = filter.since, .until = filter.until, .counted = true};
  Page<Explanation> answer;
  bool has_history = false;
  try {
    HistoryCache cache{commits};
    const Question question{cache, player, zone, recipient};
    ExplanationCollector collector{question, window, answer.items};
    Search search{commits, window};
    search.add_party_refusals();
    const Extent extent = extent_of(log);
    Time end = std::min(filter.until.value_or(extent.last_at), extent.last_at);
    while (const Commit* commit = search.next()) {
      has_history = true;
      if (counts_in(*commit) == nullptr) end = std::max(end, commit->at);
      collector.examine(*commit, search.party_before());
    }
    check_extent_reaches(log, filter.until);
    const bool may_be_waiting = has_history || filter.since || extent.first > Position{1};
    if (may_be_waiting) {
      for (Explanation& wait : explain_waits(question, end, end >= extent.last_at))
        collector.add(std::move(wait));
    }
    answer.notes = notes_on(log, window, zone, answer.items.empty() && !has_history);
  } catch (const DamageError& damage) {
    return {answer, damage};
  }
  if (answer.items.empty() && has_history) {
    answer.notes = {printable(
        recipient == Recipient::player
            ? "There is nothing to show."
            : fmt::format("{} lost no seat, lead, invite or match{}, was refused nothing, and was "
                          "left waiting for nothing.",
                          player, filter.since || filter.until ? " in that window" : ""))};
  }
  return {answer};
}

Explanations why(Log& log, const PlayerId& player, const TimeZone& zone, std::optional<Time> since,
                 std::optional<Time> until) {
  auto [all, damage] =
      explain(log, {.player = player, .since = since, .until = until}, zone, Recipient::staff);
  return whole(Explanations{std::move(all.items)}, damage);
}

std::string to_json(const Explanation& explanation) {
  return json_line({{"kind", enum_name(explanation.kind)},
                    {"cause", explanation.cause},
                    {"at", to_string(explanation.at)},
                    {"positions", as_json(explanation.positions)},
                    {"text", explanation.text}});
}

}  // namespace partylog
