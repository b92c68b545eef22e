#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include <partylog/log/commit.hpp>

namespace partylog {

/// What the index knows a mention by. Two mentions seldom share a term, but they may.
struct Term {
  static constexpr std::uint32_t hashed_buckets = 256;

  /// The terms of a bucket share their rows.
  std::uint32_t bucket;
  /// It has 26 bits.
  std::uint32_t tag;
};

/// A name, as one player has connected with it.
struct NameOf {
  PlayerId player;
  std::string name;

  friend auto operator<=>(const NameOf&, const NameOf&) = default;
};
/// The creation of a join code.
struct CodeHash {
  std::string hash;

  friend auto operator<=>(const CodeHash&, const CodeHash&) = default;
};
/// A restart, a new writer in a cluster, or a change of rules.
struct HostChange {
  friend auto operator<=>(const HostChange&, const HostChange&) = default;
};

/// A wrong join code that was counted against this source.
struct CodeSource {
  std::string source;

  friend auto operator<=>(const CodeSource&, const CodeSource&) = default;
};
/// The request for an erasure, or the commit in which the state forgets its players.
struct ErasureStep {
  friend auto operator<=>(const ErasureStep&, const ErasureStep&) = default;
};

/// What commits can be looked up by.
using Mention =
    std::variant<PlayerId, PartyId, NameOf, CodeHash, HostChange, CodeSource, ErasureStep>;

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

/// Calls `take` with each mention of `commit` that is neither a player nor a party.
void for_each_rare_mention(const Commit& commit, const auto& take) {
  if (const auto* connect = std::get_if<Connect>(&commit.request.command);
      connect != nullptr && !connect->name.empty())
    take(NameOf{commit.request.actor, connect->name});
  if (!commit.facts.code_hash.empty()) take(CodeHash{commit.facts.code_hash});
  if (is_host_change(commit)) take(HostChange{});
  for (const Event& event : commit.events) {
    if (const auto* missed = event.as<CodeMissed>(); missed != nullptr && missed->by_source)
      take(CodeSource{missed->source});
    if (event.as<ErasureRequested>() != nullptr || event.as<Forgotten>() != nullptr)
      take(ErasureStep{});
  }
}

}  // namespace partylog
