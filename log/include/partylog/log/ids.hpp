#pragma once

#include <array>
#include <atomic>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

namespace partylog {

// Each of these counts up from 1 within one log and is never reused.
enum class PartyId : std::int64_t {};
enum class InviteId : std::int64_t {};
enum class CodeId : std::int64_t {};
enum class EntryId : std::int64_t {};
enum class TicketId : std::int64_t {};
/// A commit's place in the log. There are no gaps.
enum class Position : std::int64_t {};
/// Tells the writers of a log apart: each takes a higher one than all before it.
enum class Generation : std::int64_t {};
/// A party's. It starts at 1, and docs/rules.md says which commits raise it.
enum class Version : std::int64_t {};

/// Any of the above: `number` gives its value, and a count can be added to it.
template <class T>
concept Counter =
    std::same_as<T, PartyId> || std::same_as<T, InviteId> || std::same_as<T, CodeId> ||
    std::same_as<T, EntryId> || std::same_as<T, TicketId> || std::same_as<T, Position> ||
    std::same_as<T, Generation> || std::same_as<T, Version>;

constexpr std::int64_t number(Counter auto counter) { return static_cast<std::int64_t>(counter); }

template <Counter T>
constexpr T operator+(T counter, std::int64_t steps) {
  return static_cast<T>(static_cast<std::uint64_t>(counter) + static_cast<std::uint64_t>(steps));
}

template <Counter T>
constexpr T operator-(T counter, std::int64_t steps) {
  return counter + -steps;
}

/// Not part of the API.
namespace detail {

inline const std::string no_text;  // NOLINT(cert-err58-cpp): it cannot throw.

inline std::uint32_t hash_of(std::string_view text) {
  return text.empty() ? 0 : static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
}

/// An immutable string with its hash, shared between copies. It is null while it is empty.
class SharedString {
 public:
  SharedString() = default;
  explicit SharedString(std::string_view text) : node_(text.empty() ? nullptr : make(text)) {}
  SharedString(const SharedString& other) noexcept : node_(other.node_) {
    if (node_ != nullptr) node_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  SharedString(SharedString&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  SharedString& operator=(const SharedString& other) noexcept {
    if (node_ != other.node_) *this = SharedString{other};
    return *this;
  }
  SharedString& operator=(SharedString&& other) noexcept {
    SharedString taken{std::move(other)};
    std::swap(node_, taken.node_);
    return *this;
  }
  ~SharedString() {
    if (node_ != nullptr && node_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1)
      release(node_);
  }

  bool empty() const { return node_ == nullptr; }
  const std::string& str() const { return empty() ? no_text : node_->text; }
  std::uint32_t hash() const { return empty() ? 0 : node_->hash; }

  friend bool operator==(const SharedString& one, const SharedString& other) {
    return one.node_ == other.node_ || (one.hash() == other.hash() && one.has_text_of(other));
  }
  friend std::strong_ordering operator<=>(const SharedString& one, const SharedString& other) {
    return one.node_ == other.node_ ? std::strong_ordering::equal : one.str() <=> other.str();
  }

 private:
  struct Node {
    std::atomic<std::uint32_t> owners;
    std::uint32_t hash;
    std::string text;
  };
  class Pool;

  bool has_text_of(const SharedString& other) const noexcept;
  static Node* make(std::string_view text);
  static void release(Node* node) noexcept;

  Node* node_ = nullptr;
};

}  // namespace detail

/// A string that cannot be mixed up with strings of another `Kind`. Copies share their text, so
/// copying allocates nothing, and each copy can go to another thread.
template <class Kind>
class Text {
 public:
  Text() = default;
  Text(const char* text) : text_(text) {}
  Text(const std::string& text) : text_(text) {}
  explicit Text(std::string_view text) : text_(text) {}
  /// Or else a literal `0` would be taken for a null pointer.
  Text(std::nullptr_t) = delete;
  template <class Value>
    requires requires(Value value) { Kind::text_of(value); }
  Text(const Value& value) : text_(Kind::text_of(value)) {}

  Text& operator=(std::same_as<std::string_view> auto text) {
    *this = Text{text};
    return *this;
  }

  /// Valid until this is assigned to or destroyed.
  const std::string& str() const { return text_.str(); }
  operator std::string_view() const { return str(); }
  bool empty() const { return text_.empty(); }

  friend bool operator==(const Text&, const Text&) = default;
  friend std::strong_ordering operator<=>(const Text&, const Text&) = default;

  /// Not part of the API.
  friend std::uint32_t cached_hash(const Text& text) { return text.text_.hash(); }

 private:
  detail::SharedString text_;
};

struct PlayerIdKind {};
struct SecretKind {};

/// Opaque, case-sensitive UTF-8 of 1 to 128 bytes, without control characters.
using PlayerId = Text<PlayerIdKind>;

/// Proves a right to something, so it is left out wherever commits are shown.
using Secret = Text<SecretKind>;

/// Random, chosen when a log is started.
using LogId = std::array<std::uint8_t, 16>;

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             Counter auto id) {
  return out << number(id);
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const std::same_as<PlayerId> auto& id) {
  return out << id.str();
}

}  // namespace partylog

/// @cond
template <class Kind>
// NOLINTNEXTLINE(bugprone-std-namespace-modification,cert-dcl58-cpp): allowed for our own type.
struct std::hash<partylog::Text<Kind>> {
  std::size_t operator()(const partylog::Text<Kind>& text) const noexcept {
    return std::hash<std::string>{}(text.str());
  }
};
/// @endcond
