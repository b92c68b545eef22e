#include "tests/support/files.hpp"

#include <fstream>
#include <sstream>

#include "log/platform/platform.hpp"

namespace partylog::test {

namespace fs = std::filesystem;

Scratch::Scratch() : path_(platform::make_temporary_directory("partylog-test-")) {}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string read_file(const fs::path& file) {
  std::ostringstream content;
  content << std::ifstream{file, std::ios::binary}.rdbuf();
  return content.str();
}

void write_file(const fs::path& file, std::string_view content) {
  std::ofstream{file, std::ios::binary} << content;
}

std::map<fs::path, std::string> files_in(const fs::path& directory) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator{directory}) {
    if (entry.is_regular_file()) files[entry.path()] = read_file(entry.path());
  }
  return files;
}

}  // namespace partylog::test
