#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cli/input/arguments.hpp"

namespace partylog::cli {

enum class Exit : std::uint8_t { fine = 0, finding = 1, bad_input = 2, store_failed = 3 };

inline constexpr std::string_view program_summary =
    "A party engine for multiplayer games, and the history of all that it decided.";
inline constexpr std::string_view exit_statuses =
    "0 fine, 1 damage or a difference, 2 bad usage or input, 3 cannot open, read or write.";

enum class Need : std::uint8_t { optional, required, repeatable, one_or_more };

struct Parameter {
  /// `LOG` is a positional, `--at` an option.
  std::string_view name;
  /// What an option takes, such as `TIME`; empty for a flag.
  std::string_view takes;
  std::string_view help;
  Need need = Need::optional;

  constexpr bool is_flag() const { return name.starts_with('-') && takes.empty(); }
};

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  /// In addition to `--json`, `--tz`, and the realm options of any `LOG` and `DEST`.
  std::vector<Parameter> parameters;
  std::string_view example;
  Exit (*run)(const Arguments&);
};

// Parameters that several subcommands share, and that `Arguments` knows how to read.
inline constexpr Parameter log_parameter{"LOG", "", "The log's directory or URL", Need::required};
inline constexpr Parameter json_parameter{"--json", "", "Print the stable JSON form"};
inline constexpr Parameter zone_parameter{
    "--tz", "ZONE", "Read and print times in this zone, such as UTC or Asia/Seoul"};
inline constexpr Parameter player_parameter{"--player", "ID", "Only what concerns this player"};
inline constexpr Parameter party_parameter{"--party", "N", "Only what concerns this party"};
inline constexpr Parameter at_parameter{"--at", "TIME",
                                        "As of then: 21:40, '2026-03-01 21:40' or '15m ago'"};
inline constexpr Parameter position_parameter{"--position", "N", "As of this commit"};
inline constexpr Parameter since_parameter{"--since", "TIME",
                                           "From then on: 21:40, '2026-03-01 21:40' or '15m ago'"};
inline constexpr Parameter until_parameter{"--until", "TIME", "Up to then"};
inline constexpr Parameter around_parameter{"--around", "TIME",
                                            "The ten minutes on each side of then"};
inline constexpr Parameter refused_parameter{"--refused", "", "Only refusals"};
inline constexpr Parameter event_parameter{
    "--event", "TYPE", "Only commits with such an event: Kicked, or Left:expired"};
inline constexpr Parameter cause_parameter{"--cause", "CAUSE",
                                           "Only commits with an event of this cause: expired"};
inline constexpr Parameter reason_parameter{"--reason", "REASON",
                                            "Only refusals for this reason: party_full"};
inline constexpr Parameter origin_parameter{"--origin", "TEXT", "Only commands with this origin"};
inline constexpr Parameter positions_parameter{"--positions", "FIRST..LAST",
                                               "Only these commits; either end may be left out"};
inline constexpr Parameter share_parameter{"--share", "",
                                           "Give only what may be sent to that player"};
inline constexpr Parameter output_parameter{"-o,--output", "FILE",
                                            "Where to write it; by default, standard output"};
inline constexpr Parameter leap_parameter{
    "--max-clock-leap", "DURATION",
    "Refuse if the clock is further than this past the last commit; by default 365d, or never"};

/// `LOG`, the parameters of `Arguments::filter`, and then `more`.
inline std::vector<Parameter> filter_parameters(std::initializer_list<Parameter> more) {
  std::vector all{log_parameter,   player_parameter, party_parameter,     since_parameter,
                  until_parameter, around_parameter, positions_parameter, refused_parameter,
                  event_parameter, cause_parameter,  reason_parameter,    origin_parameter};
  all.insert(all.end(), more);
  return all;
}

// Each subcommand is defined in a file of its own.
Subcommand demo_command();
Subcommand init_command();
Subcommand apply_command();
Subcommand simulate_command();
Subcommand show_command();
Subcommand history_command();
Subcommand players_command();
Subcommand teammates_command();
Subcommand timeline_command();
Subcommand why_command();
Subcommand diff_command();
Subcommand stats_command();
Subcommand report_command();
Subcommand rules_command();
Subcommand replay_command();
Subcommand extract_command();
Subcommand test_command();
Subcommand verify_command();
Subcommand backup_command();
Subcommand export_command();
Subcommand import_command();
Subcommand salvage_command();
Subcommand erase_command();
Subcommand retime_command();
Subcommand prune_command();
Subcommand generate_command();
Subcommand serve_command();
Subcommand token_command();
Subcommand console_command();

/// All that this build has, each with all its parameters.
std::vector<Subcommand> subcommands();

/// Runs a command line, given without the program's name, and reports any failure.
Exit run(std::vector<std::string> words);

}  // namespace partylog::cli
