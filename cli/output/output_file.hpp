#pragma once

#include <string>
#include <string_view>

#include "cli/input/arguments.hpp"

namespace partylog::cli {

/// The path that `--output` gives. Throws `InputError` if that is part of a log.
std::string output_path(const Arguments& arguments);

/// Throws `StoreError`.
void write_output(const std::string& path, std::string_view content);
/// For a file that exists: if the writing fails, it stays as it was. Throws `StoreError`.
void replace_output(const std::string& path, std::string_view content);

}  // namespace partylog::cli
