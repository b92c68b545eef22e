#pragma once

#include <functional>
#include <string>

#include "replay/narration/narrator.hpp"
#include "replay/narration/wording.hpp"
#include "replay/why/history_cache.hpp"

namespace partylog {

/// An event in the past, if one was found. It is valid as long as the `HistoryCache`.
struct PastEvent {
  const Commit* commit = nullptr;
  const Event* event = nullptr;

  explicit operator bool() const { return event != nullptr; }
};

using EventTest = std::function<bool(const Event&)>;

/// A test that matches the events of type `Kind` for which `test` holds.
template <class Kind>
EventTest where(auto test) {
  return
      [test](const Event& event) { return event.as<Kind>() != nullptr && test(*event.as<Kind>()); };
}

template <class... Kinds>
bool is_any(const Event& event) {
  return ((event.as<Kinds>() != nullptr) || ...);
}

/// A commit that refused or removed a player, with all that was known when it was decided.
class ExplanationContext {
 public:
  ExplanationContext(HistoryCache& cache, const Commit& commit, const PlayerId& player,
                     const TimeZone& zone)
      : commit(commit),
        player(player),
        state(cache.state_before(commit.position)),
        rules(state.rules),
        say(zone, commit.at),
        cache_(cache) {}

  const Commit& commit;
  const PlayerId& player;
  /// The state just before the commit.
  const State& state;
  const Rules& rules;
  const Narrator say;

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
  PastEvent creation_of_code(const std::string& hash) const;

  // The last such commit before this one; null if there is none.
  const Commit* restart_since(Time since) const;
  const Commit* first_use_of_request_id() const;

  /// `; erin joined party 3 at 21:40:20 (#48230)`, or an empty string if `past` is empty.
  std::string cite(const PastEvent& past) const;

 private:
  PastEvent last_in(const Mention& mention, const EventTest& test) const;

  HistoryCache& cache_;
};

/// Why `event`, which is in the commit, took the player out of a party or the queue.
std::string explain_removal(const ExplanationContext& context, const Event& event);

/// Why the commit was refused: a sentence without its full stop.
std::string explain_refusal(const ExplanationContext& context);

}  // namespace partylog
