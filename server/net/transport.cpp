#include "server/net/transport.hpp"

#include <boost/asio/ssl/error.hpp>
#include <fmt/format.h>

#include "log/text/text.hpp"
#include "server/net/files.hpp"

namespace partylog::server {
namespace {

constexpr std::size_t longest_pem = std::size_t{1} << 20;

void load_pem(std::string_view flag, const std::string& path, std::string_view content,
              const std::function<void(asio::const_buffer)>& use) {
  naming(flag, [&] {
    try {
      use(asio::buffer(without_byte_order_mark(file_start(path, longest_pem))));
    } catch (const NetError& error) {
      throw InputError(fmt::format("{} does not hold {} in PEM: {}", quoted_input(path), content,
                                   error.code().message()));
    }
  });
}

}  // namespace

TlsContext tls_context(const std::string& certificate, const std::string& key) {
  TlsContext context{TlsContext::tls_server};
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  // Otherwise OpenSSL asks at the terminal for an encrypted key's password.
  context.set_password_callback([](std::size_t, TlsContext::password_purpose) { return ""; });
  load_pem("--tls-key", key, "an unencrypted private key",
           [&](asio::const_buffer pem) { context.use_private_key(pem, TlsContext::pem); });
  load_pem("--tls-cert", certificate, "a certificate",
           [&](asio::const_buffer pem) { context.use_certificate_chain(pem); });
  if (SSL_CTX_check_private_key(context.native_handle()) != 1)
    throw InputError("--tls-key: it is not the key of the certificate in --tls-cert");
  return context;
}

Transport::Transport(Tcp::socket socket, LiveCounter::Mark mark)
    : state_(std::make_shared<State>(std::move(socket), std::move(mark))) {}

void Transport::use_tls(TlsContext& context, const std::string& server) {
  state_->tls.reset(SSL_new(context.native_handle()));
  SSL* const tls = state_->tls.get();
  if (tls == nullptr || SSL_set_fd(tls, state_->socket.native_handle()) != 1 ||
      (!server.empty() && SSL_set1_host(tls, server.c_str()) != 1))
    throw NetError(asio::error::no_memory);
  SSL_set_mode(tls, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE |
                        SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  SSL_set_options(tls, SSL_OP_NO_RENEGOTIATION);
  SSL_set_read_ahead(tls, 1);
  server.empty() ? SSL_set_accept_state(tls) : SSL_set_connect_state(tls);
}

Transport::Attempt Transport::State::with_tls(const auto& call) {
  // The descriptor's number may be another connection's by now.
  if (!socket.is_open()) return {asio::error::operation_aborted};
  std::size_t bytes = 0;
  const int status = call(tls.get(), &bytes);
  if (status == 1) return {.bytes = bytes};
  const int cause = SSL_get_error(tls.get(), status);
  if (cause == SSL_ERROR_WANT_READ) return {.wait = Tcp::socket::wait_read};
  if (cause == SSL_ERROR_WANT_WRITE) return {.wait = Tcp::socket::wait_write};
  const auto error = static_cast<int>(ERR_get_error());
  ERR_clear_error();
  return {error != 0 ? NetFailure{error, asio::error::get_ssl_category()} : asio::error::eof};
}

Task<> Transport::handshake() {
  state_->socket.set_option(Tcp::no_delay{true});
  state_->socket.non_blocking(true);
  while (state_->tls) {
    const Attempt made =
        state_->with_tls([](SSL* tls, std::size_t* /*bytes*/) { return SSL_do_handshake(tls); });
    if (made.failure) throw NetError(made.failure);
    if (!made.wait) break;
    co_await state_->socket.async_wait(*made.wait, asio::use_awaitable);
  }
}

void Transport::expires_after(Steady::duration time) {
  state_->deadline = Steady::now() + time;
  // Resetting the timer for every request would take a tenth of the request's time.
  if (state_->deadline < state_->timer.expiry()) watch_deadline(state_);
}

std::string& Transport::spare_buffer() {
  thread_local std::string spare;
  return spare;
}

void Transport::watch_deadline(const std::shared_ptr<State>& state) {
  state->timer.expires_at(state->deadline);
  if (state->deadline == Steady::time_point::max()) return;
  state->timer.async_wait([weak = std::weak_ptr{state}](NetFailure replaced) {
    const std::shared_ptr<State> alive = weak.lock();
    if (!alive || replaced) return;
    alive->deadline <= Steady::now() ? alive->close() : watch_deadline(alive);
  });
}

Transport::Attempt Transport::State::decrypt(asio::mutable_buffer into) {
  if (into.size() == 0) return {};
  return with_tls([&](SSL* own, std::size_t* bytes) {
    return SSL_read_ex(own, into.data(), into.size(), bytes);
  });
}

Transport::Attempt Transport::State::send() {
  Attempt made;
  while (sent < unsent.size() && !made.failure) {
    const std::string_view rest = std::string_view{unsent}.substr(sent);
    if (tls) {
      made = with_tls([&](SSL* own, std::size_t* bytes) {
        return SSL_write_ex(own, rest.data(), rest.size(), bytes);
      });
    } else {
      made.bytes = socket.write_some(asio::buffer(rest), made.failure);
      if (made.failure == asio::error::would_block) made = {.wait = Tcp::socket::wait_write};
    }
    if (made.wait) {
      if (sent > unsent.size() / 2) unsent.erase(0, std::exchange(sent, 0));
      return made;
    }
    sent += made.bytes;
  }
  if (made.failure) close();
  constexpr std::size_t most_spare_bytes = std::size_t{256} << 10;
  unsent.clear();
  if (unsent.capacity() > spare_buffer().capacity() && unsent.capacity() <= most_spare_bytes)
    unsent.swap(spare_buffer());
  std::string{}.swap(unsent);
  sent = 0;
  return made;
}

void Transport::State::close() noexcept {
  NetFailure ignored;
  std::ignore = socket.close(ignored);
}

}  // namespace partylog::server
