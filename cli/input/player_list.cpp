#include "cli/input/player_list.hpp"

#include <set>

#include <fmt/format.h>

#include <partylog/log/limits.hpp>

#include "engine/validation.hpp"
#include "log/text/line_reader.hpp"
#include "log/text/text.hpp"

namespace partylog::cli {
namespace {

/// An id may hold almost anything. What a spreadsheet adds to one is refused, since erasing the
/// wrong id would pass for success.
PlayerId player_on(const Line& line) {
  const std::string field = fmt::format("--players: line {}", line.number);
  const std::string_view text = trimmed(line.text);
  if (!is_utf8(text) || text.find('\0') != std::string_view::npos)
    throw InputError(field + " is not UTF-8; save the file in that encoding");
  if (text.starts_with('"') || text.find_first_of(",;\t\r") != std::string_view::npos) {
    throw InputError(fmt::format(
        "{}, {}, has quotes or a separator; give one bare id a line, or give this id with --player",
        field, quoted_input(text)));
  }
  PlayerId player{text};
  validate_player(field, player);
  return player;
}

}  // namespace

std::vector<PlayerId> listed_players(const Arguments& arguments) {
  std::set<PlayerId> players;
  for (const std::string& text : arguments.texts("--player")) {
    validate_player("--player", text);
    players.emplace(text);
  }
  for (const std::string& file : arguments.texts("--players")) {
    LineReader lines{file, limits::line_bytes};
    while (const std::optional<Line> line = lines.next()) players.insert(player_on(*line));
  }
  if (players.empty())
    throw InputError("give --player, or --players and a file with an id on each line");
  return {players.begin(), players.end()};
}

}  // namespace partylog::cli
