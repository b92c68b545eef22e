#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/subcommand.hpp"

// All output goes through here. Escape players' text with `printable` first.
namespace partylog::cli {

enum class Tone : std::uint8_t { plain, quiet, strong, good, warning, bad };

/// In colour only on a terminal, and never under `NO_COLOR`.
std::string toned(Tone tone, std::string_view text);

/// Truncates any database URL in `text`, since it may hold a password.
std::string without_urls(std::string_view text);

/// `partylog` with these arguments, quoted for a shell. It is safe on a terminal, and hides URLs.
std::string command_line(const std::vector<std::string>& words);

/// Prints one line on standard output. This and `flush_output` throw `StoreError` if the write
/// fails.
void say(std::string_view line = {});
void flush_output();

/// Both print on standard error, which takes everything but the command's answer. They escape their
/// text and hide URLs.
void remark(std::string_view message);
void complain(std::string_view message);

/// While it lives, this thread's lines and remarks go to these functions, and it shows no progress.
class Redirection {
 public:
  using Sink = std::function<void(std::string_view)>;

  Redirection(Sink lines, Sink remarks);
  ~Redirection();
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;

  const Sink lines;
  const Sink remarks;
};

/// Reports the damage, if there is any, and returns the exit status.
Exit report_damage(const std::optional<DamageError>& damage);

/// Says where the log begins, if it was pruned and `filter` reaches back before that.
void remark_on_pruning(const Arguments& arguments, const Filter& filter);

/// Aligns columns, the first row being their headings. Numbers go to the right.
void say_table(const std::vector<std::vector<std::string>>& rows);

/// A progress bar on standard error. It appears only on a terminal, once the work has taken a
/// while, and clears itself afterwards.
class ProgressBar {
 public:
  explicit ProgressBar(std::string_view doing) : doing_(doing) {}
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(std::int64_t done, std::int64_t all);
  /// A callback that updates the bar, or an empty one if no bar would be shown. The bar must
  /// outlive it.
  Progress progress();

 private:
  static constexpr std::chrono::milliseconds delay{300};

  std::string_view doing_;
  std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + delay;
  bool is_shown_ = false;
};

}  // namespace partylog::cli
