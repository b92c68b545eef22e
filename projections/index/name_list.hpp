#pragma once

// The `search_form` of every name in the directory, packed so that a search can read through a
// million of them. It says of no form whose it is: the directory does. A form may be listed more
// than once. Its calls throw as `SortedStore` does.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "log/store/derived_data.hpp"

namespace partylog {

/// Collects names for the list.
class NewNames {
 public:
  /// `salt` is the index's, and must outlive it.
  explicit NewNames(std::string_view salt) : salt_(salt) {}

  void add(std::string_view name);
  /// The rows with which `segment` adds them.
  std::vector<KeyValue> rows(std::int64_t segment) &&;
  /// Makes them the whole list, and leaves no trace of others.
  void replace_list(SortedStore& store) &&;

 private:
  std::string_view salt_;
  std::map<std::uint8_t, std::string> by_bucket_;
};

namespace name_list {

/// Where in a name a part is looked for. For the `start`, a search reads only one bucket.
enum class Where : std::uint8_t { start, anywhere };
using Visitor = std::function<void(std::string_view form)>;

/// Visits the forms that have `part`, which must not be empty.
void search(SortedStore& store, std::string_view salt, std::string_view part, Where where,
            const Visitor& visit);

/// They point into `row`.
std::vector<std::string_view> forms_in(const KeyValue& row);

/// Merges the rows of the bucket whose turn it is at `segment`, which drops their repeats. So the
/// list grows with the names, and not with the log.
void merge_bucket(SortedStore& store, std::int64_t segment);

}  // namespace name_list
}  // namespace partylog
