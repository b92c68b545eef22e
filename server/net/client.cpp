#include "server/net/client.hpp"

#include <map>
#include <mutex>
#include <thread>

#include <absl/strings/str_split.h>
#include <boost/url/parse.hpp>
#include <curl/curl.h>
#include <fmt/format.h>
#include <openssl/ssl.h>

#include "log/text/text.hpp"
#include "server/limits.hpp"
#include "server/net/open_files.hpp"

namespace partylog::server {

/// One request. It belongs to the worker's thread from `Worker::start` until `done` opens.
class Client::Transfer {
 public:
  /// `addresses` is an entry for `CURLOPT_RESOLVE`, or empty. `authorities` is null for plain HTTP.
  Transfer(asio::io_context& loop, Request request, const std::string& addresses,
           Authorities authorities)
      : done(loop, Steady::now() + request.timeout),
        request_(std::move(request)),
        addresses_(addresses.empty() ? nullptr : curl_slist_append(nullptr, addresses.c_str()),
                   curl_slist_free_all),
        authorities_(std::move(authorities)) {}

  /// Used on the loop's thread.
  Latch done;

  /// Null if memory has run out.
  CURL* prepare() {
    handle_.reset(curl_easy_init());
    if (request_.body) {
      add_header(fmt::format("Content-Type: {}", request_.content_type));
      set(CURLOPT_POSTFIELDS, request_.body->data());
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body->size()));
    }
    if (!request_.bearer.empty()) add_header("Authorization: Bearer " + request_.bearer);
    add_header("Expect:");
    set(CURLOPT_URL, request_.url.c_str());
    set(CURLOPT_RESOLVE, addresses_.get());
    set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_PROXY, "");
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_USERAGENT, "partylog");
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(request_.timeout.count()));
    set(CURLOPT_NOSIGNAL, 1L);
    // Reuse a connection only briefly. If the service closed an idle one first, a request could
    // fail.
    set(CURLOPT_MAXAGE_CONN, 1L);
    set(CURLOPT_PREREQFUNCTION, &Transfer::before_sending);
    set(CURLOPT_PREREQDATA, this);
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_HEADERFUNCTION, &Transfer::receive_header);
    set(CURLOPT_HEADERDATA, this);
    if (authorities_) use_authorities();
    return handle_.get();
  }

  void finish(CURLcode code) {
    outcome_.was_sent = was_sent_;
    if (code == CURLE_OK) {
      long status = 0;
      curl_off_t wait = 0;
      curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
      curl_easy_getinfo(handle_.get(), CURLINFO_RETRY_AFTER, &wait);
      Reply& reply = outcome_.reply.emplace(Reply{static_cast<Status>(status), std::move(body_)});
      if (wait > 0) reply.retry_after = std::chrono::seconds{std::min<curl_off_t>(wait, INT32_MAX)};
    } else if (code == CURLE_ABORTED_BY_CALLBACK) {
      outcome_.failure = "the connection closed without an answer";
    } else {
      outcome_.failure = code == CURLE_OPERATION_TIMEDOUT ? late : curl_easy_strerror(code);
    }
    handle_.reset();
  }

  /// Call only after `done` has opened.
  Outcome take_outcome() { return std::move(outcome_); }
  /// From any thread. Nothing is sent after this.
  Outcome give_up() {
    const std::scoped_lock lock{mutex_};
    is_given_up_ = true;
    return {.was_sent = was_sent_, .failure = late};
  }

 private:
  static constexpr const char* late = "it did not answer in time";

  using List = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

  /// False if this libcurl lacks the option.
  bool set(CURLoption option, auto value) {
    return curl_easy_setopt(handle_.get(), option, value) == CURLE_OK;
  }

  void use_authorities() {
    const curl_ssl_ctx_callback share = [](CURL* /*handle*/, void* context, void* store) {
      SSL_CTX_set1_cert_store(static_cast<SSL_CTX*>(context), static_cast<X509_STORE*>(store));
      return CURLE_OK;
    };
    if (set(CURLOPT_SSL_CTX_FUNCTION, share)) {
      set(CURLOPT_SSL_CTX_DATA, authorities_.get());
      // Given only a directory, libcurl reads no certificates of its own.
      set(CURLOPT_CAINFO, static_cast<const char*>(nullptr));
      set(CURLOPT_CAPATH, X509_get_default_cert_dir());
    } else if (!request_.certificates.empty()) {
      // A libcurl that is built on GnuTLS reads this file and the system's directory.
      set(CURLOPT_CAINFO, request_.certificates.c_str());
    }
  }

  void add_header(const std::string& line) {
    headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
  }

  /// Prevents unwanted retries: by default, libcurl resends a request if a reused connection
  /// closes.
  static int before_sending(void* data, char* /*peer*/, char* /*own*/, int /*peer_port*/,
                            int /*own_port*/) {
    Transfer& self = *static_cast<Transfer*>(data);
    const std::scoped_lock lock{self.mutex_};
    if (self.is_given_up_ || (self.was_sent_ && !self.request_.may_repeat))
      return CURL_PREREQFUNC_ABORT;
    self.was_sent_ = true;
    return CURL_PREREQFUNC_OK;
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): libcurl's signature.
  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* data) {
    Transfer& self = *static_cast<Transfer*>(data);
    if (self.body_.size() + count > self.request_.most_reply_bytes) return 0;
    self.body_.append(bytes, count);
    return count;
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): libcurl's signature.
  static std::size_t receive_header(char* bytes, std::size_t /*one*/, std::size_t count,
                                    void* data) {
    auto& headers = static_cast<Transfer*>(data)->outcome_.headers;
    const std::string_view line{bytes, count};
    constexpr std::size_t most_headers = 256;
    if (const std::size_t colon = line.find(':');
        colon != std::string_view::npos && headers.size() < most_headers)
      headers.emplace_back(lower_case(line.substr(0, colon)), trimmed(line.substr(colon + 1)));
    return count;
  }

  Request request_;
  List addresses_;
  Authorities authorities_;
  List headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{nullptr, curl_easy_cleanup};
  std::string body_;
  Outcome outcome_;

  std::mutex mutex_;
  bool was_sent_ = false;
  bool is_given_up_ = false;
};

