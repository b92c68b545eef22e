#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace partylog {

struct Line {
  /// From 1, counting blank lines too.
  std::size_t number;
  /// A line that is too long is truncated, but stays longer than the limit.
  std::string_view text;
};

/// The non-blank lines of a file or pipe, in bounded memory, without a byte-order mark or CR.
class LineReader {
 public:
  /// An empty path or `-` is standard input. Throws `InputError`.
  LineReader(const std::filesystem::path& file, std::size_t max_line_bytes);
  ~LineReader();
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  /// The line is valid until the next call; empty at the end. Throws `InputError` if reading fails.
  std::optional<Line> next();

  /// Whether `next` would return without waiting for the other end of a pipe.
  bool ready();

 private:
  /// Looks for a line in what has been read.
  bool cut_line();
  void read_more();

  std::string name_;
  int descriptor_ = 0;
  std::size_t max_line_bytes_;
  std::string buffer_;
  std::size_t start_ = 0;     // Where the first unconsumed line begins.
  std::size_t searched_ = 0;  // No newline lies between `start_` and here.
  std::size_t number_ = 0;
  std::optional<Line> line_;
  bool skipping_ = false;  // True while discarding the rest of a line that is too long.
  bool ended_ = false;
};

}  // namespace partylog
