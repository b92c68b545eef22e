#pragma once

#include <functional>
#include <memory>

#include <boost/asio/ssl/context.hpp>
#include <boost/beast/websocket/teardown.hpp>

#include "server/net/beast.hpp"

namespace partylog::server {

using TlsContext = asio::ssl::context;

/// A server's certificate chain and private key, from PEM files. Throws `InputError`.
TlsContext tls_context(const std::string& certificate, const std::string& key);

/// A connection's bytes, with or without TLS. It is one stream type for both, so that Beast is
/// compiled only once.
class Transport {
 public:
  using executor_type = beast::tcp_stream::executor_type;

  /// `tls` is null for plain TCP, and need not outlive this call.
  Transport(Tcp::socket socket, TlsContext* tls);

  /// Does nothing without TLS. Throws `NetError`.
  Task<> handshake();

  beast::tcp_stream& next_layer() { return *tcp_; }
  executor_type get_executor() { return tcp_->get_executor(); }

  template <class Buffers, class Token>
  auto async_read_some(const Buffers& buffers, Token&& token) {
    const auto start = [this](auto handler, const Buffers& into) {
      if (!tls_) return tcp_->async_read_some(into, std::move(handler));
      const auto has_room = [](asio::mutable_buffer buffer) { return buffer.size() > 0; };
      const auto end = asio::buffer_sequence_end(into);
      // NOLINTNEXTLINE(readability-qualified-auto): it is a pointer only for some kinds of buffers.
      const auto first = std::find_if(asio::buffer_sequence_begin(into), end, has_room);
      decrypt(first != end ? asio::mutable_buffer{*first} : asio::mutable_buffer{},
              erased(std::move(handler)));
    };
    return asio::async_initiate<Token, Signature>(start, token, buffers);
  }

  template <class Buffers, class Token>
  auto async_write_some(const Buffers& buffers, Token&& token) {
    const auto start = [this](auto handler, const Buffers& from) {
      if (!tls_) return tcp_->async_write_some(from, std::move(handler));
      // Otherwise a header and its body would each be a TLS record, and a packet.
      std::vector<char> record(std::min(asio::buffer_size(from), record_bytes));
      asio::buffer_copy(asio::buffer(record), from);
      encrypt(std::move(record), erased(std::move(handler)));
    };
    return asio::async_initiate<Token, Signature>(start, token, buffers);
  }

  /// Ends a WebSocket. Its closing handshake has already shown that nothing was cut off.
  template <class Handler>
  friend void async_teardown(beast::role_type role, Transport& transport, Handler&& handler) {
    beast::websocket::async_teardown(role, transport.tcp_->socket(),
                                     std::forward<Handler>(handler));
  }

 private:
  using Signature = void(boost::system::error_code, std::size_t);
  struct Tls;
  static constexpr std::size_t record_bytes = std::size_t{16} << 10;

  template <class Handler>
  static std::function<Signature> erased(Handler handler) {
    return [held = std::make_shared<Handler>(std::move(handler))](boost::system::error_code failure,
                                                                  std::size_t bytes) {
      std::move (*held)(failure, bytes);
    };
  }

  void decrypt(asio::mutable_buffer into, std::function<Signature> done);
  void encrypt(std::vector<char> bytes, std::function<Signature> done);

  std::shared_ptr<beast::tcp_stream> tcp_;
  /// Null without TLS.
  std::shared_ptr<Tls> tls_;
};

}  // namespace partylog::server
