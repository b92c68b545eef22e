#include "log/store/commit_reader.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include <fmt/format.h>

#include "log/codec/encoding.hpp"

namespace partylog {
namespace {

// A reader in another process can briefly lag behind the writer, so it retries before it reports a
// short log as damage.
constexpr int attempts = 4;
constexpr std::chrono::milliseconds retry_delay{10};

/// An interrupted prune can leave frames from before the base, with gaps between them.
bool is_pruned(const Log& log, Position position) {
  try {
    return position < base_of(log).head.position;
  } catch (const DamageError&) {
    return false;  // A snapshot is then the only way to salvage the log.
  }
}

}  // namespace

CommitReader::CommitReader(Log& log, const Head& after) : log_(log), head_(after) {}

const Commit* CommitReader::next() { return advance() ? &commit() : nullptr; }

bool CommitReader::advance() {
  if (hashes_.empty() && !load_frame()) return false;
  head_ = {frame_->head().log, head_.position + 1, hashes_.back()};
  hashes_.pop_back();
  return true;
}

std::string_view CommitReader::stored() const { return frame_->stored(head_.position); }

const Commit& CommitReader::commit() {
  decode_into(commit_);
  return commit_;
}

void CommitReader::decode_into(Commit& commit) const {
  try {
    decode(stored(), commit);
  } catch (const Undecodable& error) {
    throw DamageError(head_.position, fmt::format("the commit cannot be read ({})", error.what()));
  }
  commit.position = head_.position;
}

bool CommitReader::load_frame() {
  for (int attempt = 1;; ++attempt) {
    try {
      frame_ = fetch_frame();
      if (frame_) check_chain(*frame_);
      has_read_ = has_read_ || frame_;
      return frame_.has_value();
    } catch (const DamageError&) {
      frames_.reset();
      if (attempt == attempts) {
        throw_if_rewritten();
        throw;
      }
    }
    std::this_thread::sleep_for(retry_delay * (attempt - 1));
    log_.catch_up();
  }
}

std::optional<Frame> CommitReader::fetch_frame() {
  if (!frames_) {
    // Read the known head before the frames. Otherwise a writer could move it past the last frame
    // that the cursor can see.
    try {
      known_head_ = log_.known_head();
    } catch (const Undecodable&) {
      known_head_.reset();
    }
    frames_ = log_.read(head_.position + 1);
  }
  try {
    if (const auto bytes = frames_->next()) return Frame::parse(*bytes);
    frames_.reset();
    if (!known_head_) known_head_ = log_.known_head();
  } catch (const Undecodable& error) {
    fail(error.what());
  }
  if (known_head_->position > head_.position) {
    fail(fmt::format("commits up to {} were written and are missing",
                     number(known_head_->position)));
  }
  if (known_head_->position == head_.position && known_head_->hash != head_.hash) {
    fail("the head marker belongs to another log");
  }
  return std::nullopt;
}

void CommitReader::check_chain(const Frame& frame) {
  if (frame.first() > head_.position + 1) {
    if (base_of(log_).head.position > head_.position) throw Pruned{};
    fail(fmt::format("commits up to {} are missing", number(frame.first() - 1)));
  }
  if (head_.position != Position{} && frame.head().log != head_.log) {
    fail("the commit belongs to another log");
  }
  std::vector<Hash> hashes;
  Head reached = head_;
  reached.log = frame.head().log;
  bool matches_marker = true;
  while (reached.position < frame.head().position) {
    reached.advance(frame.stored(reached.position + 1));
    hashes.push_back(reached.hash);
    if (known_head_ && known_head_->position == reached.position)
      matches_marker = *known_head_ == reached;
  }
  if (hashes.empty() || reached != frame.head()) fail("the commits do not match their hash");
  if (!matches_marker) fail("the commits do not match the head marker");
  hashes_.assign(hashes.rbegin(), hashes.rend());
}

void CommitReader::throw_if_rewritten() const {
  if (!has_read_ || contains_head(log_, head_)) return;
  const Position base = base_of(log_).head.position;
  if (base > head_.position) throw Pruned{};
  if (base == head_.position) return;
  throw StoreError(
      fmt::format("the log no longer has commit {} as it was read a moment ago, as after a restore "
                  "or a failover; start again",
                  number(head_.position)));
}

void CommitReader::fail(const std::string& cause) const {
  throw DamageError(head_.position + 1, cause);
}

Base base_of(const Log& log) {
  try {
    return log.base().value_or(Base{});
  } catch (const Undecodable& error) {
    throw DamageError(Position{1}, error.what());
  }
}

Head head_at(Log& log, Position position) {
  Head start = base_of(log).head;
  try {
    // Only the end of a frame carries a hash, so start from the frame before.
    const auto frame_at = [&](Position within) {
      const auto frames = log.read(within);
      return Frame::parse(frames->next().value_or(""));
    };
    const Position before = position > start.position ? frame_at(position).first() - 1 : position;
    if (before > start.position) start = frame_at(before).head();
  } catch (const Undecodable& error) {
    throw DamageError(position, error.what());
  }
  CommitReader reader{log, start};
  while (reader.head().position < position && reader.advance()) {
  }
  if (reader.head().position == position) return reader.head();
  if (base_of(log).head.position >= position) throw Pruned{};
  throw DamageError(position, "the commit is missing");
}

Time time_near(const Log& log, Position position) {
  try {
    const auto frames = log.read(position);
    const Frame frame = Frame::parse(frames->next().value_or(""));
    Commit commit;
    decode(frame.stored(std::clamp(position, frame.first(), frame.head().position)), commit);
    return commit.at;
  } catch (const Undecodable&) {
    return Time::min();
  }
}

bool contains_head(const Log& log, const Head& head) {
  try {
    const auto frames = log.read(head.position);
    const auto bytes = frames->next();
    if (!bytes) return false;
    const Frame frame = Frame::parse(*bytes);
    if (frame.first() > head.position || is_pruned(log, head.position)) return false;
    Head reached = head;
    while (reached.position < frame.head().position) {
      reached.advance(frame.stored(reached.position + 1));
    }
    return reached == frame.head();
  } catch (const Undecodable&) {
    return false;
  }
}

}  // namespace partylog
