#include "server/net/files.hpp"

#include <fstream>

#include <fmt/format.h>

#include "log/text/text.hpp"

namespace partylog::server {

std::string file_start(const std::string& path, std::size_t most) {
  std::string text(most, '\0');
  std::ifstream file{path, std::ios::binary};
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) {
    throw InputError(fmt::format("cannot read {}: {}", quoted_input(path),
                                 std::generic_category().message(errno)));
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

}  // namespace partylog::server
