#pragma once

#include <memory>

#include <partylog/projections/party.hpp>

namespace partylog {

/// Makes the copies of parties that results and pushes carry, reusing the memory of released
/// copies. A copy may be released on any thread, and may outlive the copier.
class PartyCopier {
 public:
  PartyCopier();

  std::shared_ptr<const Party> copy(const Party& party);

 private:
  class Pool;

  std::shared_ptr<Pool> pool_;
};

}  // namespace partylog
