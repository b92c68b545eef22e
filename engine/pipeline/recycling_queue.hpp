#pragma once

#include <cstddef>
#include <list>

#include "projections/state/prefetch.hpp"

namespace partylog {

/// A queue whose elements have stable addresses. Popped elements are reused, along with the memory
/// that they own.
template <class Element>
class RecyclingQueue {
 public:
  /// The element that `push` will add. A reused one still has the contents that it was popped with.
  Element& next() { return spare_.empty() ? spare_.emplace_front() : spare_.front(); }
  /// `next` must have been called since the last `push` or `pop`.
  void push() {
    queued_.splice(queued_.end(), spare_, spare_.begin());
    if (spare_.size() > 1) prefetch_memory(&*std::next(spare_.begin()));
  }

  Element& front() { return queued_.front(); }
  void pop() {
    spare_.splice(spare_.begin(), queued_, queued_.begin());
    if (spare_.size() > most_spare) spare_.pop_front();
  }

  std::size_t size() const { return queued_.size(); }
  bool empty() const { return queued_.empty(); }

 private:
  /// Limits the spare elements, so that one burst does not hold on to its memory forever.
  static constexpr std::size_t most_spare = 4096;

  std::list<Element> queued_;
  std::list<Element> spare_;
};

}  // namespace partylog
