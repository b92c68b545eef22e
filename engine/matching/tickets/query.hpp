#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <partylog/log/settings.hpp>

namespace partylog {

/// What a query sees of one player.
struct Queried {
  const Settings& settings;
  /// Null if they gave none.
  const Properties* properties = nullptr;

  /// Null if there is none. `region` and `game_mode` are the settings, where those are given.
  const std::string* text(const std::string& key) const;
};

/// A condition on the other players of a match, in the grammar of docs/server.md.
class MatchQuery {
 public:
  /// Throws an `InputError` that says where the text goes wrong.
  explicit MatchQuery(std::string_view text);

  bool accepts_all() const { return nodes_.empty(); }
  bool accepts(const Queried& player) const {
    return accepts_all() || holds(nodes_.back(), player);
  }
  /// Keys with the text that every accepted player has for them. There may be more than these.
  std::vector<std::pair<std::string, std::string>> required_texts() const;

  /// Both ends are included.
  struct Range {
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
  };
  /// Likewise, by key, a range in which the number of every accepted player lies.
  std::map<std::string, Range> required_ranges() const;

 private:
  class Parser;

  enum class Kind : std::uint8_t {
    anyone,
    both,
    either,
    negation,
    equal,
    unequal,
    less,
    at_most,
    greater,
    at_least
  };

  struct Node {
    Kind kind{};
    // The operands of `both`, `either` and `negation`, as places in `nodes_`.
    std::size_t left = 0;
    std::size_t right = 0;
    // Those of a comparison.
    std::string key{};
    std::variant<double, std::string> value{};
  };

  /// The comparisons that all have to hold.
  std::vector<const Node*> required() const;
  bool holds(const Node& node, const Queried& player) const;

  /// Each comes after its operands.
  std::vector<Node> nodes_;
};

}  // namespace partylog
