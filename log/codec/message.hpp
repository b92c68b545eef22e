#pragma once

// Single Cap'n Proto messages in packed form, built and read without allocating when small.

#include <string>
#include <string_view>

#include <capnp/any.h>
#include <capnp/message.h>
#include <kj/function.h>

#include "log/codec/undecodable.hpp"

namespace partylog {

/// Borrows its thread's scratch space, so a thread can have only one at a time.
class MessageBuilder : public capnp::MallocMessageBuilder {
 public:
  MessageBuilder();

  void pack_onto(std::string& out);
};

/// Takes one message off the front of `bytes` and passes its root to `read`. Cap'n Proto validates
/// lazily, so what it throws inside `read` becomes `Undecodable` too.
void read_packed(std::string_view& bytes, kj::FunctionParam<void(capnp::AnyStruct::Reader)> read);

}  // namespace partylog