class Client::Worker {
 public:
  Worker(asio::io_context& loop, std::size_t most_connections) : loop_(loop) {
    curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, static_cast<long>(most_connections));
    curl_multi_setopt(multi_.get(), CURLMOPT_MAX_TOTAL_CONNECTIONS,
                      static_cast<long>(most_connections));
    thread_ = std::jthread{[this](const std::stop_token& stop) { run(stop); }};
  }

  void start(std::shared_ptr<Transfer> transfer) {
    const std::scoped_lock lock{mutex_};
    if (waiting_.empty()) curl_multi_wakeup(multi_.get());
    waiting_.push_back(std::move(transfer));
  }

 private:
  void run(const std::stop_token& stop) {
    constexpr int longest_wait_ms = 60'000;
    const std::stop_callback wake{stop, [&] { curl_multi_wakeup(multi_.get()); }};
    while (!stop.stop_requested()) {
      for (std::shared_ptr<Transfer>& transfer : take_waiting()) {
        CURL* handle = transfer->prepare();
        if (curl_multi_add_handle(multi_.get(), handle) == CURLM_OK)
          running_[handle] = std::move(transfer);
      }
      int count = 0;
      curl_multi_perform(multi_.get(), &count);
      while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &count))
        finish(message->easy_handle, message->data.result);
      curl_multi_poll(multi_.get(), nullptr, 0, longest_wait_ms, nullptr);
    }
    while (!running_.empty()) finish(running_.begin()->first, CURLE_ABORTED_BY_CALLBACK);
  }

  std::vector<std::shared_ptr<Transfer>> take_waiting() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(waiting_, {});
  }

  void finish(CURL* handle, CURLcode code) {
    curl_multi_remove_handle(multi_.get(), handle);
    std::shared_ptr<Transfer> transfer = std::move(running_.extract(handle).mapped());
    transfer->finish(code);
    asio::post(loop_, [transfer = std::move(transfer)] { transfer->done.open(); });
  }

  asio::io_context& loop_;
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(),
                                                               curl_multi_cleanup};
  std::map<CURL*, std::shared_ptr<Transfer>> running_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Transfer>> waiting_;
  std::jthread thread_;
};

