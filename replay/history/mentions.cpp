#include "replay/history/mentions.hpp"

namespace partylog {

const Commit* Mentions::last_before(Position end, const Test& test) {
  return search([](const Commit&) { return true; }, end, test, Time::min(), SIZE_MAX);
}

const Commit* Mentions::last_of_kind(Kind kind, Position end, const Test& test, Time since) {
  constexpr std::size_t most = 1000;
  return search(kind, end, test, since, most);
}

const Commit* Mentions::search(Kind kind, Position end, const Test& test, Time since,
                               std::size_t most) {
  const auto [found, is_new] = by_kind_.try_emplace(kind);
  std::deque<const Commit*>& candidates = found->second;
  for (std::size_t index = 0; is_new && index < commits_.size(); ++index) {
    if (kind(*commits_[index])) candidates.push_back(commits_[index].get());
  }

  if (!read_) read_ = {end - 1, end - 1};
  const auto keep = [&](const std::shared_ptr<const Commit>& commit) {
    const Commit& kept = *commits_.emplace_back(commit);
    for (auto& [is_of_kind, commits] : by_kind_) {
      if (is_of_kind(kept)) commits.push_back(&kept);
    }
    return true;
  };
  source_.for_each_with(mention_, {read_->last, end - 1}, among_, keep);
  read_->last = std::max(read_->last, end - 1);

  for (std::size_t passed = 0; passed < most; ++passed) {
    while (passed == candidates.size()) {
      if (!read_earlier(since)) return nullptr;
    }
    const Commit* commit = candidates[candidates.size() - 1 - passed];
    if (commit->at < since) return nullptr;
    if (test(*commit)) return commit;
  }
  return nullptr;
}

bool Mentions::read_earlier(Time since) {
  // Commits can only be read forwards, so what the index does not cover is taken in steps.
  constexpr std::int64_t step = 2048;
  const Position base = source_.base();
  if (read_->after <= base) return false;
  if (since != Time::min()) {
    if (!reached_) reached_ = time_near(source_.log(), read_->after);
    if (*reached_ < since && *reached_ != Time::min()) return false;
  }
  reached_.reset();
  CommitRange part = source_.index().last_with(mention_, {base, read_->after}, among_);
  if (part.empty()) {
    read_->after = base;
    return false;
  }
  part.after = std::max(part.after, part.last - step);
  std::vector<std::shared_ptr<const Commit>> found;
  source_.for_each_with(mention_, part, among_, [&](const std::shared_ptr<const Commit>& commit) {
    found.push_back(commit);
    return true;
  });
  for (; !found.empty(); found.pop_back()) {
    const Commit& kept = *commits_.emplace_front(std::move(found.back()));
    for (auto& [is_of_kind, commits] : by_kind_) {
      if (is_of_kind(kept)) commits.push_front(&kept);
    }
  }
  read_->after = part.after;
  return true;
}

}  // namespace partylog
