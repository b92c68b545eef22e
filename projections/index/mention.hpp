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

/// What commits can be looked up by.
using Mention = std::variant<PlayerId, PartyId, NameOf, CodeHash, HostChange>;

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

}  // namespace partylog
