#pragma once

#include <memory>
#include <string>

#include <boost/asio/compose.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/beast/websocket/teardown.hpp>

#include "server/net/beast.hpp"
#include "server/net/traffic.hpp"

namespace partylog::server {

using TlsContext = asio::ssl::context;
using NetFailure = boost::system::error_code;

/// A server's certificate chain and private key, from PEM files. Throws `InputError`.
TlsContext tls_context(const std::string& certificate, const std::string& key);

/// A connection's bytes, with or without TLS. It is one stream type for both, so that Beast is
/// compiled only once. OpenSSL works on the socket itself, so an idle connection holds no buffer.
///
/// `write_some` only collects bytes, and `flush` sends them together. A failure to send closes the
/// connection, which the next read reports.
class Transport {
 public:
  using executor_type = Tcp::socket::executor_type;

  /// It keeps `mark` for as long as it lives.
  explicit Transport(Tcp::socket socket, LiveCounter::Mark mark = {});
  Transport(Transport&&) noexcept = default;
  Transport& operator=(Transport&&) = delete;
  ~Transport() {
    if (state_) close();
  }

  /// `context` need not outlive this call. A client gives the `server` that it expects.
  void use_tls(TlsContext& context, const std::string& server = {});
  /// Call it first, once the socket is connected. Throws `NetError`.
  Task<> handshake();

  Tcp::socket& next_layer() { return state_->socket; }
  executor_type get_executor() { return state_->socket.get_executor(); }

  /// Closes the connection after `time`, unless one of these two is called before.
  void expires_after(Steady::duration time);
  void expires_never() { state_->deadline = Steady::time_point::max(); }
  void close() noexcept { state_->close(); }

  template <class Buffers, class Token>
  auto async_read_some(const Buffers& buffers, Token&& token) {
    const auto start = [this](auto handler, const Buffers& into) {
      if (!state_->tls) return state_->socket.async_read_some(into, std::move(handler));
      const auto has_room = [](asio::mutable_buffer buffer) { return buffer.size() > 0; };
      const auto end = asio::buffer_sequence_end(into);
      // NOLINTNEXTLINE(readability-qualified-auto): it is a pointer only for some kinds of buffers.
      const auto first = std::find_if(asio::buffer_sequence_begin(into), end, has_room);
      const auto room = first != end ? asio::mutable_buffer{*first} : asio::mutable_buffer{};
      repeat(state_, [room](State& state) { return state.decrypt(room); }, std::move(handler));
    };
    return asio::async_initiate<Token, Signature>(start, token, buffers);
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers) {
    std::string& unsent = state_->unsent;
    if (unsent.empty()) unsent.swap(spare_buffer());
    const std::size_t bytes = asio::buffer_size(buffers);
    unsent.resize(unsent.size() + bytes);
    return asio::buffer_copy(asio::buffer(unsent.data() + unsent.size() - bytes, bytes), buffers);
  }
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, NetFailure& failure) {
    failure = {};
    return write_some(buffers);
  }
  std::size_t unsent() const { return state_->unsent.size() - state_->sent; }

  /// Sends what it can without waiting. False if some is left.
  bool flush() { return !state_->send().wait; }

  /// It sends what was collected before, too.
  template <class Buffers, class Token>
  auto async_write_some(const Buffers& buffers, Token&& token) {
    const auto start = [this](auto handler, const Buffers& from) {
      const auto send = [bytes = write_some(from)](State& state) {
        Attempt attempt = state.send();
        attempt.bytes = attempt.failure ? 0 : bytes;
        return attempt;
      };
      repeat(state_, send, std::move(handler));
    };
    return asio::async_initiate<Token, Signature>(start, token, buffers);
  }
  template <class Token>
  auto async_flush(Token&& token) {
    return async_write_some(asio::const_buffer{}, std::forward<Token>(token));
  }

  // Beast writes only to a stream that declares these. Nothing calls them.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, NetFailure& failure);

  /// Ends a WebSocket. Its closing handshake has already shown that nothing was cut off.
  template <class Handler>
  friend void async_teardown(beast::role_type role, Transport& transport, Handler&& handler) {
    beast::websocket::async_teardown(role, transport.next_layer(), std::forward<Handler>(handler));
  }

 private:
  using Signature = void(NetFailure, std::size_t);

  /// What came of an operation that does not block.
  struct Attempt {
    NetFailure failure{};
    std::size_t bytes = 0;
    /// If set, it has to be repeated once the socket is ready for this.
    std::optional<Tcp::socket::wait_type> wait{};
  };

  /// Each operation holds on to this, since it may end after the transport has gone.
  struct State {
    Tcp::socket socket;
    LiveCounter::Mark mark;
    asio::steady_timer timer{socket.get_executor(), Steady::time_point::max()};
    Steady::time_point deadline = Steady::time_point::max();
    /// Null without TLS.
    std::unique_ptr<SSL, decltype(&SSL_free)> tls{nullptr, SSL_free};
    /// Of these, the first `sent` have gone.
    std::string unsent{};
    std::size_t sent = 0;

    Attempt with_tls(const auto& call);
    Attempt decrypt(asio::mutable_buffer into);
    Attempt send();
    void close() noexcept;
  };

  /// Calls `handler` once `attempt` has no more to wait for, and never within this call.
  template <class Try, class Handler>
  static void repeat(const std::shared_ptr<State>& state, Try attempt, Handler handler) {
    const Attempt made = attempt(*state);
    if (!made.wait) {
      asio::post(state->socket.get_executor(), [made, done = std::move(handler)]() mutable {
        std::move(done)(made.failure, made.bytes);
      });
      return;
    }
    state->socket.async_wait(
        *made.wait, [state, attempt, done = std::move(handler)](NetFailure /*closed*/) mutable {
          repeat(state, attempt, std::move(done));
        });
  }

  /// Most sends end at once, so the connections of a thread can take turns with one buffer.
  static std::string& spare_buffer();
  static void watch_deadline(const std::shared_ptr<State>& state);

  std::shared_ptr<State> state_;
};

}  // namespace partylog::server
