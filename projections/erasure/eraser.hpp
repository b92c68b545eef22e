#pragma once

#include <string>

#include "projections/erasure/personal_text.hpp"

namespace partylog {

/// Takes some players' identities out of commits and records. Equal texts get equal disguises, so
/// the result still leads to the same decisions. docs/retention.md lists all that changes.
class Eraser {
 public:
  /// `personal` must outlive it.
  explicit Eraser(const PersonalText& personal) : personal_(personal) {}

  void edit(Commit& commit);
  /// A receipt loses its fingerprint, which would confirm a guess at whom its request named.
  void edit(Record& record);

 private:
  struct Context {
    const Concern* concern;
    /// The value is an erased player's own.
    bool is_theirs;
  };

  void disguise(std::string& text);
  void disguise(JsonText& text);
  static void disguise(double& number);
  void redact(std::string& text, const Concern& concern);
  void rename(auto& value);
  /// It keeps what decisions compare: the keys, and a value that a remaining player has too.
  void disguise_attributes(std::span<Profile> party);
  /// All but its attributes. It keeps that there was a rating, since decisions read that.
  void edit(Profile& profile);
  template <class Field>
  void disguise_where(Field& field, const auto& holds);
  template <TextErasure How, class Field>
  void scrub_text(Field& field, Context context);
  template <class T>
  void scrub(T& value, Context context);

  const PersonalText& personal_;
  /// Of the commit or record being edited.
  bool is_refused_ = false;
};

}  // namespace partylog
