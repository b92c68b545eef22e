#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <boost/container/flat_set.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <partylog/log/commit.hpp>
#include <partylog/log/log.hpp>

#include "projections/erasure/words.hpp"
#include "projections/index/mention.hpp"
#include "projections/job.hpp"
#include "projections/snapshot/records.hpp"
#include "projections/state/player_set.hpp"

namespace partylog {

/// Whether it stands for a player whom an erasure has taken out.
bool is_pseudonym(const PlayerId& player);

/// A record of the state that can hold text about a player: a party, a solo entry, a ticket
/// with its player's profile, or a match.
using Holder = std::variant<PartyId, EntryId, TicketId, MatchName>;

/// The records that an erasure has yet to look at, so that it need not look at all.
class Holders {
 public:
  /// Drops the records that `commit` ends. If it `is_suspect`, adds those that it writes to.
  void observe(const Commit& commit, bool is_suspect) {
    for (const Event& event : commit.events) {
      if (is_suspect) add_written_by(event);
      if (event.as<Disbanded>() != nullptr) held_.erase(event.party.value_or(PartyId{}));
      if (const auto* ended = event.as<QueueEnded>()) held_.erase(ended->entry);
      if (const auto* matched = event.as<Matched>()) held_.erase(matched->entry);
      if (const auto* ended = event.as<MatchEnded>()) held_.erase(MatchName{ended->match});
      if (const auto* ended = event.as<HandoffEnded>()) held_.erase(ended->ticket);
    }
  }

  void add(Holder holder) { held_.insert(std::move(holder)); }
  void add(Holders&& more) { held_.merge(std::move(more).held_); }

  bool empty() const { return held_.empty(); }
  std::optional<Holder> take() {
    if (held_.empty()) return std::nullopt;
    return held_.extract(held_.begin()).value();
  }

 private:
  void add_written_by(const Event& event) {
    if (event.party) add(*event.party);
    if (is_of_match(event)) add(MatchName{std::string{match_in(event.change)}});
    if (const auto* queued = event.as<Queued>()) {
      if (!event.party) add(queued->entry);
      if (queued->settings && !queued->settings->queue.empty())
        for (const TicketHolder& holder : queued->tickets) add(holder.ticket);
    }
    if (const auto* redacted = event.as<HandoffRedacted>()) add(redacted->ticket);
    if (const auto* matched = event.as<Matched>()) {
      for (const Handoff& handoff : matched->handoffs) add(handoff.ticket);
    }
  }

  std::set<Holder> held_;
};

/// Which of the erased players a party, an entry, a match or a note has to do with.
struct Concern {
  boost::container::small_flat_set<Words::Owner, 2> players{};
  /// They wrote more texts here than were remembered. So a text counts as theirs unless it is known
  /// that somebody else wrote it too.
  bool presumes_theirs = false;

  void add(const Concern& more) { players.insert(more.players.begin(), more.players.end()); }
};

/// Knows which text in a log gives some players away. Within one party, entry or match, equal texts
/// get equal answers. So the live state and the rewritten log lose the same, and each old command
/// is still decided as it was.
class PersonalText {
 public:
  /// How many different texts of the players it remembers, as a hash each.
  static constexpr std::size_t usual_capacity = std::size_t{1} << 21U;

  /// Reads the log up to `last`, and adds to any `holders` the records that may then hold something
  /// of the players. Throws `DamageError` and `Interrupted`.
  PersonalText(const std::vector<PlayerId>& players, Log& log, Position last, const Job& job = {},
               Holders* holders = nullptr, std::size_t capacity = usual_capacity);

  const PlayerSet& players() const { return players_; }
  /// Whether the log names `player`, other than in a request to erase them.
  bool is_known(const PlayerId& player) const;

  /// Random, and no longer stored once the erasure is finished.
  const Secret& key() const { return key_; }
  /// Text that means nothing, and is the same for the same `text`.
  std::string disguised(std::string_view text) const;
  /// It shows whether the log knew them.
  PlayerId pseudonym_of(const PlayerId& player) const;
  static bool stands_for_unknown(const PlayerId& pseudonym);

  const Concern& everyone() const { return everyone_; }
  const Concern& concern_of(PartyId party) const;
  const Concern& concern_of(const Event& event) const;
  const Concern& concern_of(const Record& record) const;
  const Concern& concern_of_match(std::string_view match) const;
  /// For the text of its command.
  Concern concern_of_command(const Commit& commit) const;
  /// For its note, origin and request id: all whom it touches.
  Concern concern_of_notes(const Commit& commit) const;
  /// The players whom `value` names by id.
  Concern named_in(const auto& value) const {
    Concern concern;
    for_each_of<PlayerId>(value, [&](const PlayerId& id) {
      if (const auto owner = players_.number_of(id)) concern.players.insert(*owner);
    });
    return concern;
  }

  /// Whether `text` has the id or a name of a player whom it concerns, or a distinctive id.
  bool names_them(std::string_view text, const Concern& concern) const;
  /// As `names_them`, for a number. Only a distinctive id counts, since a level is no player.
  bool names_them(double number, const Concern& concern) const;
  /// Whether an attribute has a distinctive id.
  bool is_named_in(const Profile& profile) const;
  // Whether it is another's request, and its id names them.
  bool is_named_in_request_id(const Commit& commit) const;
  bool is_named_in_request_id(const Receipt& receipt) const;
  /// Whether it names them, or they wrote it and no other player did.
  bool is_personal(std::string_view text, const Concern& concern) const;
  /// `text` with each word that names them blanked.
  std::string redacted(std::string_view text, const Concern& concern) const;

  /// Whether the records that `commit` writes to may have to be redacted.
  bool is_suspect(const Commit& commit) const;

 private:
  enum class ScopeKind : std::uint8_t { party, entry, match };
  /// With an id, or the hash of one.
  using Scope = std::pair<ScopeKind, std::uint64_t>;

  static Scope scope_of(PartyId party);
  static Scope scope_of(EntryId entry);
  static Scope scope_of(std::string_view match);
  static std::optional<Scope> scope_of(const Event& event);
  static std::optional<Scope> scope_of_command(const Commit& commit);
  const Concern& concern_in(const std::optional<Scope>& scope) const;

  // The first pass finds their names, what concerns them, and what they wrote.
  void learn_from(const State& base);
  void learn_from(const Record& record);
  void learn_from(const Commit& commit);
  void learn_from(const Rules& rules);
  void learn_from(const Profile& profile);
  void learn_of(const Concern& named, const std::optional<Scope>& scope);
  void add_theirs(std::string_view text, const std::optional<Scope>& scope);
  // The second finds what others wrote too, and where their distinctive ids stand.
  void compare_with(const State& base, Holders* holders);
  void compare_with(const Commit& commit);
  void add_others(std::string_view text);
  void look_for_ids(std::string_view text);

  bool has_distinctive_id(const auto& value) const;
  /// Calls `visit(text, is_theirs)` for the data, tags and settings of a party in a base.
  void for_each_written(const PartyRecord& party, int format, const auto& visit) const;

  PlayerSet players_;
  boost::unordered_flat_set<Words::Owner> unknown_;
  Concern everyone_;
  Secret key_;
  Words words_;
  /// The host chose these, though players write them in their settings.
  std::set<std::string, std::less<>> queue_names_;
  boost::unordered_flat_map<Scope, Concern> concerns_;
  /// By the hash of a text that they wrote: whether another player wrote it too.
  boost::unordered_flat_map<std::size_t, bool> is_shared_;
  std::size_t capacity_;
};

}  // namespace partylog
