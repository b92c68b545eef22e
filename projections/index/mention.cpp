#include "projections/index/mention.hpp"

#include <boost/endian/conversion.hpp>

#include "log/codec/hash.hpp"
#include "log/describe/describe.hpp"

namespace partylog {
namespace {

constexpr std::uint64_t tags = std::uint64_t{1} << 25U;

std::uint64_t short_hash(std::initializer_list<std::string_view> parts) {
  return boost::endian::load_little_u64(sha256(parts).data());
}

Term term_from(std::uint64_t hash) {
  return {static_cast<std::uint32_t>(hash % Term::hashed_buckets),
          static_cast<std::uint32_t>(hash / Term::hashed_buckets % tags)};
}

Term term_for(const PlayerId& player) { return PlayerHash{player}.term(); }
Term term_for(const NameOf& use) {
  return term_from(short_hash({"name:", use.player, "\t", use.name}));
}
Term term_for(const CodeHash& code) { return term_from(short_hash({"code:", code.hash})); }
Term term_for(const CodeSource& from) { return term_from(short_hash({"source:", from.source})); }
Term term_for(const MatchName& match) { return term_from(short_hash({"match:", match.id})); }
Term term_for(HostChange /*change*/) { return {Term::hashed_buckets, 0}; }
Term term_for(ErasureStep /*step*/) { return {Term::hashed_buckets, 1}; }
Term term_for(OpenSearch /*search*/) { return {Term::hashed_buckets, 2}; }

/// Consecutive ids are made close together, so they share a term, and mostly a posting.
Term term_for_made(Counter auto id, std::uint64_t kind) {
  constexpr std::uint64_t shared_by = 16;
  constexpr std::uint64_t kinds = 3;
  return term_from(static_cast<std::uint64_t>(number(id)) / shared_by * kinds + kind);
}
Term term_for(InviteId invite) { return term_for_made(invite, 0); }
Term term_for(CodeId code) { return term_for_made(code, 1); }
Term term_for(EntryId entry) { return term_for_made(entry, 2); }

/// Parties of the same time share a bucket, which has no rows once they have all closed.
Term term_for(PartyId party) {
  constexpr std::uint32_t parties = 1024;
  const auto id = static_cast<std::uint32_t>(number(party));
  return {Term::hashed_buckets + 1 + id / parties, id % parties};
}

bool is_in(const Commit& commit, const PlayerId& player) { return names(commit, player); }
bool is_in(const Commit& commit, PartyId party) { return names(commit, party); }

template <class Other>
bool is_in(const Commit& commit, const Other& wanted) {
  bool is_there = false;
  for_each_other_mention(commit, [&]<class Kind>(const Kind& mention) {
    if constexpr (std::is_same_v<Kind, Other>) is_there = is_there || mention == wanted;
  });
  return is_there;
}

}  // namespace

bool has_mention(const Commit& commit, const Mention& mention) {
  return std::visit([&](const auto& held) { return is_in(commit, held); }, mention);
}

Term term_of(const Mention& mention) {
  return std::visit([](const auto& held) { return term_for(held); }, mention);
}

PlayerHash::PlayerHash(std::string_view player) : hash_(short_hash({"player:", player})) {}

Term PlayerHash::term() const { return term_from(hash_); }

std::uint32_t PlayerHash::bits() const { return static_cast<std::uint32_t>(hash_ >> 34U); }

std::string_view match_in(const Commit& commit) {
  if (commit.refusal) return match_in(commit.request.command);
  for (const Event& event : commit.events) {
    if (is_of_match(event) || is_any<Matched>(event)) return match_in(event.change);
  }
  return {};
}

bool is_host_change(const Commit& commit) {
  const Command& command = commit.request.command;
  return is_command<Resume, TakeOver, SetRules>(command);
}

}  // namespace partylog
