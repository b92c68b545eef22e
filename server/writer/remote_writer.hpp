#pragma once

#include <boost/url/url_view.hpp>

#include "server/config.hpp"
#include "server/net/client.hpp"

namespace partylog::server {

inline constexpr std::string_view node_route = "/v1/node";

/// Hands calls to the node that owns the log.
class RemoteWriter {
 public:
  /// The references must outlive it. Throws `InputError` if `address` is none.
  RemoteWriter(Client& client, const Config& config, std::string node, std::string_view address);

  const std::string& node() const { return node_; }

  /// May outlive the forwarder.
  Task<Reply> forward(Call call) const;

 private:
  Client& client_;
  const Config& config_;
  std::string node_;
  std::string authority_;
};

/// What a forwarder has sent.
struct Forwarded {
  /// Whom it was meant for: an address may have passed to another node, or another realm.
  std::string node;
  Call call;

  /// Throws `InputError`.
  static Forwarded read(const boost::urls::url_view& url, std::string body);
};

/// The answer to one who lacks the cluster's key.
Reply unknown_node();

}  // namespace partylog::server
