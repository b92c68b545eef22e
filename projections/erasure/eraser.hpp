#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include <boost/unordered/unordered_flat_set.hpp>

#include "projections/erasure/player_set.hpp"
#include "projections/snapshot/records.hpp"

namespace partylog {

/// Takes some players' identities out of commits and records. Equal texts get equal disguises, so
/// the result still leads to the same decisions. docs/retention.md lists all that changes.
class Eraser {
 public:
  /// `plan` must outlive it.
  explicit Eraser(const Forget& plan);

  PlayerId pseudonym_of(const PlayerId& player) const;
  /// Whether a key or a value of data names one of the players, or was written by nobody else.
  bool is_personal(std::string_view text) const;

  /// Returns whether it has changed anything.
  bool edit(Commit& commit);
  /// A receipt loses its fingerprint, which would confirm a guess at whom its request named.
  void edit(Record& record);

 private:
  using Texts = boost::unordered_flat_set<std::string_view, std::hash<std::string_view>>;

  std::string disguised(std::string_view text) const;
  /// The length of the id or name that stands at `start` as a whole word; 0 if none does.
  std::size_t word_at(std::string_view text, std::size_t start) const;
  bool has_word(std::string_view text) const;
  void redact(std::string& text);
  void disguise(std::string& text);
  void rename(auto& value);
  template <class T>
  void scrub(T& value, bool is_theirs);
  template <TextErasure How, class Field>
  void scrub_text(Field& field, bool is_theirs);
  void scrub_map(TextMap& map, bool is_all_personal);
  void scrub_map(std::shared_ptr<const TextMap>& map, bool is_all_personal);

  std::string_view key_;
  PlayerSet players_;
  Texts words_;
  std::set<std::size_t, std::greater<>> word_sizes_;
  Texts texts_;
  bool has_changed_ = false;
};

}  // namespace partylog
