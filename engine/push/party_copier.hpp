#pragma once

#include <memory>

#include <partylog/projections/party.hpp>

namespace partylog {

/// Makes the copies of parties that results and pushes carry, in the memory of those that have been
/// dropped. A copy may be dropped on any thread, and may outlive the copier.
class PartyCopier {
 public:
  PartyCopier();

  std::shared_ptr<const Party> copy(const Party& party);

 private:
  class Pool;

  std::shared_ptr<Pool> pool_;
};

}  // namespace partylog
