#pragma once

#include <deque>

#include <absl/functional/any_invocable.h>

#include "server/cluster/link.hpp"
#include "server/config.hpp"
#include "server/net/client.hpp"

namespace partylog::server {

/// An edge's way to the owner. It connects by itself, and again whenever the link is lost. No call
/// is ever sent twice.
class OwnerLink {
 public:
  using Done = absl::AnyInvocable<void(CallResult)>;

  struct Listeners {
    /// With each `DurableFrame` and `PartyMessage`.
    std::function<void(LinkMessage&)> on_message;
    /// The owner has forgotten all that it was told over the link.
    std::function<void()> on_lost;
  };

  /// The references must live until `loop` has stopped. `label` needs only its two nodes. Throws
  /// `InputError` if `address` is not `HOST:PORT`.
  static std::shared_ptr<OwnerLink> start(asio::io_context& loop, Client& client,
                                          const Config& config, LinkLabel label,
                                          std::string_view address, Listeners listeners);

  const std::string& owner() const { return label_.owner; }
  /// Whether the owner has answered on the present link.
  bool is_ready() const { return is_ready_; }

  /// While there is no link, the call waits for one attempt to connect.
  void call(const Call& call, Done done);
  /// It connects no more, and tells its listeners nothing. The calls under way can still end.
  void retire();

  OwnerLink(asio::io_context& loop, Client& client, const Config& config, LinkLabel label,
            std::string_view address, Listeners listeners);

 private:
  struct Pending {
    Steady::time_point until;
    /// Null once it has ended.
    Done done;
  };

  static Task<> keep_linked(std::shared_ptr<OwnerLink> self);
  /// Ends the calls that are overdue, and pings.
  static Task<> keep_watch(std::shared_ptr<OwnerLink> self);
  /// Returns why it failed, if it did.
  Task<std::string> connect();
  void ping();
  void take(LinkMessage& message);
  void lose_link(const Reply& for_calls);
  void end(std::int64_t number, CallResult result);
  void end_all(const Reply& reply);
  void note_failure(const Reply& reply);

  asio::io_context& loop_;
  Client& client_;
  const Config& config_;
  LinkLabel label_;
  HostAndPort address_;
  Listeners listeners_;

  /// Null while there is none.
  std::shared_ptr<Link> link_;
  std::vector<Forwarded> unsent_;
  std::deque<Pending> pending_;
  /// The number of the first of `pending_`.
  std::int64_t first_ = 0;
  std::size_t under_way_ = 0;

  bool is_ready_ = false;
  bool is_retired_ = false;
  bool is_pinging_ = false;
  Steady::time_point next_ping_{};
  /// A failure that lasts until then is reported.
  Steady::time_point report_at_ = Steady::now() + config_.lease;
};

}  // namespace partylog::server
