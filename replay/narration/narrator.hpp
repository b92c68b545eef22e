#pragma once

#include <functional>
#include <string>

#include <partylog/log/commit.hpp>
#include <partylog/replay/history.hpp>

#include "replay/narration/wording.hpp"

namespace partylog {

/// Puts commits into English. Players' text passes through as it is: escape the result.
class Narrator {
 public:
  /// Gives a player's name, or an empty string.
  using NameLookup = std::function<std::string(const PlayerId&)>;

  /// `zone` must outlive the narrator. Times on the day of `today` are written without their date.
  Narrator(const TimeZone& zone, Time today, NameLookup names = {},
           Recipient recipient = Recipient::staff)
      : zone_(zone), today_(today), names_(std::move(names)), recipient_(recipient) {}

  bool is_for_player() const { return recipient_ == Recipient::player; }

  std::string sentence(const Commit& commit) const;
  std::string outcome(const Request& request, const std::vector<Event>& events,
                      const std::optional<Refusal>& refusal) const;

  /// `bob joined party 3`
  std::string clause(const Event& event) const;
  /// `bob tried to invite carol`
  std::string tried(const Request& request) const;

  std::string time(Time time) const;
  /// `at 21:40:02 (#48211)`, or `at 21:40:02 (#48211, op:sam)` if it has an origin.
  std::string when(const Commit& commit) const;
  /// `by an operator (op:sam) at 21:40:02 (#48211), with the note "stuck"`
  std::string by_operator(const Commit& commit) const;

  /// `u2 (Bob)`, or only the id of a player without a name.
  PlayerId named(const PlayerId& player) const;
  /// As `fmt::format`, with a name beside each player's id.
  template <class... Values>
  std::string format(fmt::format_string<const Values&...> pattern, const Values&... values) const {
    return fmt::format<const Values&...>(pattern, with_names(values)...);
  }
  /// The players that `pick` takes from `items`, as a list with their names.
  std::string list(const auto& items, auto pick) const {
    return listed(items, [&](const auto& item) { return named(std::invoke(pick, item)); });
  }

 private:
  template <class Value>
  decltype(auto) with_names(const Value& value) const {
    if constexpr (std::is_same_v<Value, PlayerId> || Described<Value>) {
      Value copy = value;
      for_each_of<PlayerId>(copy, [&](PlayerId& player) { player = named(player); });
      return copy;
    } else {
      return value;
    }
  }

  const TimeZone& zone_;
  Time today_;
  NameLookup names_;
  Recipient recipient_;
};

/// `invite bob`: what follows "tried to".
std::string attempt(const Request& request);

/// `3 players were in the queue, and 10 were needed`. It is for staff.
std::string obstacle_in(const EntryWaited& waited);

/// The actor's id, or "the host" if the request has no actor.
std::string sender(const Request& request);

}  // namespace partylog
