#include "server/cluster/standby_state.hpp"

#include "server/limits.hpp"

namespace partylog::server {

void StandbyState::set(Replica replica, Position last_pushed) {
  replica_.emplace(std::move(replica));
  last_erasure_ = position_ = replica_->projection.head.position;
  const State none;
  sessions_.end_those_not_in(position_ > last_pushed ? none : *replica_->projection.state);
  fold_frames();
}

Replica StandbyState::take() { return std::exchange(replica_, std::nullopt).value(); }

void StandbyState::follow(std::span<const ChainedCommit> commits) {
  while (!commits.empty() && commits.front().head.position <= position_)
    commits = commits.subspan(1);
  fold(commits);
  fold_frames();
}

void StandbyState::follow_frame(std::string_view bytes) {
  try {
    frames_.emplace_back(Frame::parse(bytes), bytes.size());
  } catch (const Error&) {
    return;  // Reading it from the database will say what is wrong.
  }
  for (frame_bytes_ += bytes.size(); frame_bytes_ > limits::edge_backlog_bytes; frames_.pop_front())
    frame_bytes_ -= frames_.front().second;
  fold_frames();
}

void StandbyState::when_at(Position position, Time until, Reached reached) {
  if (waiting_.empty() && position <= position_) {
    reached(true);
    return;
  }
  waiting_.push_back({position, until, std::move(reached)});
}

void StandbyState::fold(std::span<const ChainedCommit> commits) {
  Replica& replica = replica_.value();
  const State& state = *replica.projection.state;
  for (std::span<const ChainedCommit> group; !commits.empty();
       commits = commits.subspan(group.size())) {
    group = commits.first(std::min(commits.size(), Prefetcher::group));
    for (const ChainedCommit& next : group) prefetcher_.add(next.commit.request);
    prefetcher_.run(state, replica.projection.receipts.get());
    for (const auto& [commit, head] : group) {
      if (!state.erasures.empty()) last_erasure_ = head.position;
      replica.advance(commit, head);
      position_ = head.position;
      sessions_.add_notices({commit, state, replica.history}, notices_);
      for (AddressedNotice& notice : notices_) sessions_.deliver(std::move(notice));
      notices_.clear();
      // If this node was behind, the commits that it read no longer named the erased players.
      if (std::holds_alternative<FinishErasure>(commit.request.command))
        sessions_.end_those_not_in(state);
    }
  }
}

void StandbyState::fold_frames() {
  while (replica_ && !frames_.empty() && frames_.front().first.first() <= position_ + 1) {
    auto [frame, bytes] = std::move(frames_.front());
    frames_.pop_front();
    frame_bytes_ -= bytes;
    Head head = replica_->projection.head;
    const std::vector<Hash> hashes = frame.hashes_after(head);
    reader_ ? reader_->go_on_with(std::move(frame)) : void(reader_.emplace(std::move(frame)));
    if (commits_.size() < hashes.size()) commits_.resize(hashes.size());
    for (auto next = commits_.begin(); const Hash& hash : hashes) {
      next->head = head = {head.log, head.position + 1, hash};
      reader_->read(head.position, next++->commit);
    }
    fold(std::span{commits_}.first(hashes.size()));
  }
  release(Time::min());
}

void StandbyState::release(Time now) {
  while (!waiting_.empty() &&
         (waiting_.front().position <= position_ || waiting_.front().until <= now)) {
    Waiting first = std::move(waiting_.front());
    waiting_.pop_front();
    first.reached(first.position <= position_);
  }
}

}  // namespace partylog::server
