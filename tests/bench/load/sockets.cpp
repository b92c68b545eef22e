// Just enough of a WebSocket client to cost less than the server that it loads.

#include <deque>

#include <boost/asio/write.hpp>
#include <boost/endian/conversion.hpp>

#include "log/text/system_time.hpp"
#include "server/auth/tokens.hpp"
#include "server/net/addresses.hpp"
#include "server/net/open_files.hpp"
#include "tests/bench/load/tables.hpp"

namespace partylog::bench {
namespace {

namespace asio = boost::asio;
using server::Tcp;

class Player {
 public:
  using Listener = std::function<void(std::string_view message)>;

  Player(asio::io_context& loop, std::size_t number, Listener listener)
      : socket_(loop), listener_(std::move(listener)) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
    static const Secret secret{std::getenv(server::token_secret_variable)};
    const Time now = system_time();
    token_ = server::issue_token(uuid_of(number), now, now + std::chrono::hours{1}, secret, {});
  }

  /// Drops the last connection, if there was one.
  void connect(const Tcp::endpoint& server) {
    if (socket_.is_open()) socket_.set_option(asio::socket_base::linger{true, 0});
    socket_.close();
    received_.clear();
    is_upgraded_ = false;
    socket_.async_connect(server, [this](const boost::system::error_code& failure) {
      if (failure) throw server::NetError(failure);
      socket_.set_option(Tcp::no_delay{true});
      constexpr std::string_view upgrade =
          "GET /v1/socket HTTP/1.1\r\nHost: load\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
          "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
      asio::write(socket_, asio::buffer(upgrade));
      read();
    });
  }

  /// With a mask of zeros.
  void send(std::string_view text) {
    std::string frame = "\x81";
    if (text.size() >= long_form) frame += static_cast<char>(0x80U | long_form);
    if (text.size() >= long_form) frame += static_cast<char>(text.size() >> 8U);
    frame += static_cast<char>(text.size() | (text.size() < long_form ? 0x80U : 0));
    asio::write(socket_, asio::buffer(frame.append(4, '\0').append(text)));
  }

 private:
  static constexpr std::size_t long_form = 126;

  void read() {
    socket_.async_read_some(asio::buffer(room_), [this](const auto& failure, std::size_t bytes) {
      if (failure == asio::error::operation_aborted) return;
      if (failure) throw server::NetError(failure);
      received_.append(room_.data(), bytes);
      take_messages();
      read();
    });
  }

  void take_messages() {
    if (!is_upgraded_) {
      const std::size_t end = received_.find("\r\n\r\n");
      if (end == std::string::npos) return;
      if (!received_.starts_with("HTTP/1.1 101")) throw std::runtime_error(received_);
      received_.erase(0, end + 4);
      is_upgraded_ = true;
      send(fmt::format(R"({{"token":"{}"}})", token_));
    }
    std::string_view rest = received_;
    while (rest.size() >= 4) {
      const std::span<const std::uint8_t> head = as_bytes(rest);
      const std::size_t start = head[1] < long_form ? 2 : 4;
      const std::size_t size = start == 2 ? head[1] : boost::endian::load_big_u16(&head[2]);
      if (rest.size() < start + size) break;
      listener_(rest.substr(start, size));
      rest.remove_prefix(start + size);
    }
    received_.erase(0, received_.size() - rest.size());
  }

  Tcp::socket socket_;
  Listener listener_;
  std::string token_;
  std::array<char, 2048> room_{};
  std::string received_;
  bool is_upgraded_ = false;
};

Tcp::endpoint endpoint_of(const Load& load) {
  server::open_file_budget();  // It raises the limit.
  const auto address = server::HostAndPort::parse(load.address);
  return {asio::ip::make_address(address.host),
          static_cast<std::uint16_t>(std::stoi(address.port))};
}

bool is_welcome(std::string_view message) { return message.starts_with(R"({"type":"welcome")"); }

}  // namespace

void play_on_sockets(const Load& load) {
  asio::io_context loop{1};
  const Tcp::endpoint server = endpoint_of(load);
  std::deque<Player> players;
  std::vector<Table> tables;
  std::deque<std::size_t> idle;
  std::size_t welcomed = 0;
  std::size_t sent = 0;
  std::size_t answered = 0;
  const auto move = [&] {
    const Table::Move next = tables[idle.front()].next();
    idle.pop_front();
    ++sent;
    players[next.actor].send(next.line());
  };
  for (std::size_t number = 0; number < load.players; ++number) {
    if (number % Table::seats == 0) tables.emplace_back(idle.emplace_back(tables.size()));
    players.emplace_back(loop, number, [&, number](std::string_view message) {
      if (is_welcome(message)) ++welcomed;
      if (!message.starts_with(R"({"type":"answer")")) return;
      if (message.find(R"("ok":true)") == std::string_view::npos)
        throw std::runtime_error(std::string{message});
      ++answered;
      idle.push_back(number / Table::seats);
      if (sent < load.commands) move();
    });
    players.back().connect(server);
    while (welcomed + in_flight < number) loop.run_one();
  }
  while (welcomed < load.players) loop.run_one();
  announce("connected", welcomed);
  while (sent < std::min({in_flight, load.commands, tables.size()})) move();
  while (answered < load.commands) loop.run_one();
  announce("played", answered);
  std::cin.get();  // Leaving is no part of the load.
}

void storm(const Load& load) {
  asio::io_context loop{1};
  const Tcp::endpoint server = endpoint_of(load);
  std::deque<Player> players;
  std::size_t welcomed = 0;
  while (players.size() < load.players) {
    players.emplace_back(loop, players.size(), [&](std::string_view message) {
      welcomed += is_welcome(message) ? 1 : 0;
    });
  }
  announce("connected", 0);
  while (welcomed < load.commands) {
    for (Player& player : players) player.connect(server);
    for (const std::size_t all = welcomed + players.size(); welcomed < all;) loop.run_one();
    loop.poll();
  }
  announce("played", welcomed);
}

}  // namespace partylog::bench
