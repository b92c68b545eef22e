#include "engine/push/party_copier.hpp"

#include <mutex>
#include <vector>

#include "projections/state/cache_hints.hpp"

namespace partylog {

class PartyCopier::Pool {
 public:
  Pool() { spare_.reserve(most_spare); }

  std::unique_ptr<Party> take() {
    const std::scoped_lock lock{mutex_};
    if (spare_.empty()) return std::make_unique<Party>();
    std::unique_ptr<Party> party = std::move(spare_.back());
    spare_.pop_back();
    if (spare_.size() > 1) {
      prefetch_memory(spare_.back()->members.data(), spare_.back()->members.capacity());
      prefetch_memory(spare_[spare_.size() - 2].get());
    }
    return party;
  }

  void put(std::unique_ptr<Party> party) {
    // Let go of the ids now, while the processor's cache is likely to hold them.
    party->leader = {};
    party->members.clear();
    const std::scoped_lock lock{mutex_};
    if (spare_.size() < most_spare) spare_.push_back(std::move(party));
  }

 private:
  static constexpr std::size_t most_spare = 2048;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Party>> spare_;
};

PartyCopier::PartyCopier() : pool_(std::make_shared<Pool>()) {}

std::shared_ptr<const Party> PartyCopier::copy(const Party& party) {
  std::unique_ptr<Party> copy = pool_->take();
  *copy = party;
  return {copy.release(),
          [pool = pool_](Party* dropped) { pool->put(std::unique_ptr<Party>{dropped}); }};
}

}  // namespace partylog
