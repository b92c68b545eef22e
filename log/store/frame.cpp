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
/// Each run of this many can be decoded without those before it.
constexpr std::size_t run_commits = 64;
/// Less than this gains little by itself. RocksDB compresses small frames together.
constexpr std::size_t least_to_compress = 1024;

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
  constexpr std::size_t header_words = 50;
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
    Frame frame;
    frame.head_ = head;
    frame.generation_ = Generation{in.getGeneration()};
    if (in.hasSeal()) copy_exactly(in.getSeal(), frame.seal_.emplace());
    if (in.hasPrevious()) {
      Block block{{},
                  std::string{as_text(in.getCompressed())},
                  std::string{as_text(in.getPlain())},
                  in.getIsTail()};
      copy_exactly(in.getPrevious(), block.previous);
      frame.count_ = in.getCount();
      frame.commits_ = std::move(block);
    } else {
      Messages messages{in.getFormat(), std::string{as_text(in.getCommits())}};
      std::size_t end = 0;
      for (const std::uint32_t size : in.getSizes()) messages.ends.push_back(end += size);
      frame.count_ = end == messages.bytes.size() ? std::ssize(messages.ends) : 0;
      frame.commits_ = std::move(messages);
    }
    if (frame.count_ == 0 ||
        frame.count_ > std::min<std::int64_t>(number(head.position), most_commits))
      throw Undecodable("its sizes do not add up");
    return frame;
  });
}

std::string Frame::bytes() const {
  const auto* block = std::get_if<Block>(&commits_);
  const auto* messages = std::get_if<Messages>(&commits_);
  const std::size_t payload =
      block != nullptr ? block->compressed.size() + block->plain.size()
                       : messages->bytes.size() + messages->ends.size() * sizeof(std::uint32_t);
  const int format = block != nullptr ? format_version : messages->format;
  return serialize<schema::Frame>(format, head_, payload, [&](schema::Frame::Builder out) {
    out.setGeneration(number(generation_));
    if (seal_) out.setSeal(as_data(*seal_));
    if (block != nullptr) {
      out.setPrevious(as_data(block->previous));
      out.setCount(static_cast<std::uint32_t>(count_));
      out.setIsTail(block->is_tail);
      out.setCompressed(as_data(as_bytes(block->compressed)));
      out.setPlain(as_data(as_bytes(block->plain)));
      return;
    }
    auto sizes = out.initSizes(static_cast<unsigned>(count_));
    for (unsigned index = 0; index < sizes.size(); ++index)
      sizes.set(index, static_cast<std::uint32_t>(messages->at(index).size()));
    out.setCommits(as_data(as_bytes(messages->bytes)));
  });
}

void Frame::seal(const Hash& original) {
  seal_ = sha256({as_text(head_.hash), as_text(original)});
  head_.hash = original;
}

void Frame::drop_through(Position position) {
  if (position < first()) return;
  if (auto* messages = std::get_if<Messages>(&commits_)) {
    const auto kept = messages->ends.begin() + static_cast<std::ptrdiff_t>(index_of(position + 1));
    const std::size_t dropped_bytes = *std::prev(kept);
    messages->bytes.erase(0, dropped_bytes);
    messages->ends.erase(messages->ends.begin(), kept);
    for (std::size_t& end : messages->ends) end -= dropped_bytes;
    count_ = std::ssize(messages->ends);
    return;
  }
  // A new seal must not hide damage.
  const Block& block = std::get<Block>(commits_);
  const Hash own = hash_of(block);
  if (!ends_at(own)) throw Undecodable("the commits do not match their hash");
  const Head start{head_.log, position, block.inner_hash(own)};
  FrameReader reader{*this};
  FrameBuilder builder;
  for (Commit commit; position < head_.position; builder.add(commit))
    reader.read(position = position + 1, commit);
  Frame tail = builder.finish(start, generation_);
  std::get<Block>(tail.commits_).is_tail = true;
  tail.head_.hash = tail.hash_of(std::get<Block>(tail.commits_));
  tail.seal(head_.hash);
  *this = std::move(tail);
}

std::optional<Head> Frame::start() const {
  const auto* block = std::get_if<Block>(&commits_);
  if (block == nullptr) return std::nullopt;
  return Head{head_.log, first() - 1, block->previous};
}

bool Frame::is_sealed() const {
  const auto* block = std::get_if<Block>(&commits_);
  return block != nullptr && block->is_tail ? block->previous != head_.hash : seal_.has_value();
}

