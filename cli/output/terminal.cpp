#include "cli/output/terminal.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include <fmt/format.h>
#include <unistd.h>

#include "log/platform/platform.hpp"
#include "replay/flags/questions.hpp"

namespace partylog::cli {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_capable(int descriptor) {
  return platform::is_terminal(descriptor) && variable("TERM") != "dumb";
}

bool shows_progress() { return is_capable(STDERR_FILENO); }

/// Whether the terminal's last line is a progress bar. Any thread of a server may `remark`.
std::atomic<bool>& is_bar_shown() {
  static std::atomic<bool> is_shown = false;
  return is_shown;
}

void clear_bar() {
  if (is_bar_shown().exchange(false)) std::cerr << "\r\x1b[K";
}

void check_output(bool succeeded) {
  if (!succeeded)
    throw StoreError("cannot write the output: " + std::generic_category().message(errno));
}

std::size_t width_of(std::string_view text) {
  constexpr unsigned top_bits = 0xC0;
  constexpr unsigned continuation = 0x80;
  return static_cast<std::size_t>(std::ranges::count_if(
      text, [](unsigned char byte) { return (byte & top_bits) != continuation; }));
}

}  // namespace

std::string toned(Tone tone, std::string_view text) {
  static const bool in_colour = is_capable(STDOUT_FILENO) && variable("NO_COLOR").empty();
  constexpr std::array codes{0, 2, 1, 32, 33, 31};
  if (!in_colour || tone == Tone::plain) return std::string{text};
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

void say(std::string_view line) {
  clear_bar();
  check_output(line.empty() || std::fwrite(line.data(), 1, line.size(), stdout) == line.size());
  check_output(std::fputc('\n', stdout) != EOF);
}

void flush_output() { check_output(std::fflush(stdout) == 0); }

void remark(std::string_view message) {
  clear_bar();
  // It flushes standard output first, and so keeps the two in order.
  std::cerr << printable(without_urls(message)) + "\n";
}

void complain(std::string_view message) { remark(fmt::format("partylog: {}", message)); }

Exit report_damage(const std::optional<DamageError>& damage) {
  if (!damage) return Exit::fine;
  complain(advice_on(*damage));
  return Exit::finding;
}

void say_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  std::vector<bool> is_numeric(widths.size(), true);
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], width_of(row[column]));
      if (&row != &rows.front() &&
          row[column].find_first_not_of("0123456789,") != std::string::npos)
        is_numeric[column] = false;
    }
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - width_of(row[column]), ' ');
      line += (is_numeric[column] ? padding + row[column] : row[column] + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    say(toned(&row == &rows.front() ? Tone::quiet : Tone::plain, line));
  }
}

ProgressBar::~ProgressBar() { clear_bar(); }

void ProgressBar::show(std::int64_t done, std::int64_t all) {
  constexpr std::int64_t cells = 30;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_ || all <= 0 || !shows_progress()) return;
  next_ = now + delay / 3;
  is_bar_shown() = true;
  const std::string filled(static_cast<std::size_t>(cells * std::min(done, all) / all), '#');
  std::cerr << fmt::format("\r{} [{:<{}}] {} of {}", doing_, filled, cells, fmt::group_digits(done),
                           fmt::group_digits(all));
}

Progress ProgressBar::progress() {
  if (!shows_progress()) return {};
  return [this](Position reached, Position end) { show(number(reached), number(end)); };
}

}  // namespace partylog::cli
