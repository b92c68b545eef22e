#pragma once

#include <filesystem>
#include <string_view>

namespace partylog::rocks {

/// The layout of a log's directory.
struct Directory {
  std::filesystem::path root;

  std::filesystem::path marker() const { return root / "HEAD"; }
  std::filesystem::path database() const { return root / "commits"; }
  std::filesystem::path derived() const { return root / "derived"; }
  /// Where a copy is built.
  std::filesystem::path staging() const { return root / ".partial"; }

  /// The file in which RocksDB keeps a database's random id.
  static constexpr std::string_view identity = "IDENTITY";
  /// A file that is being written, before it is renamed.
  static constexpr std::string_view draft = ".draft";

  /// Missing, or empty but for what a file system or a crash puts there. A log may be started in
  /// it.
  bool is_vacant() const;
  bool holds_log() const;
  /// Whether a copy was interrupted while it moved up from `staging`.
  bool holds_half_a_copy() const;

  /// Throws a `StoreError` that says what is there instead.
  void require_log() const;
  void require_vacant() const;

  /// Requires it to be vacant, and returns whether it was missing. Throws `StoreError`.
  bool make() const;
};

}  // namespace partylog::rocks