std::vector<Hash> Frame::hashes_after(const Head& start) const {
  if (start.position >= head_.position) return {};
  std::vector<Hash> hashes(index_of(head_.position) - index_of(start.position + 1) + 1);
  Hash reached = start.hash;
  if (const auto* block = std::get_if<Block>(&commits_)) {
    reached = hash_of(*block);
    const Hash within = block->inner_hash(reached);
    if (start.hash != (start.position < first() ? block->previous : within)) return {};
    std::ranges::fill(hashes, within);
  } else {
    for (std::size_t index = index_of(start.position + 1); Hash& hash : hashes)
      hash = reached = sha256({as_text(reached), std::get<Messages>(commits_).at(index++)});
  }
  if (!ends_at(reached)) return {};
  hashes.back() = head_.hash;
  return hashes;
}

std::string_view Frame::Messages::at(std::size_t index) const {
  const std::size_t start = index == 0 ? 0 : ends[index - 1];
  return std::string_view{bytes}.substr(start, ends[index] - start);
}

Hash Frame::hash_of(const Block& block) const {
  const std::array numbers{number(head_.position), count_, std::int64_t{block.is_tail ? 1 : 0},
                           std::int64_t{std::ssize(block.compressed)}};
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof numbers>>(numbers);
  return sha256(
      {as_text(block.previous), as_text(head_.log), as_text(bytes), block.compressed, block.plain});
}

bool Frame::ends_at(const Hash& reached) const {
  return reached == head_.hash ||
         (seal_ && seal_ == sha256({as_text(reached), as_text(head_.hash)}));
}

std::size_t FrameBuilder::add(const Commit& commit) {
  if (count_ % run_commits == 0 && count_ > 0) packer_.restart(restarts_);
  if (count_++ == 0) {
    const auto* started = commit.events.empty() ? nullptr : commit.events.front().as<Started>();
    started_ = started != nullptr ? started->log : LogId{};
  }
  return packer_.add(commit);
}

bool FrameBuilder::full() const { return count_ >= most_commits || packer_.size() >= most_bytes; }

Frame FrameBuilder::finish(const Head& previous, Generation generation) {
  const std::size_t noise = packer_.noise_size();
  block_ = restarts_.bytes();
  restarts_.clear();
  packer_.finish(block_);
  Frame::Block block{previous.hash};
  std::string_view rest = block_;
  if (const std::size_t regular = rest.size() - noise; regular >= least_to_compress) {
    if (!compressor_) compressor_.emplace(Compressor::Checksum::without);
    block.compressed = compressor_->compress(rest.substr(0, regular));
    rest.remove_prefix(regular);
  }
  block.plain = rest;

  Frame frame;
  frame.count_ = static_cast<std::int64_t>(std::exchange(count_, 0));
  frame.generation_ = generation;
  frame.head_ = {previous.position == Position{} ? started_ : previous.log,
                 previous.position + frame.count_};
  frame.head_.hash = frame.hash_of(block);
  frame.commits_ = std::move(block);
  return frame;
}

std::size_t FrameReader::read(Position position, Commit& commit) {
  const std::size_t index = frame_.index_of(position);
  std::size_t bytes = 0;
  if (const auto* messages = std::get_if<Frame::Messages>(&frame_.commits_)) {
    decode(messages->at(index), commit);
    bytes = messages->at(index).size();
  } else {
    bytes = unpack(index, commit);
  }
  if (commit.format < 1 || commit.format > format_version) throw Undecodable("an unknown format");
  commit.position = position;
  return bytes;
}

FrameReader::Unpacking::Unpacking(std::string bytes, std::size_t count) : block(std::move(bytes)) {
  ColumnReader rest{block};
  while (restarts.size() < (count - 1) / run_commits) {
    restarts.push_back(rest);
    for (int column = 0; column < 3; ++column) rest.number();
  }
  commits = start.emplace(rest.rest);
  if (!rest.rest.empty()) throw Undecodable("bytes after the last commit");
}

std::size_t FrameReader::unpack(std::size_t index, Commit& commit) {
  const auto count = static_cast<std::size_t>(frame_.count_);
  // It is put back only on success, since a failure leaves it in the middle of a commit.
  std::unique_ptr<Unpacking> unpacking = std::move(unpacking_);
  if (!unpacking) {
    const auto& block = std::get<Frame::Block>(frame_.commits_);
    unpacking = std::make_unique<Unpacking>(
        (block.compressed.empty() ? "" : decompressor_.decompress(block.compressed)) + block.plain,
        count);
  }
  auto& [block, restarts, start, commits, next] = *unpacking;
  if (const std::size_t run = index / run_commits; next > index || next <= run * run_commits) {
    ColumnReader place = run > 0 ? restarts[run - 1] : ColumnReader{};
    commits = run > 0 ? start->restarted(place) : start;
    next = run * run_commits;
  }
  std::size_t bytes = 0;
  for (; next <= index; ++next) bytes = commits->next(commit);
  if (next == count && commits->size() > 0) throw Undecodable("bytes after the last commit");
  unpacking_ = std::move(unpacking);
  return bytes;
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
