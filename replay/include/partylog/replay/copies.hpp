#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <variant>
#include <vector>

#include <partylog/engine/engine.hpp>
#include <partylog/replay/past.hpp>

/// @file
/// Each copy goes to a directory that is new or empty, or to a new realm. It is verified before it
/// appears there, so an interrupted one leaves no log behind. The source is only read, and may have
/// a writer. Faults are `StoreError`s, among them `DamageError` for a source that is not sound.
namespace partylog {

struct Copy {
  /// Of the new log, at its end.
  View state;
};

/// The same log, with its id, up to `until` or as far as it goes. Throws `InputError`
/// for a moment that the log does not cover.
Copy backup(Log& log, const Location& destination, const Moment& until = {},
            const Progress& progress = {});

struct ErasedCopy {
  Copy copy;
  ErasureReceipt receipt;
};

/// A backup from which `players` are erased, as by `Engine::erase`. That is done in the system's
/// temporary directory, so nothing of theirs reaches `destination`. Throws `InputError` as that
/// does, and if the log names none of them.
ErasedCopy erase(Log& log, const Location& destination, const std::vector<PlayerId>& players,
                 const std::string& origin = {}, const Progress& progress = {});

enum class Keep : std::uint8_t {
  /// All that comes before the first damage.
  beginning,
  /// The latest snapshot that fits the log, and all that is sound after it: a pruned log, which
  /// keeps today's parties when the damage is old.
  latest,
};

/// A copy that reaches its original's end, or else one that damage has cut short.
using Salvaged = std::variant<Copy, CutShort<Copy>>;

/// A new log that names its parent. Throws `DamageError`, and makes none, if nothing is sound.
[[nodiscard]] Salvaged salvage(Log& log, const Location& destination, Keep keep = Keep::beginning,
                               const Progress& progress = {});

/// A new log in which the commits that lie in the future are moved back, with their deadlines, so
/// that the last is at the present. Throws `InputError` if there are none.
Copy retime(Log& log, const Location& destination, const Progress& progress = {});

/// JSON Lines, a commit each, handoff tokens included.
void export_log(Log& log, std::ostream& out, const Progress& progress = {});

/// JSON Lines for a player who asks for their data: their names, then what they sent and what the
/// game showed them. Other players appear only by id. Throws `InputError` if the log never names
/// them.
void export_player(Log& log, const PlayerId& player, std::ostream& out);

enum class Ending : std::uint8_t {
  /// The last line must be the one that the export ended with, and lead to the same digest.
  exact,
  /// Takes an export that was cut or edited.
  partial,
};

/// From a file, or from standard input if `file` is empty. Throws `InputError` with the line.
Copy import_log(const std::filesystem::path& file, const Location& destination,
                Ending ending = Ending::exact);

}  // namespace partylog
