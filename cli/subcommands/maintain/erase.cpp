#include <set>
#include <vector>

#include <fmt/format.h>

#include <partylog/log/limits.hpp>

#include "cli/admin_client.hpp"
#include "cli/input/arguments.hpp"
#include "cli/subcommands/maintain/copies.hpp"
#include "cli/writing.hpp"
#include "engine/jsonl/json.hpp"
#include "engine/validation.hpp"
#include "log/text/line_reader.hpp"
#include "log/text/text.hpp"
#include "replay/history/dry_runs.hpp"
#include "replay/narration/wording.hpp"
#include "replay/past/rebuilding.hpp"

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

/// The ids of each `--player`, and of the file `--players`, without repeats. Throws `InputError` if
/// there are none, or if a line of the file could mean more than one id.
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

constexpr std::string_view erase_path = "/v1/admin/erase";

json::object dry_run(const Arguments& arguments, const std::vector<PlayerId>& players) {
  if (!arguments.names_server()) return would_erase(arguments.log(), players);
  ProgressBar bar{"Waiting"};
  const json::object request{{"players", as_json(players)}, {"dry_run", true}};
  return AdminClient{arguments}.await(erase_path, request, bar);
}

void say_dry_run(const Arguments& arguments, const json::object& answer) {
  const json::array& players = answer.at("players").as_array();
  if (arguments.json()) {
    say(json_line({{"players", players}}));
    return;
  }
  std::vector<std::vector<std::string>> rows{{"player", "first seen", "last seen", "in party"}};
  for (const json::value& player : players) {
    const auto when = [&](std::string_view field) -> std::string {
      if (const json::string* time = player.at(field).if_string())
        return arguments.zone().format(arguments.zone().parse(*time));
      return player.at("known") == true ? "not known" : "never";
    };
    rows.push_back({printable(player.at("player").as_string()), when("first_seen"),
                    when("last_seen"),
                    player.at("party").is_null() ? "" : json_line(player.at("party"))});
  }
  say_table(rows);
}

/// Replaces the indexes in `unknown` with the ids, and warns of each.
json::object with_ids(json::object receipt, const std::vector<PlayerId>& players) {
  json::array unknown = unknown_players(players, receipt);
  receipt["unknown"] = std::move(unknown);
  return receipt;
}

std::string in_words(const json::object& receipt) {
  return fmt::format("Erased {}. The log records the request at position {}.",
                     counted(receipt.at("erased").to_number<std::int64_t>(), "player"),
                     json_line(receipt.at("position")));
}

void erase_into_copy(const Arguments& arguments, const std::vector<PlayerId>& players) {
  const ErasedCopy erased = erase(arguments.log(), arguments.location("DEST"), players,
                                  arguments.text("--origin"), ProgressBar{"Erasing"}.progress());
  const json::object receipt = with_ids(receipt_json(erased.receipt), players);
  say_copy(arguments, "DEST", erased.copy, {{"receipt", receipt}});
  if (!arguments.json()) say(in_words(receipt) + " The original and its backups still name them.");
}

// These two return once the erasure is finished: where its request is recorded, and the indexes of
// the unknown ids in it.

json::object erase_by_server(const Arguments& arguments, const Request& request) {
  AdminClient server{arguments};
  const json::object asked = server.post(
      erase_path,
      {{"players", as_json(std::get<Erase>(request.command).players)}, {"origin", request.origin}});
  ProgressBar bar{"Erasing"};
  json::object done =
      server.await("/v1/admin/erasures/" + json_line(asked.at("position")), {}, bar);
  done.erase("done");
  for (const char* field : {"log", "position", "at"}) done[field] = asked.at(field);
  return done;
}

json::object erase_in_place(const Arguments& arguments, const Request& request) {
  ProgressBar bar{"Erasing"};
  // An engine's time never goes back. It stays the log's, so no grace runs out for having lain
  // closed.
  Engine engine = open_writer(arguments, {.clock = [] { return Time{}; }});
  const ErasureReceipt receipt = engine.erase_and_wait(std::get<Erase>(request.command).players,
                                                       request.origin, bar.progress());
  engine.close(bar.progress());
  return receipt_json(receipt);
}

/// After a crash the log may no longer name a player whom its files still hold.
void finish_earlier_erasures(const Arguments& arguments) {
  if (folded_to(arguments.log()).state->erasures.empty()) return;
  Engine engine = open_writer(arguments);
  engine.settle(ProgressBar{"Erasing"}.progress());
  engine.close();
  remark("An earlier erasure had been interrupted, and is now finished.");
}

void erase_for_good(const Arguments& arguments, const std::vector<PlayerId>& players) {
  const Request request{.command = Erase{players}, .origin = arguments.text("--origin")};
  const State none;
  validate(request, none);
  if (!arguments.names_server()) finish_earlier_erasures(arguments);
  if (!knows_any(dry_run(arguments, players))) {
    std::ranges::for_each(players, remark_on_unknown);
    throw InputError("there is nothing to erase");
  }
  const json::object receipt =
      with_ids(arguments.names_server() ? erase_by_server(arguments, request)
                                        : erase_in_place(arguments, request),
               players);
  say(arguments.json() ? json_line(receipt) : in_words(receipt) + " Its backups still name them.");
}

Exit erase_players(const Arguments& arguments) {
  arguments.forbid_together("DEST", "--in-place");
  const std::vector<PlayerId> players = listed_players(arguments);
  if (arguments.has("--dry-run")) {
    say_dry_run(arguments, dry_run(arguments, players));
  } else if (arguments.names_server() || arguments.has("--in-place")) {
    erase_for_good(arguments, players);
  } else if (arguments.has("DEST")) {
    erase_into_copy(arguments, players);
  } else {
    throw InputError("give DEST for a copy, --in-place to change LOG itself, or --server");
  }
  return Exit::fine;
}

}  // namespace

Subcommand erase_command() {
  return {"erase",
          "Replace players' ids, names and data throughout a log, or in a copy",
          {log_or_server_parameter,
           {"DEST", "", "For a copy: a new or empty directory, or a URL"},
           {"--player", "ID", "Whose", Need::repeatable},
           {"--players", "FILE", "Or a file with one id a line", Need::repeatable},
           {"--in-place", "", "Change LOG itself, which must have no other writer"},
           server_parameter,
           {"--origin", "TEXT", "Who asks for it, or the ticket, for the log's record"},
           dry_run_parameter},
          "partylog erase --server http://127.0.0.1:8080 --players requests.txt --origin dana",
          erase_players};
}

}  // namespace partylog::cli
