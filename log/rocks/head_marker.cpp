#include "log/rocks/head_marker.hpp"

#include <chrono>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "log/rocks/files.hpp"
#include "log/undecodable.hpp"

namespace partylog::rocks {
namespace {

constexpr std::chrono::milliseconds between_writes{200};

}  // namespace

Head read_marker(rocksdb::Env& env, const std::filesystem::path& file) {
  std::string text;
  const bool found = rocksdb::ReadFileToString(&env, file, &text).ok();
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
    throw Undecodable(
        fmt::format("the head marker {} is {}, so commits may be missing from here on",
                    file.string(), found ? "garbled" : "missing"));
  }
  return head;
}

rocksdb::Status write_marker(rocksdb::Env& env, const std::filesystem::path& file,
                             const Head& head) {
  return replace_file(env, file,
                      fmt::format("partylog {} {} {}\n", to_hex(head.log), number(head.position),
                                  to_hex(head.hash)));
}

MarkerKeeper::MarkerKeeper(rocksdb::Env& env, std::filesystem::path file)
    : env_(env),
      file_(std::move(file)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void MarkerKeeper::reached(const Head& head) {
  const std::scoped_lock lock{mutex_};
  if (!std::exchange(unwritten_, head)) changed_.notify_one();
}

void MarkerKeeper::run(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (changed_.wait(lock, stop, [&] { return unwritten_.has_value(); })) {
    const Head head = *std::exchange(unwritten_, std::nullopt);
    lock.unlock();
    // If this fails, the old marker is still a true lower bound.
    write_marker(env_, file_, head).PermitUncheckedError();
    lock.lock();
    changed_.wait_for(lock, stop, between_writes, [] { return false; });
  }
}

}  // namespace partylog::rocks
