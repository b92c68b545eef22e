#pragma once

#include <cstdint>
#include <string>

#include "server/console/query.hpp"

namespace partylog::server::console {

/// One page of a subcommand's lines.
class Page {
 public:
  /// Stops the subcommand. It is no `std::exception`, so that nothing handles it on the way.
  struct Full {};

  /// Takes `limit` and `offset` out of `query`, if its answer is a list. Throws `InputError`.
  explicit Page(Query& query);

  /// Throws `Full` at the first line that is past the page.
  void add(std::string_view line);

  std::string take_body() { return std::move(body_); }
  /// The query string of the page that follows a full one.
  std::string next() const;

 private:
  Query asked_;
  std::int64_t offset_ = 0;
  std::int64_t limit_ = INT64_MAX;
  std::int64_t seen_ = 0;
  std::string body_;
  std::string last_line_;
};

}  // namespace partylog::server::console
