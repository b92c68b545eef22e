#include "log/store/commit_reader.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include <fmt/format.h>

namespace partylog {
namespace {

// A reader in another process can briefly lag behind the writer, so it retries before it reports a
// short log as damage.
constexpr int attempts = 4;
constexpr std::chrono::milliseconds retry_delay{10};

/// An interrupted prune can leave frames from before the base, with gaps between them.
bool is_pruned(const Log& log, Position position) {
  try {
    return position < base_head_of(log).position;
  } catch (const DamageError&) {
    return false;  // A snapshot is then the only way to salvage the log.
  }
}

/// Whether an erasure has rewritten the log up to some position past `position`.
bool has_seal_after(const Log& log, Position position) {
  try {
    for (const auto frames = log.read(position + 1); const auto bytes = frames->next();) {
      if (Frame::parse(*bytes).is_sealed()) return true;
    }
    return false;
  } catch (const Undecodable&) {
    return false;
  }
}

/// The latest head up to `position` that the log stores. Only the end of a frame carries a hash.
Head stored_head_before(const Log& log, Position position) {
  const auto frame_at = [&](Position within) -> std::optional<Frame> {
    const auto frames = log.read(within);
    const auto bytes = frames->next();
    return bytes ? std::optional{Frame::parse(*bytes)} : std::nullopt;
  };
  try {
    std::optional<Frame> frame = frame_at(position);
    if (frame && frame->head().position != position) {
      const Position before = frame->first() - 1;
      frame = before < position ? frame_at(before) : std::nullopt;
      if (frame && frame->head().position != before) frame.reset();
    }
    // A base can be large, so it is the last resort.
    return frame ? frame->head() : base_of(log).head;
  } catch (const Undecodable& error) {
    throw DamageError(position, error.what());
  }
}

}  // namespace

CommitReader::CommitReader(Log& log, const Head& after) : log_(log), head_(after) {}

CommitReader CommitReader::starting_after(Log& log, Position position) {
  CommitReader reader{log, Head{}};
  reader.restart_at(position);
  reader.advance_to(position);
  return reader;
}

const Commit* CommitReader::next() { return advance() ? &commit() : nullptr; }

bool CommitReader::advance() {
  if (hashes_.empty() && !load_frame()) return false;
  head_ = {frame().head().log, head_.position + 1, hashes_.back()};
  hashes_.pop_back();
  return true;
}

const Commit& CommitReader::commit() {
  if (commit_.position != head_.position) decode_into(commit_);
  return commit_;
}

std::size_t CommitReader::decode_into(Commit& commit) {
  try {
    return frame_->read(head_.position, commit);
  } catch (const Undecodable& error) {
    throw DamageError(head_.position, fmt::format("the commit cannot be read ({})", error.what()));
  }
}

void CommitReader::skip_to(Position position) {
  // Reading this many is cheaper than a seek, even if each is a frame.
  constexpr std::int64_t few = 64;
  if (position < head_.position || position > head_.position + std::ssize(hashes_) + few)
    restart_at(position);
  advance_to(position);
}

void CommitReader::advance_to(Position position) {
  while (head_.position < position) {
    if (!advance()) throw DamageError(position, "the commit is missing");
  }
}

void CommitReader::restart_at(Position position) {
  hashes_.clear();
  has_read_ = false;
  frames_.reset();
  if (restart_within_frame(position)) return;
  const Head start = stored_head_before(log_, position);
  if (start.position > position) throw Pruned{};
  head_ = start;
}

bool CommitReader::restart_within_frame(Position position) try {
  std::unique_ptr<FrameCursor> frames = open_frames(position);
  const auto bytes = frames->next();
  if (!bytes) return false;
  Frame frame = Frame::parse(*bytes);
  const std::optional<Head> start = frame.start();
  if (!start || start->position >= position || !known_head_ || start->log != known_head_->log ||
      frame.head().position == position)
    return false;
  head_ = *start;
  check_chain(frame);
  take(std::move(frame));
  frames_ = std::move(frames);
  return true;
} catch (const Undecodable&) {
  return false;
} catch (const DamageError&) {
  return false;
}

std::unique_ptr<FrameCursor> CommitReader::open_frames(Position from) {
  // Read the known head before the frames. Otherwise a writer could move it past the last frame
  // that the cursor can see.
  try {
    known_head_ = log_.known_head();
  } catch (const Undecodable&) {
    known_head_.reset();
  }
  return log_.read(from);
}

void CommitReader::take(Frame frame) {
  if (frame_) {
    frame_->go_on_with(std::move(frame));
  } else {
    frame_.emplace(std::move(frame));
  }
  commit_.position = {};
  has_read_ = true;
}

bool CommitReader::load_frame() {
  for (int attempt = 1;; ++attempt) {
    try {
      std::optional<Frame> frame = fetch_frame();
      if (!frame) return false;
      check_chain(*frame);
      take(*std::move(frame));
      return true;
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
  if (!frames_) frames_ = open_frames(head_.position + 1);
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
  std::vector<Hash> hashes = frame.hashes_after(head_);
  if (hashes.empty()) fail("the commits do not match their hash");
  std::ranges::reverse(hashes);
  if (const Head end = frame.head(); known_head_ && known_head_->position > head_.position &&
                                     known_head_->position <= end.position) {
    const auto back =
        static_cast<std::size_t>(number(end.position) - number(known_head_->position));
    if (known_head_->log != end.log || known_head_->hash != hashes[back])
      fail("the commits do not match the head marker");
  }
  hashes_ = std::move(hashes);
}

void CommitReader::throw_if_rewritten() const {
  if (contains_head(log_, head_)) return;
  const Head base = base_of(log_).head;
  if (base.position > head_.position) throw Pruned{};
  if (base == head_) return;
  if (has_seal_after(log_, head_.position)) {
    // This throws if it is damage that has changed the hash.
    if (head_at(log_, head_.position) != head_) throw Rewritten{};
  }
  if (!has_read_ || base.position == head_.position) return;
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

Head base_head_of(const Log& log) {
  try {
    return log.base_head();
  } catch (const Undecodable& error) {
    throw DamageError(Position{1}, error.what());
  }
}

Position known_end(const Log& log) {
  try {
    return log.known_head().position;
  } catch (const Undecodable&) {
    return {};
  }
}

Head head_at(Log& log, Position position) {
  return CommitReader::starting_after(log, position).head();
}

Commit commit_at(Log& log, Position position) {
  CommitReader reader = CommitReader::starting_after(log, position - 1);
  if (!reader.advance()) throw DamageError(position, "the commit is missing");
  return reader.commit();
}

Time time_near(const Log& log, Position position) {
  try {
    const auto frames = log.read(position);
    FrameReader reader{Frame::parse(frames->next().value_or(""))};
    Commit commit;
    reader.read(std::clamp(position, reader.frame().first(), reader.frame().head().position),
                commit);
    return commit.at;
  } catch (const Undecodable&) {
    return Time::min();
  }
}

std::optional<Time> time_of_commit(const Log& log, Position position) {
  if (position <= base_head_of(log).position) return std::nullopt;
  const Time at = time_near(log, position);
  return at == Time::min() ? std::nullopt : std::optional{at};
}

void check_not_restored(const Log& log, const Cursor& cursor) {
  if (!cursor.at || time_of_commit(log, cursor.position).value_or(*cursor.at) == cursor.at) return;
  throw InputError(fmt::format(
      "the log has another commit at {} than the cursor saw, as after a restore; rebuild what you "
      "keep from the present state, and follow from now on",
      number(cursor.position)));
}

std::optional<Commit> find_last(Log& log, Position last,
                                const std::function<bool(const Commit&)>& is_wanted) {
  const Position base = base_of(log).head.position;
  std::optional<Commit> found;
  for (std::int64_t stride = 1; !found && last > base; stride *= 2) {
    const Position after = std::max(last - stride, base);
    CommitReader reader = CommitReader::starting_after(log, after);
    while (reader.head().position < last && reader.advance()) {
      if (const Commit& commit = reader.commit(); is_wanted(commit)) found = commit;
    }
    last = after;
  }
  return found;
}

bool contains_head(const Log& log, const Head& head) {
  try {
    const auto frames = log.read(head.position);
    const auto bytes = frames->next();
    if (!bytes) return false;
    const Frame frame = Frame::parse(*bytes);
    if (frame.first() > head.position || is_pruned(log, head.position)) return false;
    // A sealed frame also ends at its hash without the seal, but no reader can go on from that.
    if (head.position == frame.head().position) return head == frame.head();
    return head.log == frame.head().log && !frame.hashes_after(head).empty();
  } catch (const Undecodable&) {
    return false;
  }
}

}  // namespace partylog
