#include "server/cluster/link.hpp"

#include <boost/endian/arithmetic.hpp>

#include "server/limits.hpp"

namespace partylog::server {

PARTYLOG_DESCRIBE_ALL(Forwarded, number, service, player, operation, key, source, body, token_since)
PARTYLOG_DESCRIBE_ALL(Replied, number, status, body, retry_after, position, at, client_rate,
                      is_query)
PARTYLOG_DESCRIBE_ALL(DurableFrame, bytes)
PARTYLOG_DESCRIBE_ALL(PartyMessage, to, text)
BOOST_DESCRIBE_STRUCT(Farewell, (), ())

namespace {

using Direction = RecordCipher::Direction;
/// It comes before each record.
using RecordSize = boost::endian::little_uint32_t;

/// A record ends with the message that takes it past this.
constexpr std::size_t usual_record_bytes = std::size_t{256} << 10;

}  // namespace

const Service ping_service{
    "ping", [](const Call& /*call*/, const ReadContext& /*context*/) -> Plan { return Reply{}; }};

Link::Link(Transport transport, const Secret& cluster_key, const LinkLabel& label, Direction sends)
    : transport_(std::move(transport)),
      sealer_(cluster_key, label, sends),
      opener_(cluster_key, label,
              sends == Direction::to_edge ? Direction::to_owner : Direction::to_edge),
      most_record_bytes_(usual_record_bytes + (sends == Direction::to_edge
                                                   ? 2 * limits::message_bytes
                                                   : limits::reply_bytes)) {}

void Link::send(const LinkMessage& message) {
  packer_.add(message);
  if (packer_.size() > usual_record_bytes) seal_record();
  if (!std::exchange(will_write_, true))
    asio::post(transport_.get_executor(), [self = shared_from_this()] { self->write(); });
}

void Link::write() {
  seal_record();
  will_write_ = !transport_.flush();
  if (!will_write_) return;
  transport_.async_flush(
      [self = shared_from_this()](NetFailure /*failure*/, std::size_t /*none*/) { self->write(); });
}

void Link::seal_record() {
  if (packer_.size() == 0) return;
  std::string record;
  packer_.finish(record);
  sealer_.seal(record);
  const RecordSize size = static_cast<std::uint32_t>(record.size());
  transport_.write_some(std::array<asio::const_buffer, 2>{asio::buffer(size.data(), sizeof size),
                                                          asio::buffer(record)});
}

Task<> Link::receive(Duration patience, std::function<void(LinkMessage&)> take) {
  beast::flat_buffer bytes;
  for (NetFailure failure; !failure && take_records(bytes, take);) {
    transport_.expires_after(patience);
    const std::size_t read = co_await transport_.async_read_some(
        bytes.prepare(usual_record_bytes), asio::redirect_error(asio::use_awaitable, failure));
    bytes.commit(read);
  }
  close();
}

bool Link::take_records(beast::flat_buffer& bytes, const std::function<void(LinkMessage&)>& take) {
  for (RecordSize size; bytes.size() >= sizeof size; bytes.consume(sizeof size + size)) {
    auto* const start = static_cast<char*>(bytes.data().data());
    std::memcpy(size.data(), start, sizeof size);
    if (size > most_record_bytes_) return false;
    if (bytes.size() < sizeof size + size) break;
    std::optional<std::string_view> record = opener_.open({start + sizeof size, size.value()});
    if (!record) return false;
    LinkMessage message;
    try {
      for (Unpacker messages{*record}; messages.size() > 0; take(message)) messages.next(message);
    } catch (const Undecodable&) {
      return false;
    }
  }
  return true;
}

}  // namespace partylog::server
