#include "server/cluster/owner_link.hpp"

#include <fmt/format.h>

#include "server/limits.hpp"

namespace partylog::server {
namespace {

constexpr std::chrono::milliseconds between_tries{50};

}  // namespace

OwnerLink::OwnerLink(asio::io_context& loop, Client& client, const Config& config, LinkLabel label,
                     std::string_view address, Listeners listeners)
    : loop_(loop),
      client_(client),
      config_(config),
      label_(std::move(label)),
      address_(HostAndPort::parse(address)),
      listeners_(std::move(listeners)) {}

std::shared_ptr<OwnerLink> OwnerLink::start(asio::io_context& loop, Client& client,
                                            const Config& config, LinkLabel label,
                                            std::string_view address, Listeners listeners) {
  auto link = std::make_shared<OwnerLink>(loop, client, config, std::move(label), address,
                                          std::move(listeners));
  spawn(loop, keep_linked(link));
  spawn(loop, keep_watch(link));
  return link;
}

void OwnerLink::call(const Call& call, Done done) {
  // What is said of heartbeats must not be lost while the link lasts.
  if (under_way_ >= limits::forwarded_calls && call.via != Call::Via::edge) {
    done({unavailable("too many requests are under way")});
    return;
  }
  Forwarded message{first_ + std::ssize(pending_),
                    std::string{call.service->name},
                    call.player,
                    call.operation,
                    call.key,
                    call.source,
                    call.body,
                    call.token_since};
  const Duration for_policy = config_.policy_url.empty() ? Duration{} : config_.policy_timeout;
  pending_.push_back({Steady::now() + config_.lease + for_policy, std::move(done)});
  ++under_way_;
  link_ ? link_->send(std::move(message)) : unsent_.push_back(std::move(message));
}

void OwnerLink::retire() {
  is_retired_ = true;
  listeners_ = {};
  if (!link_) end_all(unavailable("the log is changing its owner"));
}

Task<> OwnerLink::keep_linked(std::shared_ptr<OwnerLink> self) {
  while (!self->is_retired_) {
    const std::string failure = co_await self->connect();
    if (const std::shared_ptr<Link> link = self->link_) {
      for (Forwarded& message : std::exchange(self->unsent_, {})) link->send(std::move(message));
      self->ping();
      std::function<void(LinkMessage&)> take = std::bind_front(&OwnerLink::take, self.get());
      co_await link->receive(self->config_.lease, std::move(take));
      self->lose_link(outcome_unknown());
    } else {
      self->note_failure(unavailable(failure));
      self->end_all(unavailable(failure));
    }
    co_await pause(self->loop_, between_tries);
  }
}

Task<std::string> OwnerLink::connect() {
  const Secret& key = config_.keys.cluster;
  if (key.empty()) co_return fmt::format("this standby has no {}", cluster_key_variable);
  LinkLabel label{label_.owner, label_.edge, random_secret().str()};
  WebRequest request;
  request.method(web::verb::post);
  request.target(fmt::format("{}?owner={}&edge={}&word={}&proof={}", link_path, label.owner,
                             label.edge, label.edge_word, label.proof(key)));
  request.set(web::field::host, address_.authority);
  request.set(web::field::connection, "upgrade");
  request.set(web::field::upgrade, link_protocol);
  std::optional<std::string> certificates;
  if (!config_.tls.certificate.empty()) certificates = config_.tls.authorities;
  try {
    const std::unique_ptr<Transport> transport =
        co_await client_.connect(address_, std::move(certificates), Steady::now() + config_.lease);
    web::write(*transport, request);
    co_await transport->async_flush(asio::use_awaitable);
    beast::flat_buffer buffer;
    WebResponse response;
    co_await web::async_read(*transport, buffer, response, asio::use_awaitable);
    // The response is not sealed, so its words are not used.
    if (response.result() == Status::unauthorized || response.result() == Status::not_found)
      co_return "the nodes have different cluster keys, or releases that cannot link";
    if (response.result() != Status::switching_protocols) co_return "the owner takes no calls now";
    if (is_retired_) co_return "the log is changing its owner";
    label.owner_word = response[owner_word_header];
    link_ = std::make_shared<Link>(std::move(*transport), key, label,
                                   RecordCipher::Direction::to_owner);
    co_return "";
  } catch (const NetError& error) {
    co_return fmt::format("the owner cannot be reached ({})", error.code().message());
  }
}

Task<> OwnerLink::keep_watch(std::shared_ptr<OwnerLink> self) {
  while (!self->is_retired_ || self->link_) {
    co_await pause(self->loop_, between_tries);
    const Steady::time_point now = Steady::now();
    // Those that are not yet sent end with the attempt to connect.
    if (!self->link_) continue;
    while (!self->pending_.empty() && self->pending_.front().until <= now)
      self->end(self->first_, {outcome_unknown()});
    if (self->is_retired_) {
      if (self->pending_.empty()) self->link_->close();
    } else if (now >= self->next_ping_ || (!self->is_ready_ && !self->is_pinging_)) {
      self->ping();
    }
  }
}

void OwnerLink::ping() {
  is_pinging_ = true;
  next_ping_ = Steady::now() + config_.lease / 4;
  call({.service = &ping_service, .via = Call::Via::edge}, [this](const CallResult& result) {
    is_pinging_ = false;
    if (!result.reply.succeeded()) note_failure(result.reply);
    is_ready_ = result.reply.succeeded();
  });
}

void OwnerLink::take(LinkMessage& message) {
  if (auto* replied = std::get_if<Replied>(&message)) {
    // Only an owner gives a time.
    is_ready_ = is_ready_ || replied->at != Time{};
    end(replied->number,
        {{static_cast<Status>(replied->status), std::move(replied->body), replied->retry_after},
         replied->position,
         replied->at,
         replied->client_rate,
         replied->is_query});
  } else if (std::holds_alternative<Farewell>(message)) {
    lose_link(unavailable("the log is changing its owner"));
  } else if (!is_retired_) {
    listeners_.on_message(message);
  }
}

void OwnerLink::lose_link(const Reply& for_calls) {
  if (!link_) return;
  std::exchange(link_, nullptr)->close();
  if (std::exchange(is_ready_, false)) report_at_ = Steady::now() + config_.lease;
  if (!is_retired_) listeners_.on_lost();
  end_all(for_calls);
}

void OwnerLink::end(std::int64_t number, CallResult result) {
  if (number < first_ || number >= first_ + std::ssize(pending_)) return;
  Done done = std::exchange(pending_[static_cast<std::size_t>(number - first_)].done, nullptr);
  for (; !pending_.empty() && !pending_.front().done; ++first_) pending_.pop_front();
  if (!done) return;
  --under_way_;
  done(std::move(result));
}

void OwnerLink::end_all(const Reply& reply) {
  unsent_.clear();
  // A call that one of these leads to is kept for the next link.
  for (const std::int64_t last = first_ + std::ssize(pending_); first_ < last;)
    end(first_, {reply});
}

void OwnerLink::note_failure(const Reply& reply) {
  if (is_ready_) report_at_ = Steady::now() + config_.lease;
  // A brief failure is normal while the owner changes.
  if (Steady::now() < report_at_ || is_retired_) return;
  report_at_ = Steady::time_point::max();
  config_.report(fmt::format("This node cannot serve. {}", reply.message()));
}

}  // namespace partylog::server
