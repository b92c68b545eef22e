#pragma once

#include <functional>
#include <string>

#include <partylog/replay/explanation.hpp>

#include "replay/narration/narrator.hpp"
#include "replay/why/history_cache.hpp"

namespace partylog {

/// An event in the past, if one was found. It is valid as long as the `HistoryCache`.
struct PastEvent {
  const Commit* commit = nullptr;
  const Event* event = nullptr;

  explicit operator bool() const { return event != nullptr; }
};

/// Which events to look for. A search reads only the commits of `kind`, so that should be narrow.
struct EventTest {
  Mentions::Kind kind;
  std::function<bool(const Event&)> holds;
};

/// The events for which both `Kind` and `test` hold.
template <bool (*Kind)(const Event&)>
EventTest among(std::function<bool(const Event&)> test = Kind) {
  return {has_event<Kind>,
          [test = std::move(test)](const Event& event) { return Kind(event) && test(event); }};
}

template <class... Kinds>
EventTest any_event() {
  return among<is_any<Kinds...>>();
}

/// The events of type `Kind` whose change passes `test`.
template <class Kind>
EventTest where(auto test) {
  return among<is_any<Kind>>([test](const Event& event) { return test(*event.as<Kind>()); });
}

/// The events of these types that name `player`, who must outlive the test.
template <class... Kinds>
EventTest naming_player(const PlayerId& player) {
  return among<is_any<Kinds...>>([&player](const Event& event) { return names(event, player); });
}

/// The events of this type whose `player` is this one, who must outlive the test.
template <class Kind>
EventTest of_player(const PlayerId& player) {
  return where<Kind>([&player](const Kind& change) { return change.player == player; });
}

/// The events that take `player` out of a party.
EventTest removal_of(const PlayerId& player);

/// Whom `why` is asked about, and for whom it answers.
struct Question {
  HistoryCache& cache;
  const PlayerId& player;
  const TimeZone& zone;
  Recipient recipient;

  Narrator narrator(Time today, Position position) const;
};

/// A commit that has to be explained, with all that was known when it was decided.
class ExplanationContext {
 public:
  ExplanationContext(const Question& question, const Commit& commit)
      : commit(commit),
        player(question.player),
        excerpt(excerpt_for(question, commit)),
        state(*excerpt),
        rules(state.rules),
        say(question.narrator(commit.at, commit.position)),
        cache(question.cache) {}

  const Commit& commit;
  const PlayerId& player;
  const PastStates::Excerpt excerpt;
  /// The state just before the commit, with what a refusal was decided on. For a loss it has the
  /// player, the parties that are named and the presence of the players who are.
  const State& state;
  const Rules& rules;
  const Narrator say;
  HistoryCache& cache;

  /// Null if the command is of another kind.
  template <class Kind>
  const Kind* command() const {
    return std::get_if<Kind>(&commit.request.command);
  }

  // The last such event before the commit, in the commits that name the player or the party.
  PastEvent last_of(const PlayerId& whose, const EventTest& test) const;
  PastEvent last_of(PartyId whose, const EventTest& test) const;
  /// Also in those of the party that the player is in.
  PastEvent last_around(const PlayerId& whose, const EventTest& test) const;
  /// The lost connection with which their absence began; empty if a restart began it.
  PastEvent drop_of(const PlayerId& absent) const;
  PastEvent creation_of_code(const std::string& hash) const;
  /// Empty unless an import has ended a code that might otherwise still be live.
  PastEvent code_lost_in_import() const;

  // The last such commit before this one; null if there is none.
  const Commit* restart_since(Time since) const;
  /// Not one that came before `start` within the same millisecond.
  const Commit* restart_since(const Commit& start) const;
  const Commit* first_use_of_request_id() const;

  /// `; erin joined party 3 at 21:40:20 (#48230)`, or an empty string if `past` is empty.
  std::string cite(const PastEvent& past) const;
  /// `; bob was suspended until 22:00:00, by an operator at 21:00:00 (#7)`, or its end.
  std::string cite_suspension(const PlayerId& who) const;
  /// `; bob disconnected at 21:38:02 (#28684)`, or the restart that dropped them.
  std::string cite_going_offline(const PlayerId& who) const;

 private:
  static PastStates::Excerpt excerpt_for(const Question& question, const Commit& commit);
  PastEvent last_in(const Mention& mention, const EventTest& test, Time since = Time::min()) const;
};

/// Says what the matcher found in the way of `entry`, which is the player's, and for how long one
/// of its players was offline. Empty if there is nothing to say.
std::string cite_holds(const ExplanationContext& context, const Entry& entry);

// Each of these gives sentences without their last full stop.

/// Why `event`, which is in the commit, took the player out of a party or the queue.
std::string explain_removal(const ExplanationContext& context, const Event& event);

/// Who suspended the player in the commit, and what that cost them.
std::string explain_suspension(const ExplanationContext& context);

/// Why the commit was refused.
std::string explain_refusal(const ExplanationContext& context);

/// What `event` cost the player other than their seat: the lead, an invite, a request, a place in
/// the queue, a match or a ready check. Empty if it cost them nothing.
std::optional<Explanation> explain_loss(const Question& question, const Commit& commit,
                                        const Event& event);

/// All that the player was waiting for at `time`. `is_at_end` says that the log ends there.
std::vector<Explanation> explain_waits(const Question& question, Time time, bool is_at_end);

/// `text`, followed by the restart and the changes of rules that bear on the commit's outcome.
std::string with_host_causes(const ExplanationContext& context, std::string text);
/// `text`, followed by `restart`, unless that is null or cited already.
std::string with_restart(const ExplanationContext& context, std::string text,
                         const Commit* restart);

}  // namespace partylog
