#pragma once

#include <memory>

#include "cli/input/arguments.hpp"
#include "engine/pipeline/pipeline.hpp"

namespace partylog::cli {

/// Opens the existing `LOG` for writing and passes it to `use`. Throws `StoreError`, even for
/// damage: a writer treats damage as a failure to open the log, not as a finding.
void as_writer(const Arguments& arguments,
               const std::function<void(const std::shared_ptr<Log>&)>& use);

/// Opens a pipeline through `as_writer`. It issues no `Resume`.
std::unique_ptr<Pipeline> open_writer(const Arguments& arguments, Options options = {},
                                      const MaintenancePlan& plan = {});

}  // namespace partylog::cli
