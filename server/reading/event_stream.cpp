#include "server/reading/event_stream.hpp"

#include <set>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "log/json/json.hpp"
#include "log/requirements.hpp"
#include "log/store/commit_reader.hpp"
#include "log/store/store.hpp"
#include "log/text/text.hpp"
#include "server/integers.hpp"

namespace partylog::server::reading {
namespace {

/// `text` is a cursor, or a position alone.
Position place_in(const Log& log, const LogId& id, std::string_view text) {
  if (const auto position = exact_integer(text); position && *position >= 0)
    return Position{*position};
  const Cursor cursor = parse_cursor(text);
  require(cursor.log == id, "the cursor is of another log");
  check_not_restored(log, cursor);
  return cursor.position;
}

std::pair<std::string, std::string> event_and_cause(const std::string& text) {
  return absl::StrSplit(text, absl::MaxSplits(':', 1));
}

}  // namespace

EventStream::EventStream(const Location& location, const TextQuestion& query,
                         std::string_view last_id)
    : log_(read_log(location)), cursor_{log_->known_head().log, log_->durable_end()} {
  log_->catch_up();
  Filter filter{.durable = true};
  std::set<std::string> seen;
  for (const auto& [name, value] : query.flags) {
    require(name == "event" || name == "after", "the feed takes 'event' and 'after', not {}",
            quoted_input(name));
    require(seen.insert(name).second && !value.empty(), "give '{}' one value", name);
    if (name == "event") std::tie(filter.event, filter.cause) = event_and_cause(value);
    if (name == "after" && last_id.empty())
      cursor_.position =
          naming("after", [&, &text = value] { return place_in(*log_, cursor_.log, text); });
  }
  if (!last_id.empty())
    cursor_.position =
        naming("Last-Event-ID", [&] { return place_in(*log_, cursor_.log, last_id); });
  if (const Position base = log_->base_head().position; cursor_.position < base) {
    throw Pruned(
        fmt::format("the commits from {} to {} have been pruned; rebuild what you keep from the "
                    "present state, and follow from now on",
                    number(cursor_.position + 1), number(base)));
  }
  filter.after = cursor_.position;
  history_.emplace(*log_, filter);
  go_to(cursor_.position);
}

void EventStream::go_to(Position position) {
  cursor_ = {cursor_.log, position, time_of_commit(*log_, position)};
}

EventStream::Batch EventStream::read() {
  constexpr std::size_t enough_bytes = std::size_t{128} << 10;
  Batch batch;
  try {
    // A history that was drained catches up with the log, and so gets at least this far.
    const Position reach = std::exchange(was_drained_, false) ? log_->durable_end() : Position{};
    while (const Commit* commit = history_.value().next()) {
      cursor_ = {cursor_.log, commit->position, commit->at};
      batch.text +=
          fmt::format("id: {}\ndata: {}\n\n", to_string(cursor_),
                      object_text([&](JsonWriter& out) { write_commit_fields(out, *commit); }));
      if (batch.text.size() >= enough_bytes) return batch;
    }
    if (reach > cursor_.position) go_to(reach);
    batch.is_drained = was_drained_ = true;
  } catch (const Outage&) {
    batch.is_drained = true;
  } catch (const Error& error) {
    batch.text += fmt::format("event: error\ndata: {}\n\n",
                              json_line({{"message", without_urls(error.what())}}));
    batch.is_last = true;
  }
  return batch;
}

std::string EventStream::progress() const { return fmt::format("id: {}\n\n", to_string(cursor_)); }

}  // namespace partylog::server::reading
