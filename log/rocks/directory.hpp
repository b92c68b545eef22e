#pragma once

#include <filesystem>

namespace partylog::rocks {

/// What is where in a log's directory.
struct Directory {
  std::filesystem::path root;

  std::filesystem::path marker() const { return root / "HEAD"; }
  std::filesystem::path database() const { return root / "commits"; }
  std::filesystem::path derived() const { return root / "derived"; }
  /// Where a copy is built.
  std::filesystem::path staging() const { return root / ".partial"; }

  /// Missing or empty, so that a log may be started in it.
  bool is_vacant() const;
  bool holds_log() const;

  /// Throws a `StoreError` that says what is there instead.
  void require_log() const;
  void require_vacant() const;

  /// Requires it to be vacant, and returns whether it was missing. Throws `StoreError`.
  bool make() const;
};

/// Keeps other writers out, in any process, before they touch a file. A crash releases it.
class WriterLock {
 public:
  /// Throws `StoreError`.
  explicit WriterLock(const Directory& directory);
  ~WriterLock();
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace partylog::rocks
