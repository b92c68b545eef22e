#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <partylog/log/errors.hpp>
#include <partylog/log/log.hpp>
#include <partylog/projections/upkeep.hpp>
#include <partylog/projections/view.hpp>

/// @file
/// `Reader` has every question; start there. Nothing in partylog::replay changes the log that it
/// reads, and all of it is safe beside a writer.
namespace partylog {

/// After the last commit that is within both bounds. With neither, the end of the log.
struct Moment {
  std::optional<Position> position{};
  std::optional<Time> at{};
};

/// Thrown in place of an answer that damage has cut short, so that a part never passes for the
/// whole.
template <class Answer>
class CutShort : public DamageError {
 public:
  CutShort(const DamageError& damage, Answer part)
      : DamageError(damage), part_(std::make_shared<Answer>(std::move(part))) {}

  /// The answer as far as the log is sound.
  const Answer& part() const { return *part_; }

 private:
  std::shared_ptr<const Answer> part_;
};

struct Past {
  View state;
};

/// From the nearest snapshot. Throws `InputError` for a moment that the log does not cover, and
/// `CutShort<Past>`.
Past state_at(Log& log, const Moment& moment = {});

/// The same from the log's first commit, trusting no snapshot.
Past replay(Log& log, const Moment& moment = {}, const Progress& progress = {});

struct ShowQuestion {
  Moment moment{};
  /// At most one of these. With neither, all parties and invites.
  std::optional<PlayerId> player{};
  std::optional<PartyId> party{};
};

/// The parties and invites that a `ShowQuestion` asks for.
struct Selection {
  /// With a player or a party in the question, ask it only about that one.
  View state;
  /// They point into `state`.
  std::vector<const Party*> parties{};
  std::vector<PendingInvite> invites{};
  std::vector<std::string> notes{};
};

/// The commits that a log has.
struct Extent {
  /// Past 1 if the log was pruned.
  Position first{};
  Time first_at{};
  /// Before `first` if there are none.
  Position last{};
  Time last_at{};
};

/// Of a damaged log, it may stop at the damage or reach past it.
Extent extent_of(Log& log);

std::string to_json(const Past& past);
std::string to_json(const Selection& selection);
std::string to_json(const Rules& rules);
std::string to_json(const Extent& extent);

}  // namespace partylog
