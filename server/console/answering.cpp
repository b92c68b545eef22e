#include "server/console/answering.hpp"

#include <fmt/format.h>

#include <partylog/replay/past.hpp>

#include "log/text/text.hpp"
#include "server/console/paging.hpp"
#include "server/console/read_only_log.hpp"
#include "server/limits.hpp"

namespace partylog::server::console {
namespace {

Response extent_response(Log& log) {
  const Extent extent = extent_of(log);
  const auto when = [&](Time time) {
    return extent.last < extent.first ? json::value{} : json::value(to_string(time));
  };
  return {json_reply({{"first", number(extent.first)},
                      {"first_at", when(extent.first_at)},
                      {"last", number(extent.last)},
                      {"last_at", when(extent.last_at)}})};
}

Response run_query(const Config& config, const Location& location, std::shared_ptr<Log> log,
                   Query query) {
  Page page{query};
  Response response{.reply = {}, .content_type = "application/x-ndjson"};
  const auto add_note = [&](std::string_view note) {
    response.headers.emplace_back("Partylog-Note",
                                  percent_encoded(cut_short(note, limits::console_note_bytes)));
  };
  const Output output{[&](std::string_view line) { page.add(line); }, add_note};
  try {
    if (!config.run(location, std::move(log), query, output))
      response.reply.status = Status::conflict;
  } catch (const Page::Full&) {
    response.headers.emplace_back("Link", fmt::format(R"(<{}>; rel="next")", page.next()));
  }
  response.reply.body = page.take_body();
  return response;
}

}  // namespace

Response answer(const Config& config, LogPool& pool, Query query,
                const std::function<bool()>& is_abandoned) {
  try {
    std::shared_ptr<Log> log = pool.take();
    Response response =
        query.subcommand.empty()
            ? extent_response(*read_only(log, is_abandoned))
            : run_query(config, pool.location(), read_only(log, is_abandoned), std::move(query));
    if (response.reply.succeeded()) pool.put_back(std::move(log));
    return response;
  } catch (const InputError& error) {
    return {problem(Status::bad_request, "invalid", error.what())};
  } catch (const std::exception& error) {
    return {problem(Status::service_unavailable, "unavailable", error.what())};
  }
}

}  // namespace partylog::server::console
