#pragma once

#include <map>
#include <string>

#include "projections/snapshot/records.hpp"

namespace partylog {

/// Replaces what must not be in a case. Equal texts get equal aliases, so the decisions stay the
/// same. The hashes of codes and sources are always replaced.
class Aliases {
 public:
  /// Unless `keeps_names`, it also replaces ids, names, sessions, origins, notes, settings, matches
  /// and data, and drops properties.
  explicit Aliases(bool keeps_names) : keeps_names_(keeps_names) {}

  /// Their names are the host's, and stay as they are.
  void keep_queues_of(const Rules& rules);

  PlayerId of(const PlayerId& player);
  /// A live code must come before the commits that use it.
  Record of(Record record);
  Commit of(Commit commit);

 private:
  template <class T>
  void replace(T& value);
  template <TextErasure How, class Field>
  void replace_text(std::string_view name, Field& field);
  std::string alias(std::string_view kind, const std::string& text);
  void replace_code(std::string& hash, CodeId id);

  bool keeps_names_;
  /// By kind, and then by text.
  std::map<std::string, std::map<std::string, std::string>, std::less<>> aliases_;
  std::map<std::string, CodeId> codes_;
};

}  // namespace partylog
