#pragma once

#include <memory>

#include "cli/arguments.hpp"
#include "engine/pipeline.hpp"

namespace partylog::cli {

/// Becomes the writer of the existing `LOG`, and issues no `Resume`. Throws `StoreError`, for
/// damage too: to a writer that is no finding but a log that cannot be opened.
std::unique_ptr<Pipeline> open_writer(const Arguments& arguments, Options options = {});

}  // namespace partylog::cli
