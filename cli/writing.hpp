#pragma once

#include <memory>

#include "cli/arguments.hpp"
#include "engine/pipeline/pipeline.hpp"

namespace partylog::cli {

/// Gives `use` the existing `LOG`, open for writing. Throws `StoreError`, for damage too: to a
/// writer that is no finding but a log that cannot be opened.
void as_writer(const Arguments& arguments,
               const std::function<void(const std::shared_ptr<Log>&)>& use);

/// Through `as_writer`. It issues no `Resume`.
std::unique_ptr<Pipeline> open_writer(const Arguments& arguments, Options options = {},
                                      MaintenancePlan plan = {});

}  // namespace partylog::cli
