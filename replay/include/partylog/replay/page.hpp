#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <partylog/log/ids.hpp>

namespace partylog {

namespace detail {
struct PageCursorKind {};
}  // namespace detail

/// A place in the answer to one question. It can be stored, and given to another `Reader`. While
/// the log grows or is pruned, the next page still goes on where the last one ended.
using PageCursor = Text<detail::PageCursorKind>;

/// Which part of a list to give. The default is all of it.
struct Paging {
  /// At least 1.
  std::size_t limit = SIZE_MAX;
  /// The `next` of the page before.
  PageCursor cursor{};
};

/// The part of a list that a `Paging` asks for.
template <class Item>
struct Page {
  std::vector<Item> items{};
  /// Empty if this is the last page.
  std::optional<PageCursor> next{};
  /// English that is safe on a terminal: why there are no items, or that the log was pruned within
  /// the window. In every answer, the notes are for whoever asked and never for a player.
  std::vector<std::string> notes{};

  auto begin() const { return items.begin(); }
  auto end() const { return items.end(); }
};

}  // namespace partylog
