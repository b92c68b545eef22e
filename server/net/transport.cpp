#include "server/net/transport.hpp"

#include <boost/asio/ssl/stream.hpp>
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

/// Each operation holds on to this, since it may end after the transport has gone.
struct Transport::Tls {
  Tls(std::shared_ptr<beast::tcp_stream> below, TlsContext& context)
      : tcp(std::move(below)), stream(*tcp, context) {}

  std::shared_ptr<beast::tcp_stream> tcp;
  asio::ssl::stream<beast::tcp_stream&> stream;
};

Transport::Transport(Tcp::socket socket, TlsContext* tls)
    : tcp_(std::make_shared<beast::tcp_stream>(std::move(socket))),
      tls_(tls != nullptr ? std::make_shared<Tls>(tcp_, *tls) : nullptr) {}

Task<> Transport::handshake() {
  if (tls_)
    co_await tls_->stream.async_handshake(asio::ssl::stream_base::server, asio::use_awaitable);
}

void Transport::decrypt(asio::mutable_buffer into, std::function<Signature> done) {
  tls_->stream.async_read_some(
      into, [tls = tls_, done = std::move(done)](boost::system::error_code failure,
                                                 std::size_t read) { done(failure, read); });
}

void Transport::encrypt(std::vector<char> bytes, std::function<Signature> done) {
  const asio::const_buffer from = asio::buffer(bytes);
  tls_->stream.async_write_some(from, [tls = tls_, kept = std::move(bytes), done = std::move(done)](
                                          boost::system::error_code failure, std::size_t written) {
    done(failure, written);
  });
}

}  // namespace partylog::server
