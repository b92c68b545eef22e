#include "replay/history/mentions.hpp"

#include "log/store/commit_reader.hpp"

namespace partylog {

const Commit* Mentions::last_before(Position end, const Test& test, Time since) {
  if (!read_) read_ = {end - 1, end - 1};
  for_each_with(log_, index_, mention_, {read_->last, end - 1}, [&](const Commit& commit) {
    commits_.push_back(commit);
    return true;
  });
  read_->last = std::max(read_->last, end - 1);

  for (std::size_t passed = 0;; ++passed) {
    while (passed == commits_.size()) {
      const Time reached = since != Time::min() ? time_near(log_, read_->after) : since;
      if ((reached < since && reached != Time::min()) || !read_earlier()) return nullptr;
    }
    const Commit& commit = commits_[commits_.size() - 1 - passed];
    if (commit.at < since) return nullptr;
    if (test(commit)) return &commit;
  }
}

bool Mentions::read_earlier() {
  // Commits can only be read forwards, so what the index does not cover is taken in steps.
  constexpr std::int64_t step = 2048;
  CommitRange part = index_.last_with(mention_, {base_, read_->after});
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
  commits_.insert(commits_.begin(), std::move_iterator{found.begin()},
                  std::move_iterator{found.end()});
  read_->after = part.after;
  return true;
}

void for_each_with(Log& log, Index& index, const Mention& mention, CommitRange span,
                   const std::function<bool(const Commit&)>& visit) {
  std::optional<CommitReader> reader;
  for (CommitRange part; !(part = index.first_with(mention, span)).empty();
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
