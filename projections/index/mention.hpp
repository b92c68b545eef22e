#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "log/describe/describe.hpp"

namespace partylog {

/// What the index knows a mention by. Two mentions seldom share a term, but they may.
struct Term {
  static constexpr std::uint32_t hashed_buckets = 256;

  /// The terms of a bucket share their rows.
  std::uint32_t bucket;
  /// It has 25 bits.
  std::uint32_t tag;
};

/// A name, as one player has connected with it.
struct NameOf {
  PlayerId player;
  std::string name;

  friend auto operator<=>(const NameOf&, const NameOf&) = default;
};
/// The creation of a join code, or a refused attempt to use it. An empty hash finds the codes that
/// an import has ended, whose hashes say nothing.
struct CodeHash {
  std::string hash;

  friend auto operator<=>(const CodeHash&, const CodeHash&) = default;
};
/// A restart, a new writer in a cluster, or a change of rules.
struct HostChange {
  friend auto operator<=>(const HostChange&, const HostChange&) = default;
};

/// An attempt from this source to use a join code.
struct CodeSource {
  std::string source;

  friend auto operator<=>(const CodeSource&, const CodeSource&) = default;
};
/// The request for an erasure, or the commit in which the state forgets its players.
struct ErasureStep {
  friend auto operator<=>(const ErasureStep&, const ErasureStep&) = default;
};

/// An event of the match with this id, or a refusal that names it.
struct MatchName {
  std::string id;

  friend auto operator<=>(const MatchName&, const MatchName&) = default;
};

/// A `quick_join`, which may lead its player to any open party.
struct OpenSearch {
  friend auto operator<=>(const OpenSearch&, const OpenSearch&) = default;
};

/// What commits and a snapshot's records can be looked up by. The id of an invite, a code or an
/// entry finds the commit that made it, and that of an entry also the refusals that name it.
using Mention = std::variant<PlayerId, PartyId, NameOf, CodeHash, HostChange, CodeSource,
                             ErasureStep, InviteId, CodeId, EntryId, MatchName, OpenSearch>;

/// A popular party is in many refusals, which the fold of its state need not read.
enum class Commits : std::uint8_t { all, with_events };

bool has_mention(const Commit& commit, const Mention& mention);
Term term_of(const Mention& mention);

/// A hash of a player's id that is the same in every build.
class PlayerHash {
 public:
  PlayerHash() = default;
  explicit PlayerHash(std::string_view player);

  Term term() const;
  /// Independent of `term`.
  std::uint32_t bits() const;

 private:
  std::uint64_t hash_ = 0;
};

bool is_host_change(const Commit& commit);

/// The match that it is about; empty if there is none. No commit is about two.
std::string_view match_in(const Commit& commit);

/// The name with which its actor has connected; null if none. Nobody was shown a refused one.
inline const std::string* name_taken_in(const Commit& commit) {
  const auto* connect = std::get_if<Connect>(&commit.request.command);
  return connect != nullptr && !connect->name.empty() && !commit.refusal ? &connect->name : nullptr;
}

/// Calls `take` with each mention of `commit` that is neither a player nor a party.
void for_each_other_mention(const Commit& commit, const auto& take) {
  if (const std::string* name = name_taken_in(commit)) take(NameOf{commit.request.actor, *name});
  if (!commit.facts.code_hash.empty()) take(CodeHash{commit.facts.code_hash});
  if (const auto* join = std::get_if<Join>(&commit.request.command)) {
    if (!join->source.empty()) take(CodeSource{join->source});
    if (commit.refusal) take(CodeHash{join->code});
  }
  if (is_command<DropCode>(commit.request.command)) take(CodeHash{});
  if (commit.refusal) for_each_of<EntryId>(commit.request.command, take);
  if (const std::string_view match = match_in(commit); !match.empty())
    take(MatchName{std::string{match}});
  if (is_host_change(commit)) take(HostChange{});
  if (is_command<QuickJoin>(commit.request.command)) take(OpenSearch{});
  for (const Event& event : commit.events) {
    if (event.as<ErasureRequested>() != nullptr || event.as<Forgotten>() != nullptr)
      take(ErasureStep{});
    if (const auto* invited = event.as<Invited>(); invited != nullptr && !invited->repeat)
      take(invited->invite);
    if (const auto* created = event.as<CodeCreated>()) take(created->code_id);
    if (const auto* queued = event.as<Queued>()) take(queued->entry);
  }
}

}  // namespace partylog
