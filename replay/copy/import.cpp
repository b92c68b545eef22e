#include <fmt/format.h>

#include "log/codec/encoding.hpp"
#include "log/json/json_reader.hpp"
#include "log/store/opening.hpp"
#include "log/text/line_reader.hpp"
#include "replay/copy/new_log.hpp"

namespace partylog {
namespace {

/// The export's last line carries a digest of the state and a checksum of the lines.
struct Trailer {
  std::string digest;
  std::string checksum;

  friend bool operator==(const Trailer&, const Trailer&) = default;
};

class Importer {
 public:
  explicit Importer(const Location& destination) : copy_(stage(destination)) {}

  /// Imports one line. If the line is not JSON at all, returns the parse error instead of throwing.
  std::optional<std::string> take(std::string_view text) {
    if (text.size() > limits::exported_line_bytes) {
      throw InputError(fmt::format("it is longer than {} bytes", limits::exported_line_bytes));
    }
    json::value line;
    try {
      line = parse_json(text, limits::json_depth);
    } catch (const InputError& error) {
      claimed_ = {};
      return error.what();
    }
    take_value(line);
    return std::nullopt;
  }

  bool is_empty() const { return last_ == Position{}; }

  Copy finish(Ending ending) && {
    if (is_empty()) throw InputError("there are no commits in it");
    const View state = copy_.check().state;
    if (ending == Ending::exact &&
        claimed_ != Trailer{state.digest(), to_hex(checksum_.finish())}) {
      throw InputError(fmt::format(
          "the export {} (position {}); export it again, or pass --partial to take it as it is",
          claimed_ == Trailer{} ? "is cut short" : "has been changed", number(last_)));
    }
    return std::move(copy_).publish();
  }

 private:
  void take_value(json::value& line) {
    JsonReader reader{line};
    if (int format = 0; reader.take("format", format) && format > format_version)
      throw newer_format(format);
    claimed_ = {};
    reader.take("digest", claimed_.digest);
    reader.take("checksum", claimed_.checksum);
    if (std::string part; reader.take("base_part", part)) {
      take_base_part(part);
      return;
    }
    if (std::string last_part; reader.take("base", last_part)) {
      take_base_part(last_part);
      const Head head = decode_snapshot(base_).head;
      copy_.begin_with({head, std::exchange(base_, {})});
      last_ = head.position;
      return;
    }
    for (const char* field : {"digest", "checksum"}) line.get_object().erase(field);
    take_commit(JsonReader::read_commit(line));
  }

  void take_base_part(const std::string& hex) {
    if (!is_empty()) throw InputError("a base can only come first");
    std::vector<std::uint8_t> bytes(hex.size() / 2);
    from_hex(hex, bytes);
    checksum_.add(as_text(bytes));
    base_ += as_text(bytes);
  }

  void take_commit(const Commit& commit) {
    if (const Position next = last_ + 1; commit.position != next) {
      throw InputError(
          fmt::format("expected position {}, not {}", number(next), number(commit.position)));
    }
    if (commit.format < 1) throw InputError("the format is out of range");
    if (commit.generation > Generation{INT32_MAX})
      throw InputError("the generation is out of range");
    last_ = commit.position;
    add_content(commit, checksum_);
    copy_.add(commit);
  }

  NewLog copy_;
  Position last_{};
  /// Its parts so far.
  std::string base_;
  Sha256 checksum_;
  Trailer claimed_;
};

}  // namespace

Copy import_log(const std::filesystem::path& file, const Location& destination, Ending ending) {
  LineReader lines{file, limits::exported_line_bytes};
  Importer importer{destination};
  std::size_t number = 0;
  std::optional<std::string> unreadable;  // In the last line, this may mean truncation.
  const auto bad_line = [&](const std::exception& error) {
    return InputError(fmt::format("line {}: {}", number, error.what()));
  };
  try {
    while (const std::optional<Line> line = lines.next()) {
      if (unreadable) throw InputError(*unreadable);
      number = line->number;
      unreadable = importer.take(line->text);
    }
    if (unreadable && importer.is_empty()) throw InputError(*unreadable);
    if (unreadable && ending == Ending::exact) {
      throw InputError(
          fmt::format("{}; if the export is cut short, pass --partial to take the lines before it",
                      *unreadable));
    }
  } catch (const InputError& error) {
    throw bad_line(error);
  } catch (const Undecodable& error) {
    throw bad_line(error);
  }
  try {
    return std::move(importer).finish(ending);
  } catch (const DamageError& error) {
    throw InputError(fmt::format("the export does not make a sound log: {}", error.what()));
  }
}

}  // namespace partylog
