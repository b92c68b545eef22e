#pragma once

#include <optional>
#include <vector>

#include <partylog/log/commit.hpp>
#include <partylog/log/log.hpp>

#include "projections/receipts/request_id_use.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// The two players of a question to a hook.
struct PlayerPair {
  PlayerId from;
  PlayerId to;

  friend bool operator==(const PlayerPair&, const PlayerPair&) = default;
};

/// The world outside the log, which a decision asks only when it needs to know.
class Oracle {
 public:
  virtual ~Oracle() = default;

  virtual Duration throttled() = 0;
  virtual bool forbidden() = 0;
  /// This answer is no fact, since a commit's refusal shows it.
  virtual RequestIdUse request_id_use() = 0;
  virtual bool veto(const PlayerId& from, const PlayerId& to) = 0;
  /// Unlike `veto`, it is true for want of an answer even under `blocks_fail_open`.
  virtual bool veto_any(const std::vector<PlayerPair>& pairs) = 0;
  virtual bool friends(const PlayerId& from, const PlayerId& to) = 0;
  virtual Attitude attitude(const PlayerId& from, const PlayerId& to) = 0;
  /// Those of `players` that the game has; empty if it has failed to answer.
  virtual std::optional<std::vector<Profile>> profiles(const std::vector<PlayerId>& players) = 0;
  /// Where a `quick_join` with these tags leads; empty if no party will do.
  virtual std::optional<PartyId> open_party(const TextMap& /*tags*/) { return std::nullopt; }
  /// `measured` comes from the players' properties.
  virtual int ping(const int& measured) { return measured; }
  virtual std::string code_hash() = 0;
  virtual Secret seed() = 0;
  /// That of the commit being decided. A check does not apply to a commit that is older than it, so
  /// that an old log decides the same again.
  virtual int format() const { return format_version; }
};

struct Decision {
  std::vector<Event> events{};
  std::optional<Refusal> refusal{};
  /// The oracle's answers to the questions that were asked.
  RecordedFacts facts{};
  /// There is nothing to record.
  bool is_retry = false;
};

/// Puts a request into the canonical form in which it is decided and stored, but for `key_hashes`.
void normalise(Request& request);

std::vector<EntryId> entries_in(const std::vector<std::vector<EntryId>>& teams);

std::optional<Refusal> refusal_if_suspended(const State& state, const PlayerId& player, Time now);

/// Decides a valid `request` at time `now`. The result depends only on the arguments. `spare` is
/// passed only so that its memory can be reused.
Decision decide(const State& state, const Rules& rules, const Request& request, Time now,
                Oracle& oracle, std::vector<Event> spare = {});

}  // namespace partylog
