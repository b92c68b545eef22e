#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <partylog/projections/party.hpp>

namespace partylog {

/// Oldest first.
using Invites = std::span<const PendingInvite* const>;

/// A list that holds zero or one invite without allocating. Every player has two lists, and most
/// are that short.
class InviteList {
 public:
  const PendingInvite* const* begin() const { return several_ ? several_->data() : &only_; }
  const PendingInvite* const* end() const { return begin() + size(); }
  std::size_t size() const {
    return several_ ? several_->size() : static_cast<std::size_t>(only_ != nullptr);
  }
  bool empty() const { return only_ == nullptr && !several_; }
  const PendingInvite* front() const { return *begin(); }

  void add(const PendingInvite* invite) {
    if (empty()) {
      only_ = invite;
    } else if (several_) {
      several_->push_back(invite);
    } else {
      several_ = std::make_unique<Several>(Several{std::exchange(only_, nullptr), invite});
    }
  }

  /// `invite` must be in the list.
  void remove(const PendingInvite* invite) {
    only_ = nullptr;
    if (!several_) return;
    several_->erase(std::ranges::find(*several_, invite));
    if (several_->size() == 1) only_ = std::exchange(several_, nullptr)->front();
  }

 private:
  using Several = std::vector<const PendingInvite*>;

  const PendingInvite* only_ = nullptr;
  std::unique_ptr<Several> several_;
};

}  // namespace partylog
