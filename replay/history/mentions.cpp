#include "replay/history/mentions.hpp"

#include "log/store/commit_reader.hpp"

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
    if (kind(commits_[index])) candidates.push_back(&commits_[index]);
  }

  if (!read_) read_ = {end - 1, end - 1};
  const auto keep = [&](const Commit& commit) {
    const Commit& kept = commits_.emplace_back(commit);
    for (auto& [is_of_kind, commits] : by_kind_) {
      if (is_of_kind(kept)) commits.push_back(&kept);
    }
    return true;
  };
  for_each_with(log_, index_, mention_, {read_->last, end - 1}, keep, among_);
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
  if (read_->after <= base_) return false;
  if (since != Time::min()) {
    if (!reached_) reached_ = time_near(log_, read_->after);
    if (*reached_ < since && *reached_ != Time::min()) return false;
  }
  reached_.reset();
  CommitRange part = index_.last_with(mention_, {base_, read_->after}, among_);
  if (part.empty()) {
    read_->after = base_;
    return false;
  }
  part.after = std::max(part.after, part.last - step);
  std::vector<Commit> found;
  for (auto reader = CommitReader::starting_after(log_, part.after);
       reader.head().position < part.last && reader.advance();) {
    if (const Commit& commit = reader.commit(); has_mention(commit, mention_))
      found.push_back(commit);
  }
  for (; !found.empty(); found.pop_back()) {
    const Commit& kept = commits_.emplace_front(std::move(found.back()));
    for (auto& [is_of_kind, commits] : by_kind_) {
      if (is_of_kind(kept)) commits.push_front(&kept);
    }
  }
  read_->after = part.after;
  return true;
}

void for_each_with(Log& log, Index& index, const Mention& mention, CommitRange span,
                   const std::function<bool(const Commit&)>& visit, Commits among) {
  std::optional<CommitReader> reader;
  for (CommitRange part; !(part = index.first_with(mention, span, among)).empty();
       span.after = part.last) {
    if (!reader) reader.emplace(CommitReader::starting_after(log, part.after));
    reader->skip_to(part.after);
    while (reader->head().position < part.last) {
      const Commit* commit = reader->next();
      if (commit == nullptr || (has_mention(*commit, mention) && !visit(*commit))) return;
    }
  }
}

}  // namespace partylog
