#include "server/cluster/node.hpp"

#include <fmt/format.h>

#include "server/api/sessions/session_services.hpp"

namespace partylog::server {

void Node::submit(CallHandle call) {
  const Call& sent = call->call;
  if (is_owner()) {
    if (sent.service == &connect_service) nodes_with_sessions_.emplace(node_of(sent.key));
    local_->submit(std::move(call));
  } else if (sent.via == Call::Via::edge) {
    answer(std::move(call), unavailable("the log is changing its owner"));
  } else {
    edge_.submit(std::move(call));
  }
}

std::optional<WriterStats> Node::stats() const { return local_ ? local_->stats() : std::nullopt; }

void Node::close() {
  is_closed_ = true;
  if (local_) local_->close();
}

void Node::abandon() {
  if (local_) local_->abandon();
}

void Node::take_over(const std::shared_ptr<Log>& log, std::function<bool()> holds_lease,
                     const NodeLeases& leases) {
  const auto report = [this](const StoreError& error) {
    config_.report(fmt::format("This node has stopped writing the log: {}.", error.what()));
  };
  Replica replica = standby_.take();
  last_pushed_ = replica.projection.head.position;
  edge_.link_to({}, {});
  if (is_closed_) return;

  NodeLeases known;
  bool has_survivors = false;
  nodes_with_sessions_.clear();
  for (const auto& [node, disconnects] : disconnects_by_node(*replica.projection.state)) {
    nodes_with_sessions_.insert(node);
    known[node] = leases.contains(node) ? leases.at(node) : LeaseStatus::lapsed;
    has_survivors = has_survivors || node == id() || known[node] == LeaseStatus::steady;
  }
  local_ = LocalWriter::start(log, std::move(replica),
                              {loop_, config_, sessions_, policy_, std::move(holds_lease), report});
  // If no player is left online, treat this as an ordinary restart, which evicts nobody.
  if (!has_survivors) local_->run({.command = Resume{}});
  local_->record_takeover(id());
  end_lapsed_sessions(known);
  config_.report(fmt::format("This node, {}, has taken over the log.", id()));
}

void Node::announce(const Frame& frame) {
  asio::post(loop_, [this, bytes = shared_bytes(frame.bytes())] {
    sessions_.tell_edges(notice::Durable{bytes});
  });
}

void Node::end_lapsed_sessions(const NodeLeases& leases) {
  for (const auto& [node, status] : leases) {
    if (status != LeaseStatus::lapsed || node == id() || !is_owner() ||
        nodes_with_sessions_.erase(node) == 0)
      continue;
    std::vector<Request> disconnects = std::move(disconnects_by_node(local_->state())[node]);
    for (Request& disconnect : disconnects) local_->run(std::move(disconnect));
  }
}

bool Node::step_down_if_ousted() {
  if (is_owner()) return false;
  if (const auto owner = std::exchange(local_, nullptr)) {
    owner->close();
    last_pushed_ = owner->last_pushed();
  }
  return true;
}

}  // namespace partylog::server
