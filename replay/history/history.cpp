#include <partylog/replay/history.hpp>

#include "log/text/text.hpp"
#include "replay/history/search.hpp"
#include "replay/narration/narrator.hpp"

namespace partylog {

History::History(Log& log, const Filter& filter) : search_(std::make_unique<Search>(log, filter)) {}

History::History(History&& other) noexcept = default;
History& History::operator=(History&& other) noexcept = default;
History::~History() = default;

const Commit* History::next() { return search_->next(); }

bool History::is_over() const { return search_->is_over(); }

std::string to_sentence(const Commit& commit, const TimeZone& zone) {
  return printable(Narrator{zone, commit.at}.sentence(commit));
}

}  // namespace partylog
