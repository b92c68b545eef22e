#include "server/reading/questions.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/grammar/alpha_chars.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <fmt/format.h>

#include "log/text/text.hpp"
#include "server/limits.hpp"

namespace partylog::server::reading {
namespace {

namespace urls = boost::urls;

std::string percent_encoded(std::string_view text) {
  return urls::encode(text, urls::unreserved_chars);
}

std::string query_of(const TextQuestion& question) {
  std::string text;
  for (const auto& [name, value] : question.flags)
    text += (text.empty() ? "?" : "&") + percent_encoded(name) + "=" + percent_encoded(value);
  return text;
}

std::string query_of_page(TextQuestion question, const PageCursor& cursor) {
  std::erase_if(question.flags, [](const auto& flag) { return flag.first == "cursor"; });
  question.flags.emplace_back("cursor", cursor);
  return query_of(question);
}

}  // namespace

TextQuestion parse_query(std::string_view name, const urls::url_view& url) {
  const auto decoded = [](urls::pct_string_view part) {
    urls::encoding_opts as_a_form;
    as_a_form.space_as_plus = true;
    std::string text = part.decode(as_a_form);
    if (!is_utf8(text) || text.find('\0') != std::string::npos)
      throw InputError("the query is not UTF-8 text");
    return text;
  };
  TextQuestion query{lower_case(name)};
  for (const auto& parameter : url.encoded_params()) {
    if (!parameter.key.empty())
      query.flags.emplace_back(lower_case(decoded(parameter.key)), decoded(parameter.value));
  }
  return query;
}

std::string target_for(const TextQuestion& question) {
  // With its dots encoded, no name can lead to another route.
  const std::string name = urls::encode(question.name, urls::grammar::alpha_chars);
  return name.empty() ? "" : "/" + name + query_of(question);
}

Response answer(const Reader& reader, const TextQuestion& question) try {
  if (question.name.empty()) return {{.body = to_json(reader.extent())}};
  const auto [lines, has_finding, damaged_at] = answer_in_json(
      reader, question, {limits::console_usual_page_lines, limits::console_page_lines});
  Response response{.reply = {has_finding ? Status::conflict : Status::ok},
                    .content_type = "application/x-ndjson"};
  for (const std::string& line : lines) response.reply.body.append(line).push_back('\n');
  for (const std::string& note : lines.notes) {
    const std::string shown = printable(without_urls(note));
    response.headers.emplace_back("Partylog-Note",
                                  percent_encoded(cut_short(shown, limits::console_note_bytes)));
  }
  if (damaged_at)
    response.headers.emplace_back("Partylog-Damage", std::to_string(number(*damaged_at)));
  if (lines.next) {
    response.headers.emplace_back(
        "Link", fmt::format(R"(<{}>; rel="next")", query_of_page(question, *lines.next)));
  }
  return response;
} catch (const std::exception& error) {
  return response_to(error);
}

Response response_to(const std::exception& failure) {
  if (dynamic_cast<const InputError*>(&failure) != nullptr)
    return {problem(Status::bad_request, "invalid", failure.what())};
  return {unavailable(without_urls(failure.what()))};
}

}  // namespace partylog::server::reading
