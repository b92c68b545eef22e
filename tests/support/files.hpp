#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace partylog::test {

/// An empty directory, removed with all that is in it.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, std::string_view content);

/// Every file under `directory`, with its content.
std::map<std::filesystem::path, std::string> files_in(const std::filesystem::path& directory);

}  // namespace partylog::test
