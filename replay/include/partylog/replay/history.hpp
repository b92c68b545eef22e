#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <partylog/log/commit.hpp>
#include <partylog/log/errors.hpp>
#include <partylog/log/log.hpp>
#include <partylog/projections/party.hpp>

namespace partylog {

class Search;

/// Who will read an answer. A player is told no origin and no note, and of others only what the
/// game showed.
enum class Recipient : std::uint8_t { staff, player };

/// Keeps the commits that meet every condition given.
struct Filter {
  /// They name the player, or changed the player's party while they were in it. So are restarts and
  /// changes of rules while the player was online, in their grace, in a party or in the queue.
  std::optional<PlayerId> player{};
  /// They name the party, or are refusals that concerned it.
  std::optional<PartyId> party{};
  /// Both ends are included.
  std::optional<Time> since{};
  std::optional<Time> until{};
  bool refused = false;
  /// Only commits past this one. With the last position that a reader saw, it resumes exactly.
  std::optional<Position> after{};
  /// Only commits up to and including this one.
  std::optional<Position> through{};
  /// They have an event of this type, with this cause, as JSON spells them. Empty means any.
  std::string event{};
  std::string cause{};
  /// They are refusals for this reason, or count some.
  std::optional<Reason> reason{};
  /// Empty means any.
  std::string origin{};
  /// If set, a commit that counts refusals passes `refused`. It also passes `since` and `until` if
  /// its refusals do, though it may be stamped up to a minute from them.
  bool counted = false;
  /// For a feed: a commit is held back until no crash or failover can lose it.
  bool durable = false;
  /// They are about the match with this id, or queued one of its entries. Empty means any.
  std::string match{};
};

/// Reads a log's commits in order, passing over what its index rules out.
class History {
 public:
  /// `log` must outlive the history. Throws `DamageError`, and `InputError` if `after` is past the
  /// log's end or pruning has passed it, or if there is no such `event` or `cause`.
  History(Log& log, const Filter& filter);
  History(History&& other) noexcept;
  History& operator=(History&& other) noexcept;
  ~History();

  /// Good until the next call. Null at the end; a later call yields what has been written since,
  /// without gap or repeat. Throws `DamageError` where the log stops being sound. After any other
  /// `StoreError`, such as an outage of the database, it can be called again.
  const Commit* next();

  /// Whether the log has passed `until`, so that nothing more can come.
  bool is_over() const;

 private:
  std::unique_ptr<Search> search_;
};

struct HistoryQuestion {
  Filter filter{};
  /// `Recipient::player` needs the filter's `player`.
  Recipient recipient = Recipient::staff;
  /// Whether each line has its `text` and `highlight`.
  bool sentences = false;
  /// Whether each line has `before` and `after`. It needs the filter's `party`, and is for staff.
  bool states = false;
};

/// What makes a commit stand out in a history.
enum class Highlight : std::uint8_t {
  /// A restart, or a change of rules.
  host,
  /// A player lost their seat other than by leaving or moving.
  removal,
  /// Counted refusals too.
  refusal,
};

/// An event as the game showed it to one player.
struct ShownEvent {
  Event event;
  /// It is about another member, and only its type, its player and its party may be told.
  bool is_only_who = false;
};

/// As much of a commit as the game showed one player.
struct ShownCommit {
  Time at{};
  /// Only if it is their own. It has no origin.
  std::optional<Request> request{};
  std::optional<Refusal> refusal{};
  std::vector<ShownEvent> events{};
};

struct PartyAndInvites {
  /// Empty while it is not open.
  std::optional<Party> party{};
  /// Those that lead into it, by id.
  std::vector<PendingInvite> invites{};
};

struct HistoryLine {
  Position position{};
  Time at{};
  /// The second for `Recipient::player`.
  std::variant<Commit, ShownCommit> commit{};
  /// As `to_sentence`, with the names that the players had then.
  std::string text{};
  std::optional<Highlight> highlight{};
  std::optional<PartyAndInvites> before{};
  std::optional<PartyAndInvites> after{};
};

/// It has no handoff token, though a `Commit` may.
std::string to_json(const HistoryLine& line);

/// What happened, in English that is safe on a terminal. The wording may change between releases.
std::string to_sentence(const Commit& commit, const TimeZone& zone);

}  // namespace partylog
