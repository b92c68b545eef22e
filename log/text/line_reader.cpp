#include "log/text/line_reader.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include <partylog/log/errors.hpp>

#include "log/platform/platform.hpp"
#include "log/text/text.hpp"

namespace partylog {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{64} << 10;
/// A byte-order mark and a CR, which do not count towards a line's limit.
constexpr std::size_t slack_bytes = 4;

[[noreturn]] void fail(const std::string& name) {
  throw InputError(fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& file, std::size_t max_line_bytes)
    : name_("standard input"), max_line_bytes_(max_line_bytes) {
  if (file.empty() || file == "-") return;
  name_ = file.string();
  descriptor_ = platform::open_for_reading(file);
  if (descriptor_ < 0) fail(name_);
}

LineReader::~LineReader() {
  if (descriptor_ != STDIN_FILENO) ::close(descriptor_);
}

std::optional<Line> LineReader::next() {
  while (!cut_line() && !ended_) read_more();
  return std::exchange(line_, std::nullopt);
}

bool LineReader::ready() {
  while (!cut_line() && !ended_) {
    if (!platform::has_input(descriptor_)) return false;
    read_more();
  }
  return true;
}

bool LineReader::cut_line() {
  while (!line_ && start_ < buffer_.size()) {
    const std::size_t newline = buffer_.find('\n', searched_);
    const bool complete = newline != std::string::npos || ended_;
    const std::size_t end = std::min(newline, buffer_.size());
    searched_ = end;
    if (!complete && !skipping_ && end - start_ <= max_line_bytes_ + slack_bytes) break;

    std::string_view text = without_byte_order_mark({&buffer_[start_], end - start_});
    if (text.ends_with('\r')) text.remove_suffix(1);
    start_ = searched_ = std::min(end + 1, buffer_.size());
    if (std::exchange(skipping_, !complete)) continue;
    ++number_;
    if (!complete || !trimmed(text).empty()) line_ = Line{number_, text};
  }
  return line_.has_value();
}

void LineReader::read_more() {
  buffer_.erase(0, start_);
  searched_ -= std::exchange(start_, 0);
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + chunk_bytes);
  ssize_t count = 0;
  do count = ::read(descriptor_, &buffer_[kept], chunk_bytes);
  while (count < 0 && errno == EINTR);
  if (count < 0) fail(name_);
  buffer_.resize(kept + static_cast<std::size_t>(count));
  ended_ = count == 0;
}

}  // namespace partylog
