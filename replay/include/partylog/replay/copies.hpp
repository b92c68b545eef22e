#pragma once

#include <filesystem>
#include <iosfwd>
#include <map>
#include <optional>
#include <vector>

#include <partylog/replay/past.hpp>

// Each copy goes to a directory that is new or empty, or to a new realm. It is verified before it
// appears there, so an interrupted one leaves no log behind. The source is only read, and may have
// a writer. Faults are `StoreError`s, among them `DamageError` for a source that is not sound.
namespace partylog {

struct Copy {
  /// Of the new log, at its end.
  View state;
  /// Where and why `salvage` had to stop, if it did.
  std::optional<DamageError> damage{};
};

/// The same log, with its id and hashes, as far as it went when the backup began.
Copy backup(Log& log, const Location& destination, const Progress& progress = {});

/// As `backup`, but without the commits after `moment`. Throws `InputError` for a moment that the
/// log does not cover.
Copy backup_until(Log& log, const Location& destination, const Moment& moment,
                  const Progress& progress = {});

enum class Keep : std::uint8_t {
  /// All that comes before the first damage.
  beginning,
  /// The latest snapshot that fits the log, and all that is sound after it: a pruned log, which
  /// keeps today's parties when the damage is old.
  latest,
};

/// A new log that names its parent.
Copy salvage(Log& log, const Location& destination, Keep keep = Keep::beginning,
             const Progress& progress = {});

struct Erasure {
  Copy copy;
  PlayerId pseudonym;
};

/// A new log in which `player` has a random id and no name or properties; docs/retention.md lists
/// all that changes. Throws `InputError` if the log never names them.
Erasure erase(Log& log, const Location& destination, const PlayerId& player,
              const Progress& progress = {});

struct ErasedCopy {
  Copy copy;
  /// Of those players whom the log names.
  std::map<PlayerId, PlayerId> pseudonyms;
};

/// As `erase`, for many players in the time of one. Throws `InputError` if the log names none.
ErasedCopy erase_all(Log& log, const Location& destination, const std::vector<PlayerId>& players,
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
