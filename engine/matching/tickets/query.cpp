#include "engine/matching/tickets/query.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <compare>

#include <fmt/format.h>

#include <partylog/log/limits.hpp>

#include "log/text/text.hpp"

namespace partylog {

const std::string* Queried::text(const std::string& key) const {
  const std::string* setting = key == "region" ? &settings.region : nullptr;
  if (key == "game_mode") setting = &settings.game_mode;
  if (properties == nullptr || (setting != nullptr && !setting->empty())) return setting;
  const auto found = properties->string_properties.find(key);
  return found != properties->string_properties.end() ? &found->second : setting;
}

/// By recursive descent. The limit on a query's length bounds the depth.
class MatchQuery::Parser {
 public:
  Parser(std::string_view text, std::vector<Node>& nodes) : rest_(trimmed(text)), nodes_(nodes) {}

  void parse() {
    if (rest_.empty() || rest_ == "*") return;
    alternatives();
    if (!rest_.empty()) fail("AND, OR or the end");
  }

 private:
  std::size_t alternatives() {
    std::size_t left = conditions();
    while (take_keyword("or")) left = add({Kind::either, left, conditions()});
    return left;
  }

  std::size_t conditions() {
    std::size_t left = condition();
    while (take_keyword("and")) left = add({Kind::both, left, condition()});
    return left;
  }

  std::size_t condition() {
    if (take_keyword("not")) return add({Kind::negation, condition()});
    if (take("*")) return add({Kind::anyone});
    if (!take("(")) return comparison();
    const std::size_t inner = alternatives();
    if (!take(")")) fail("AND, OR or a closing parenthesis");
    return inner;
  }

  std::size_t comparison() {
    // Each comes before those that it begins with.
    constexpr std::array<std::pair<std::string_view, Kind>, 7> operators{{{"==", Kind::equal},
                                                                          {"=", Kind::equal},
                                                                          {"!=", Kind::unequal},
                                                                          {"<=", Kind::at_most},
                                                                          {"<", Kind::less},
                                                                          {">=", Kind::at_least},
                                                                          {">", Kind::greater}}};
    Node node{.kind = Kind::equal, .key = take_word("the name of a property")};
    if (take(":")) {
      node.value =
          rest_.starts_with('"') ? take_quoted() : take_word("a word, or text in double quotes");
      return add(std::move(node));
    }
    const auto* found =
        std::ranges::find_if(operators, [&](const auto& each) { return take(each.first); });
    if (found == operators.end()) fail("a colon or a comparison");
    node.kind = found->second;
    if (rest_.starts_with('"') && (node.kind == Kind::equal || node.kind == Kind::unequal)) {
      node.value = take_quoted();
    } else {
      node.value = take_number();
    }
    return add(std::move(node));
  }

  std::string_view next_word() const {
    const auto* end = std::ranges::find_if_not(rest_, [](unsigned char letter) {
      return (letter < 0x80 && std::isalnum(letter) != 0) || letter == '_' || letter == '.' ||
             letter == '-';
    });
    return {rest_.begin(), end};
  }

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_ = trimmed(rest_.substr(token.size()));
    return true;
  }

  bool take_keyword(std::string_view keyword) {
    return lower_case(next_word()) == keyword && take(next_word());
  }

  std::string take_word(std::string_view expected) {
    std::string word{next_word()};
    if (word.empty()) fail(expected);
    take(word);
    return word;
  }

  std::string take_quoted() {
    const std::size_t end = rest_.find('"', 1);
    if (end == std::string_view::npos) fail("text with a closing quote");
    std::string text{rest_.substr(1, end - 1)};
    take(rest_.substr(0, end + 1));
    return text;
  }

  double take_number() {
    const std::string_view word = next_word();
    const std::optional<double> value = finite_number(word);
    if (!value) fail("a number");
    take(word);
    return *value;
  }

  std::size_t add(Node node) {
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw InputError(fmt::format("invalid match query: expected {} at {}", expected,
                                 rest_.empty() ? "its end" : quoted_input(rest_)));
  }

  std::string_view rest_;
  std::vector<Node>& nodes_;
};

MatchQuery::MatchQuery(std::string_view text) {
  if (text.size() > limits::query_bytes)
    throw InputError(
        fmt::format("invalid match query: it is longer than {} bytes", limits::query_bytes));
  Parser{text, nodes_}.parse();
}

std::vector<const MatchQuery::Node*> MatchQuery::required() const {
  std::vector<const Node*> found;
  std::vector<const Node*> open;
  if (!accepts_all()) open.push_back(&nodes_.back());
  while (!open.empty()) {
    const Node& node = *open.back();
    open.pop_back();
    if (node.kind == Kind::both) open.insert(open.end(), {&nodes_[node.left], &nodes_[node.right]});
    if (!node.key.empty()) found.push_back(&node);
  }
  return found;
}

std::vector<std::pair<std::string, std::string>> MatchQuery::required_texts() const {
  std::vector<std::pair<std::string, std::string>> texts;
  for (const Node* node : required()) {
    if (const auto* text = std::get_if<std::string>(&node->value);
        text != nullptr && node->kind == Kind::equal)
      texts.emplace_back(node->key, *text);
  }
  return texts;
}

std::map<std::string, MatchQuery::Range> MatchQuery::required_ranges() const {
  std::map<std::string, Range> ranges;
  for (const Node* node : required()) {
    const auto* bound = std::get_if<double>(&node->value);
    if (bound == nullptr) continue;
    auto& [least, most] = ranges[node->key];
    if (node->kind == Kind::equal || node->kind == Kind::at_least || node->kind == Kind::greater)
      least = std::max(least, *bound);
    if (node->kind == Kind::equal || node->kind == Kind::at_most || node->kind == Kind::less)
      most = std::min(most, *bound);
  }
  return ranges;
}

bool MatchQuery::holds(const Node& node, const Queried& player) const {
  // Unordered if the player lacks the property, which fails every comparison.
  const auto order = [&]() -> std::partial_ordering {
    if (const auto* wanted = std::get_if<std::string>(&node.value)) {
      const std::string* text = player.text(node.key);
      return text != nullptr ? *text <=> *wanted : std::partial_ordering::unordered;
    }
    if (player.properties == nullptr) return std::partial_ordering::unordered;
    const auto found = player.properties->numeric_properties.find(node.key);
    return found != player.properties->numeric_properties.end()
               ? found->second <=> std::get<double>(node.value)
               : std::partial_ordering::unordered;
  };
  switch (node.kind) {
    case Kind::anyone: return true;
    case Kind::both: return holds(nodes_[node.left], player) && holds(nodes_[node.right], player);
    case Kind::either: return holds(nodes_[node.left], player) || holds(nodes_[node.right], player);
    case Kind::negation: return !holds(nodes_[node.left], player);
    case Kind::equal: return std::is_eq(order());
    case Kind::unequal: return std::is_lt(order()) || std::is_gt(order());
    case Kind::less: return std::is_lt(order());
    case Kind::at_most: return std::is_lteq(order());
    case Kind::greater: return std::is_gt(order());
    case Kind::at_least: return std::is_gteq(order());
  }
  return false;
}

}  // namespace partylog
