#pragma once

#include <deque>
#include <utility>

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/websocket.hpp>

#include <partylog/client/client.hpp>

/// Carries out a client's actions over Boost.Beast, without TLS. An engine's own WebSocket takes
/// its place in a game.
class BeastLink {
 public:
  /// `client` must outlive it.
  BeastLink(partylog::client::Client& client, std::string host, std::string port,
            std::function<std::string()> token)
      : client_(client), host_(std::move(host)), port_(std::move(port)), token_(std::move(token)) {}

  /// One frame of the game, which waits for the network for up to `wait`.
  void update(std::chrono::milliseconds wait = {}) {
    loop_.run_one_for(wait);
    loop_.poll();
    client_.poll(std::chrono::steady_clock::now());
    while (auto action = client_.next_action())
      std::visit([this](auto& each) { this->carry_out(std::move(each)); }, *action);
  }

 private:
  using Tcp = boost::asio::ip::tcp;
  using Addresses = Tcp::resolver::results_type;
  using Failure = boost::system::error_code;
  struct Socket {
    boost::beast::websocket::stream<Tcp::socket> stream;
    Tcp::resolver resolver{stream.get_executor()};
    boost::beast::flat_buffer received{};
    std::deque<std::string> unsent{};
  };

  /// A handler that calls `then` only after a success, and only while this is the socket in use.
  template <class... Results>
  std::function<void(Failure, Results...)> step(const auto& then) {
    return [this, own = socket_, then](Failure failure, const Results&... results) {
      if (own != socket_) return;
      failure ? client_.closed(own->stream.reason().reason.c_str()) : then(results...);
    };
  }

  void carry_out(partylog::client::action::GetToken /*get*/) { client_.set_token(token_()); }

  void carry_out(partylog::client::action::Open open) {
    socket_ = std::make_shared<Socket>(Socket{decltype(Socket::stream){loop_}});
    const auto listen = step([this] {
      client_.opened();
      read();
    });
    const auto upgrade =
        step<Tcp::endpoint>([this, open, listen](const Tcp::endpoint& /*reached*/) {
          socket_->stream.async_handshake(host_ + ":" + port_, open.path, listen);
        });
    socket_->resolver.async_resolve(
        host_, port_, step<Addresses>([this, upgrade](const Addresses& addresses) {
          boost::asio::async_connect(socket_->stream.next_layer(), addresses, upgrade);
        }));
  }

  void carry_out(partylog::client::action::Send send) {
    socket_->unsent.push_back(std::move(send.text));
    if (socket_->unsent.size() == 1) write();
  }

  void carry_out(partylog::client::action::Close /*close*/) {
    if (socket_) boost::beast::close_socket(std::exchange(socket_, nullptr)->stream.next_layer());
  }

  void read() {
    socket_->stream.async_read(
        socket_->received, step<std::size_t>([this](std::size_t size) {
          client_.received({static_cast<const char*>(socket_->received.data().data()), size});
          socket_->received.consume(size);
          read();
        }));
  }

  void write() {
    socket_->stream.async_write(boost::asio::buffer(socket_->unsent.front()),
                                step<std::size_t>([this](std::size_t /*size*/) {
                                  socket_->unsent.pop_front();
                                  if (!socket_->unsent.empty()) write();
                                }));
  }

  partylog::client::Client& client_;
  std::string host_;
  std::string port_;
  std::function<std::string()> token_;
  boost::asio::io_context loop_;
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> work_{
      loop_.get_executor()};
  std::shared_ptr<Socket> socket_;
};
