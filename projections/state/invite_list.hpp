#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include <boost/container/small_vector.hpp>

#include <partylog/projections/party.hpp>

#include "log/platform/cache_hints.hpp"

namespace partylog {

/// Oldest first.
using Invites = std::span<const PendingInvite* const>;

/// A list in one word, which holds zero or one invite without allocating. Every player has two
/// lists, and most are that short.
class InviteList {
 public:
  InviteList() = default;
  InviteList(InviteList&& other) noexcept : word_(std::exchange(other.word_, nullptr)) {}
  InviteList& operator=(InviteList other) noexcept {
    std::swap(word_, other.word_);
    return *this;
  }
  ~InviteList() { delete several(); }

  const PendingInvite* const* begin() const { return is_long() ? several()->data() : &word_; }
  const PendingInvite* const* end() const { return begin() + size(); }
  std::size_t size() const {
    return is_long() ? several()->size() : static_cast<std::size_t>(!empty());
  }
  bool empty() const { return word_ == nullptr; }
  const PendingInvite* front() const { return *begin(); }

  void prefetch() const {
    if (is_long()) prefetch_memory(several());
  }

  void add(const PendingInvite* invite) {
    if (empty()) {
      word_ = invite;
    } else if (is_long()) {
      several()->push_back(invite);
    } else {
      word_ = std::bit_cast<const PendingInvite*>(
          std::bit_cast<std::uintptr_t>(new Several{word_, invite}) + 1);
    }
  }

  /// `invite` must be in the list.
  void remove(const PendingInvite* invite) {
    if (!is_long()) {
      word_ = nullptr;
      return;
    }
    several()->erase(std::ranges::find(*several(), invite));
    if (size() == 1) word_ = std::unique_ptr<Several>{several()}->front();
  }

 private:
  using Several = boost::container::small_vector<const PendingInvite*, 4>;

  bool is_long() const { return std::bit_cast<std::uintptr_t>(word_) % 2 == 1; }
  Several* several() const {
    return is_long() ? std::bit_cast<Several*>(std::bit_cast<std::uintptr_t>(word_) - 1) : nullptr;
  }

  /// The only invite, or else one more than the address of `Several`.
  const PendingInvite* word_ = nullptr;
};

}  // namespace partylog
