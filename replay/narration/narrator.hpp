#pragma once

#include <string>

#include <partylog/log/commit.hpp>

namespace partylog {

/// Puts commits into English. Players' text passes through as it is: escape the result.
class Narrator {
 public:
  /// `zone` must outlive the narrator. Times on the day of `today` are written without their date.
  Narrator(const TimeZone& zone, Time today) : zone_(zone), today_(today) {}

  std::string sentence(const Commit& commit) const;
  std::string outcome(const Request& request, const std::vector<Event>& events,
                      const std::optional<Refusal>& refusal) const;

  /// `bob joined party 3`
  std::string clause(const Event& event) const;

  std::string time(Time time) const;
  /// `at 21:40:02 (#48211)`
  std::string when(const Commit& commit) const;

 private:
  const TimeZone& zone_;
  Time today_;
};

/// `invite bob`: what follows "tried to".
std::string attempt(const Request& request);

/// The actor's id, or "the host" if the request has no actor.
std::string sender(const Request& request);

}  // namespace partylog
