#include <ostream>

#include <partylog/replay/copies.hpp>

#include "log/codec/encoding.hpp"
#include "log/json/json.hpp"
#include "replay/copy/masking.hpp"
#include "replay/past/rebuilding.hpp"

namespace partylog {
namespace {

/// Holds one line back, since the last has to say that it is the last.
class ExportLines {
 public:
  explicit ExportLines(std::ostream& out) : out_(out) {}

  void add(const Base& base) {
    checksum_.add(base.snapshot);
    constexpr std::size_t bytes_a_line = std::size_t{1} << 20U;
    for (std::string_view rest = base.snapshot; !rest.empty();) {
      const std::string_view part = rest.substr(0, bytes_a_line);
      rest.remove_prefix(part.size());
      start_line();
      held_.key("position").value(base.head.position);
      held_.key(rest.empty() ? "base" : "base_part").value(to_hex(as_bytes(part)));
      held_.key("format").value(base.format);
    }
  }

  void add(const Commit& commit) {
    add_content(commit, checksum_);
    const bool is_first = held_.text().empty();
    start_line();
    write_commit_fields(held_, commit, Detail::exact);
    if (is_first && commit.format <= 1) held_.key("format").value(1);
  }

  void end(const SoundPart<View>& past) {
    if (!past.damage && !held_.text().empty()) {
      held_.key("digest").value(past.answer.digest());
      held_.key("checksum").value(to_hex(checksum_.finish()));
    }
    start_line();
    if (!out_.flush()) fail();
  }

 private:
  /// Writes the one that is held.
  void start_line() {
    if (!held_.text().empty() && !(out_ << '{' << held_.text() << "}\n")) fail();
    held_.clear();
  }
  [[noreturn]] static void fail() {
    throw StoreError("cannot write the export: " + std::generic_category().message(errno));
  }

  std::ostream& out_;
  /// The fields of a line.
  JsonWriter held_;
  Sha256 checksum_;
};

}  // namespace

void export_log(Log& log, std::ostream& out, const Progress& progress) {
  ExportLines lines{out};
  log.catch_up();
  Masking masking;
  if (Base base = base_of(log); !base.snapshot.empty()) {
    base.snapshot = masking.base(beginning_of(log));
    lines.add(base);
  }
  SoundPart<View> past =
      rebuild(log, {}, Start::beginning, progress, [&](const State& before, const Commit& commit) {
        lines.add(masking.commit(before, commit));
      });
  if (masking.state()) past.answer = View{masking.state()};
  lines.end(past);
  if (past.damage) throw DamageError(*past.damage);
}

}  // namespace partylog
