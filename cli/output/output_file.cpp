#include "cli/output/output_file.hpp"

#include <fstream>

#include <fmt/format.h>

#include "log/store/opening.hpp"

namespace partylog::cli {

std::string output_path(const Arguments& arguments) {
  std::string path = arguments.text("--output");
  if (belongs_to_a_log(path))
    throw InputError(fmt::format("--output: {} is part of a log; name a file outside it", path));
  return path;
}

void write_output(const std::string& path, std::string_view content) {
  if (std::ofstream file{std::filesystem::path{path}, std::ios::binary};
      !(file << content << std::flush)) {
    throw StoreError(
        fmt::format("cannot write {}: {}", path, std::generic_category().message(errno)));
  }
}

void replace_output(const std::string& path, std::string_view content) {
  const std::filesystem::path file = std::filesystem::canonical(path);
  const std::string draft = file.string() + ".partial";
  write_output(draft, content);
  std::filesystem::permissions(draft, status(file).permissions());
  std::filesystem::rename(draft, file);
}

}  // namespace partylog::cli
