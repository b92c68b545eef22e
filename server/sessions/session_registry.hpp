#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/push/party_copier.hpp"
#include "server/api/notice.hpp"

namespace partylog::server {

class Sink {
 public:
  virtual ~Sink() = default;

  /// Must not call the hub.
  virtual void receive(Notice notice) = 0;
};

/// A notice that waits for its commit to be durable.
struct PendingPush {
  std::weak_ptr<Sink> to;
  Notice notice;

  void deliver() && {
    if (const auto sink = to.lock()) sink->receive(std::move(notice));
  }
};

/// The players' sockets on this node, and what each commit means for them.
class SessionRegistry {
 public:
  struct Seat {
    std::string session;
    const Dialect* dialect;
    std::weak_ptr<Sink> sink;
  };

  void add(const PlayerId& player, Seat seat) { seats_.emplace(player, std::move(seat)); }
  void remove(const PlayerId& player, std::string_view session);

  std::vector<PendingPush> pushes_for(const CommitContext& context);

 private:
  void for_each_seat(const PlayerId& player, const auto& visit) const;
  void follow_sessions(const Commit& commit, std::vector<PendingPush>& pushes_due) const;

  std::multimap<PlayerId, Seat> seats_;
  PartyCopier copier_;
};

}  // namespace partylog::server
