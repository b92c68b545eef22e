#include "log/store/frame.hpp"

#include <cstring>

#include <capnp/message.h>
#include <capnp/serialize.h>
#include <fmt/format.h>
#include <kj/io.h>

#include <partylog/log/log.hpp>

#include "log/codec/encoding.hpp"
#include "log/schema.capnp.h"

namespace partylog {
namespace {

constexpr std::size_t most_commits = 2048;
constexpr std::size_t most_bytes = std::size_t{256} << 10;

capnp::Data::Reader as_data(std::span<const std::uint8_t> bytes) {
  return {bytes.data(), bytes.size()};
}

void copy_exactly(capnp::Data::Reader from, std::span<std::uint8_t> to) {
  if (from.size() != to.size()) throw Undecodable("an id or hash of the wrong size");
  std::ranges::copy(from, to.begin());
}

void write_head(const Head& head, schema::Head::Builder out) {
  out.setLog(as_data(head.log));
  out.setPosition(number(head.position));
  out.setHash(as_data(head.hash));
}

Head read_head(schema::Head::Reader in) {
  Head head{.position = Position{in.getPosition()}};
  copy_exactly(in.getLog(), head.log);
  copy_exactly(in.getHash(), head.hash);
  return head;
}

/// `fill` writes the fields other than the format and the head.
template <class Root>
std::string serialize(int format, const Head& head, std::size_t payload_bytes, auto fill) {
  constexpr std::size_t header_words = 40;
  capnp::MallocMessageBuilder message{
      static_cast<unsigned>(payload_bytes / sizeof(capnp::word) + header_words)};
  auto root = message.initRoot<Root>();
  root.setFormat(static_cast<std::uint16_t>(format));
  write_head(head, root.initHead());
  fill(root);
  std::string bytes(capnp::computeSerializedSizeInWords(message) * sizeof(capnp::word), '\0');
  kj::ArrayOutputStream out{kj::arrayPtr(bytes.data(), bytes.size()).asBytes()};
  capnp::writeMessage(out, message);
  return bytes;
}

template <class Root>
auto deserialize(std::string_view bytes, auto read) {
  if (bytes.empty() || bytes.size() % sizeof(capnp::word) != 0) throw Undecodable("cut short");
  // Cap'n Proto needs aligned input, which no store promises.
  auto words = kj::heapArray<capnp::word>(bytes.size() / sizeof(capnp::word));
  std::memcpy(words.asBytes().begin(), bytes.data(), bytes.size());
  try {
    capnp::FlatArrayMessageReader message{words, {.traversalLimitInWords = 2 * words.size()}};
    if (message.getEnd() != words.end()) throw Undecodable("bytes after its end");
    const auto root = message.getRoot<Root>();
    if (root.getFormat() > format_version) throw newer_format(root.getFormat());
    return read(root, read_head(root.getHead()));
  } catch (const kj::Exception& error) {
    throw Undecodable(error.getDescription().cStr());
  }
}

}  // namespace

StoreError newer_format(int format) {
  return StoreError{fmt::format(
      "the log is in format {}, and partylog {} reads up to format {}; use a newer partylog",
      format, release(), format_version)};
}

Frame Frame::parse(std::string_view bytes) {
  return deserialize<schema::Frame>(bytes, [](schema::Frame::Reader in, const Head& head) {
    Frame frame{head, Generation{in.getGeneration()}};
    frame.format_ = in.getFormat();
    if (in.hasSeal()) copy_exactly(in.getSeal(), frame.seal_.emplace());
    frame.commits_ = as_text(in.getCommits());
    std::size_t end = 0;
    for (const std::uint32_t size : in.getSizes()) frame.ends_.push_back(end += size);
    if (frame.empty() || end != frame.commits_.size() ||
        std::ssize(frame.ends_) > number(head.position)) {
      throw Undecodable("its sizes do not add up");
    }
    return frame;
  });
}

std::string Frame::bytes() const {
  const std::size_t payload = commits_.size() + ends_.size() * sizeof(std::uint32_t);
  return serialize<schema::Frame>(format_, head_, payload, [&](schema::Frame::Builder out) {
    out.setGeneration(number(generation_));
    auto sizes = out.initSizes(static_cast<unsigned>(ends_.size()));
    for (unsigned index = 0; index < sizes.size(); ++index) {
      sizes.set(index, static_cast<std::uint32_t>(stored(first() + index).size()));
    }
    if (seal_) out.setSeal(as_data(*seal_));
    out.setCommits(as_data(as_bytes(commits_)));
  });
}

void Frame::reserve(std::size_t bytes) { commits_.reserve(std::min(bytes, 2 * most_bytes)); }

void Frame::add(const Commit& commit) {
  if (head_.position == Position{} && !commit.events.empty()) {
    if (const auto* started = commit.events.front().as<Started>()) head_.log = started->log;
  }
  const std::size_t start = commits_.size();
  format_ = std::max(format_, commit.format);
  encode(commit, commits_);
  ends_.push_back(commits_.size());
  head_.advance(std::string_view{commits_}.substr(start));
}

void Frame::add_stored(std::string_view commit, const LogId& log, int format) {
  format_ = std::max(format_, format);
  if (head_.position == Position{}) head_.log = log;
  commits_ += commit;
  ends_.push_back(commits_.size());
  head_.advance(commit);
}

void Frame::seal(const Hash& original) {
  seal_ = sha256({as_text(head_.hash), as_text(original)});
  head_.hash = original;
}

bool Frame::ends_at(const Head& reached) const {
  return reached == head_ ||
         (seal_ && seal_ == sha256({as_text(reached.hash), as_text(head_.hash)}));
}

void Frame::drop_through(Position position) {
  if (position < first()) return;
  const auto kept = ends_.begin() + (number(position) - number(first()) + 1);
  const std::size_t dropped_bytes = *std::prev(kept);
  commits_.erase(0, dropped_bytes);
  ends_.erase(ends_.begin(), kept);
  for (std::size_t& end : ends_) end -= dropped_bytes;
}

bool Frame::full() const { return ends_.size() >= most_commits || commits_.size() >= most_bytes; }

std::string_view Frame::stored(Position position) const {
  const auto index = static_cast<std::size_t>(number(position) - number(first()));
  const std::size_t start = index == 0 ? 0 : ends_[index - 1];
  return std::string_view{commits_}.substr(start, ends_[index] - start);
}

Base Base::parse(std::string_view bytes) {
  return deserialize<schema::Base>(bytes, [](schema::Base::Reader in, const Head& head) {
    return Base{head, std::string{as_text(in.getSnapshot())}, in.getFormat()};
  });
}

std::string Base::bytes() const {
  return serialize<schema::Base>(format, head, snapshot.size(), [&](schema::Base::Builder out) {
    out.setSnapshot(as_data(as_bytes(snapshot)));
  });
}

}  // namespace partylog
