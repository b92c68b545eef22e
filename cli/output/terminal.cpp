#include "cli/output/terminal.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include "log/platform/platform.hpp"
#include "log/text/text.hpp"

namespace partylog::cli {
namespace {

/// Null while this thread prints.
const Redirection*& redirection() {
  thread_local const Redirection* current = nullptr;
  return current;
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_capable(int descriptor) {
  return platform::is_terminal(descriptor) && variable("TERM") != "dumb";
}

bool shows_progress() { return redirection() == nullptr && is_capable(STDERR_FILENO); }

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

std::string without_urls(std::string_view text) {
  constexpr std::string_view scheme = "postgres";
  std::string shown{text};
  for (std::size_t at = 0; (at = shown.find("://", at)) != std::string::npos;) {
    const std::size_t word = shown.find_last_of(' ', at) + 1;
    at += std::string_view{"://"}.size();
    const std::size_t length = std::min(shown.find(' ', at), shown.size()) - at;
    if (length > 0 && lower_case(shown.substr(word, at - word)).find(scheme) != std::string::npos)
      shown.replace(at, length, "…");
  }
  return shown;
}

std::string command_line(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view{"-_./:=+,@"}.find(static_cast<char>(letter)) != std::string_view::npos;
  };
  std::string line = "partylog";
  for (const std::string& given : words) {
    const std::string word = printable(without_urls(given));
    line += !word.empty() && std::ranges::all_of(word, is_plain)
                ? " " + word
                : " '" + boost::algorithm::replace_all_copy(word, "'", R"('\'')") + "'";
  }
  return line;
}

void say(std::string_view line) {
  if (redirection() != nullptr) {
    redirection()->lines(line);
    return;
  }
  check_output(line.empty() || std::fwrite(line.data(), 1, line.size(), stdout) == line.size());
  check_output(std::fputc('\n', stdout) != EOF);
}

void flush_output() { check_output(std::fflush(stdout) == 0); }

void remark(std::string_view message) {
  const std::string shown = printable(without_urls(message));
  if (redirection() != nullptr) {
    redirection()->remarks(shown);
  } else {
    std::cerr << shown + "\n";  // It flushes standard output first, and so keeps the two in order.
  }
}

Redirection::Redirection(Sink lines, Sink remarks)
    : lines(std::move(lines)), remarks(std::move(remarks)) {
  redirection() = this;
}

Redirection::~Redirection() { redirection() = nullptr; }

void complain(std::string_view message) { remark(fmt::format("partylog: {}", message)); }

Exit report_damage(const std::optional<DamageError>& damage) {
  if (!damage) return Exit::fine;
  const char* cure = damage->position() > Position{1}
                         ? "'partylog salvage' copies what is sound"
                         : "no beginning is left to salvage, so look for a backup";
  complain(fmt::format("{}. Nothing from there on was used; {}.", damage->what(), cure));
  return Exit::finding;
}

void remark_on_pruning(const Arguments& arguments, const Filter& filter) {
  const Extent extent = extent_of(arguments.log());
  if (extent.first == Position{1} || filter.since >= extent.first_at) return;
  remark(fmt::format("The log has been pruned, and begins at {} (#{}).",
                     arguments.zone().format(extent.first_at), number(extent.first)));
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

ProgressBar::~ProgressBar() {
  if (is_shown_) std::cerr << "\r\x1b[K";
}

void ProgressBar::show(std::int64_t done, std::int64_t all) {
  constexpr std::int64_t cells = 30;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_ || all <= 0 || !shows_progress()) return;
  next_ = now + delay / 3;
  is_shown_ = true;
  const std::string filled(static_cast<std::size_t>(cells * std::min(done, all) / all), '#');
  std::cerr << fmt::format("\r{} [{:<{}}] {} of {}", doing_, filled, cells, fmt::group_digits(done),
                           fmt::group_digits(all));
}

Progress ProgressBar::progress() {
  if (!shows_progress()) return {};
  return [this](Position reached, Position end) { show(number(reached), number(end)); };
}

}  // namespace partylog::cli
