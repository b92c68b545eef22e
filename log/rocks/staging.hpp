#pragma once

#include <filesystem>
#include <optional>

#include "log/rocks/directory.hpp"

namespace partylog::rocks {

/// A place inside a vacant directory where a log can be built without being one. What is there is
/// removed unless it is published, at the latest by the next staging.
class Staging {
 public:
  /// Throws `StoreError`, as does `publish`.
  explicit Staging(const std::filesystem::path& destination);
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  std::filesystem::path path() const { return destination_.staging(); }

  /// The log at `path()` must be closed.
  void publish();

 private:
  Directory destination_;
  bool was_made_ = false;
  std::optional<WriterLock> lock_;
};

}  // namespace partylog::rocks
