#include "log/store/rocks/head_marker.hpp"

#include <chrono>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "log/codec/undecodable.hpp"
#include "log/store/rocks/disk/files.hpp"

namespace partylog::rocks {
namespace {

constexpr std::chrono::milliseconds between_writes{200};

}  // namespace

Head read_marker(const LogFiles& files) {
  std::string text;
  const rocksdb::Status status =
      rocksdb::ReadFileToString(&files.env(), files.marker().string(), &text);
  if (is_io_failure(status)) files.check_read(status);
  std::string word;
  std::string log;
  std::string hash;
  std::int64_t position = -1;
  std::istringstream{text} >> word >> log >> position >> hash;
  Head head{.position = Position{position}};
  try {
    from_hex(log, head.log);
    from_hex(hash, head.hash);
  } catch (const InputError&) {
    word.clear();
  }
  if (word != "partylog" || position < 0) {
    throw Undecodable(fmt::format(
        "the head marker {} is {}, so commits may be missing from here on",
        files.with_names(files.marker().string()), status.ok() ? "garbled" : "missing"));
  }
  return head;
}

rocksdb::Status write_marker(const LogFiles& files, const Head& head) {
  return replace_file(files.env(), files.marker().string(),
                      fmt::format("partylog {} {} {}\n", to_hex(head.log), number(head.position),
                                  to_hex(head.hash)));
}

MarkerWriter::MarkerWriter(const LogFiles& files)
    : files_(files), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void MarkerWriter::reached(const Head& head) {
  const std::scoped_lock lock{mutex_};
  if (!std::exchange(unwritten_, head)) changed_.notify_one();
}

void MarkerWriter::write_now(const Head& head) {
  if (const std::optional<std::string> cause = write(head)) throw StoreError(*cause);
  files_.check_write(sync_entries(files_.env(), files_.root()));
}

std::optional<std::string> MarkerWriter::take_failure() {
  const std::scoped_lock lock{mutex_};
  return std::exchange(failure_, std::nullopt);
}

void MarkerWriter::run(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  for (bool was_failing = false;
       changed_.wait(lock, stop, [&] { return unwritten_.has_value(); });) {
    const Head head = *std::exchange(unwritten_, std::nullopt);
    lock.unlock();
    const std::optional<std::string> cause = write(head);
    lock.lock();
    // The old marker is still a true lower bound, so a failure does no harm.
    if (cause && !was_failing) failure_ = "the head marker has fallen behind the log: " + *cause;
    if (cause && !unwritten_ && !stop.stop_requested()) unwritten_ = head;
    was_failing = cause.has_value();
    changed_.wait_for(lock, stop, between_writes, [] { return false; });
  }
}

std::optional<std::string> MarkerWriter::write(const Head& head) {
  const std::scoped_lock lock{write_mutex_};
  if (head.position < written_) return std::nullopt;
  try {
    files_.require_in_place();
    files_.check_write(write_marker(files_, head));
    written_ = head.position;
    return std::nullopt;
  } catch (const StoreError& error) {
    return error.what();
  }
}

}  // namespace partylog::rocks