Client::Client(asio::io_context& loop)
    : loop_(loop), most_connections_(open_file_budget().outgoing_requests) {
  // This must run while the process still has only one thread.
  if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) throw Error("libcurl cannot start");
}

std::string Client::base_url(std::string_view url) {
  std::string base = checked_url(url);
  while (base.ends_with('/')) base.pop_back();
  if (is_https(base)) trust({});
  return base;
}

Client::~Client() = default;

std::string Client::Outcome::body() && {
  if (!reply) throw InputError(failure);
  if (reply->status != Status::ok)
    throw InputError(fmt::format("it answered {}", static_cast<int>(reply->status)));
  return std::move(reply->body);
}

Task<Client::Outcome> Client::send(Request request) {
  namespace urls = boost::urls;
  const urls::url_view url = urls::parse_uri(request.url).value();
  Authorities authorities = is_https(request.url) ? authorities_.at(request.certificates) : nullptr;
  Outcome outcome;
  std::string addresses;
  if (url.host_type() == urls::host_type::name) {
    const Steady::time_point until = Steady::now() + request.timeout;
    addresses = co_await resolver_.addresses_of(url.host(), until);
    request.timeout = std::chrono::ceil<Duration>(until - Steady::now());
    if (addresses.empty() || request.timeout <= Duration::zero()) {
      outcome.failure = fmt::format("no address of {} was found", url.host());
      co_return outcome;
    }
    const int usual_port = is_https(request.url) ? 443 : 80;
    addresses = fmt::format("{}:{}:{}", url.host(), url.has_port() ? url.port_number() : usual_port,
                            addresses);
  }

  if (!worker_) worker_ = std::make_unique<Worker>(loop_, most_connections_);
  bool has_turn = turns_.try_acquire();
  if (!has_turn) has_turn = co_await turns_.wait(loop_, limits::wait_for_turn);
  if (!has_turn) {
    outcome.failure = "too many requests are under way";
    co_return outcome;
  }
  const auto transfer =
      std::make_shared<Transfer>(loop_, std::move(request), addresses, std::move(authorities));
  worker_->start(transfer);
  const bool is_done = co_await transfer->done.wait();
  turns_.release();
  outcome = is_done ? transfer->take_outcome() : transfer->give_up();
  co_return outcome;
}

Task<std::unique_ptr<Transport>> Client::connect(HostAndPort address,
                                                 std::optional<std::string> certificates,
                                                 Steady::time_point until) {
  const std::string found = co_await resolver_.addresses_of(address.host, until);
  std::vector<std::string> hosts = absl::StrSplit(found, ',', absl::SkipEmpty());
  for (NetFailure failure = asio::error::host_not_found;; hosts.erase(hosts.begin())) {
    if (hosts.empty()) throw NetError(failure);
    const Tcp::endpoint endpoint{
        asio::ip::make_address(HostAndPort::parse(hosts.front() + ":1").host),
        static_cast<std::uint16_t>(std::stoul(address.port))};
    auto transport = std::make_unique<Transport>(Tcp::socket{loop_});
    transport->expires_after((until - Steady::now()) / std::ssize(hosts));
    co_await transport->next_layer().async_connect(
        endpoint, asio::redirect_error(asio::use_awaitable, failure));
    if (failure) continue;
    transport->expires_after(until - Steady::now());
    if (certificates) {
      TlsContext context{TlsContext::tls_client};
      SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
      SSL_CTX_set1_cert_store(context.native_handle(), authorities_.at(*certificates).get());
      context.set_verify_mode(asio::ssl::verify_peer);
      transport->use_tls(context, address.host);
    }
    co_await transport->handshake();
    co_return transport;
  }
}

Client::Outcome Client::send_and_wait(Request request) {
  Outcome outcome;
  asio::co_spawn(loop_, send(std::move(request)),
                 [&](const std::exception_ptr& failure, Outcome given) {
                   if (failure) std::rethrow_exception(failure);
                   outcome = std::move(given);
                 });
  loop_.restart();
  loop_.run();
  return outcome;
}

}  // namespace partylog::server
