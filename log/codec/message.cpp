#include "log/codec/message.hpp"

#include <array>

#include <capnp/serialize-packed.h>
#include <kj/io.h>

#include "log/codec/hash.hpp"

namespace partylog {
namespace {

using Scratch = std::array<capnp::word, 512>;

// MallocMessageBuilder needs zeroed scratch space, and zeroes it again when it is destroyed.
kj::ArrayPtr<capnp::word> zeroed_scratch() {
  static thread_local Scratch words{};
  return {words.data(), words.size()};
}

}  // namespace

MessageBuilder::MessageBuilder() : MallocMessageBuilder(zeroed_scratch()) {}

void MessageBuilder::pack_onto(std::string& out) {
  constexpr std::size_t most_bytes_a_word = 10;
  const std::size_t room = (capnp::computeSerializedSizeInWords(*this) + 1) * most_bytes_a_word;
  const std::size_t start = out.size();
  out.resize(start + room);
  kj::ArrayOutputStream packed{kj::arrayPtr(&out[start], room).asBytes()};
  capnp::writePackedMessage(packed, *this);
  out.resize(start + packed.getArray().size());
}

void read_packed(std::string_view& bytes, kj::FunctionParam<void(capnp::AnyStruct::Reader)> read) {
  static thread_local Scratch words;
  // Packing shrinks a run of zeroes by at most 1,024 times, so a message that claims more is
  // forged.
  constexpr std::size_t largest_message = std::size_t{1} << 30;
  const std::size_t most_bytes = std::min(largest_message, bytes.size() * 1024);
  kj::ArrayInputStream in{{as_bytes(bytes).data(), bytes.size()}};
  try {
    capnp::PackedMessageReader message{in,
                                       {.traversalLimitInWords = most_bytes / sizeof(capnp::word)},
                                       {words.data(), words.size()}};
    read(message.getRoot<capnp::AnyStruct>());
  } catch (const kj::Exception& error) {
    throw Undecodable(error.getDescription().cStr());
  }
  bytes.remove_prefix(bytes.size() - in.tryGetReadBuffer().size());
}

}  // namespace partylog
