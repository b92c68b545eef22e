#include <partylog/replay/report.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

/// What headless Chromium makes of a page: it is put in a frame, and `script` reads `page`.
json::value in_browser(const std::string& html, const std::string& script) {
  const Shell shell;
  write_file(shell / "report.html", html);
  write_file(shell / "probe.html",
             "<meta charset=utf-8><iframe src=report.html width=1200 height=900 "
             "onload='probe(contentDocument)'></iframe><script>"
             "function probe(page) { document.body.textContent = '\\n' + JSON.stringify((() => {" +
                 script + "})()) + '\\n' }</script>");
  const Ran ran = shell(R"sh(
    flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
      --disable-component-update --disable-sync --allow-file-access-from-files --user-data-dir=profile)
    ((EUID != 0)) || flags+=(--no-sandbox)
    "$(command -v chromium chromium-browser | head -n 1)" "${flags[@]}" --dump-dom "file://$PWD/probe.html" |
      grep '^{' | sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g')sh");
  INFO(ran.err);
  REQUIRE(ran.status == 0);
  return ran.answer();
}

}  // namespace

TEST_CASE("in a browser, a report lays out its lanes and keeps players' text as text") {
  const PlayerId nasty = R"html(<img src=x onerror="alert('&')">)html";
  World world{Rules::coop()};
  world.gather({nasty, "bob"});
  world.wait(1min);
  world.run(nasty, Queue{});
  world.wait(1min);
  world.run("bob", Disconnect{});
  world.wait(2min);
  world.run("bob", Leave{});
  world.run({.command = ForceRemove{nasty, "</td><script>alert(1)</script>"}});

  const json::value seen = in_browser(report(*world.log, {}, utc()).html, R"js(
    const all = selector => [...page.querySelectorAll(selector)];
    const box = selector => page.querySelector(selector).getBoundingClientRect();
    const bob = all(".lane")[1], seat = bob.querySelector(".member").getBoundingClientRect();
    const away = [...bob.querySelectorAll(".offline")].pop().getBoundingClientRect();
    return {names: all(".name").map(name => name.textContent), injected: all("img, script").length,
            hovers: [...bob.querySelector(".track").children].map(part => part.title),
            away_from: Math.round(100 * (away.left - seat.left) / seat.width),
            queue_starts: Math.round(100 * (box(".queued").left - seat.left) / seat.width),
            target: page.querySelector(bob.querySelector(".evicted").hash).textContent,
            hues: [".legend .member", ".lane .member", ".queued"].map(selector => {
              const [red, green, blue] = page.defaultView.getComputedStyle(page.querySelector(selector)).backgroundColor.match(/\d+/g);
              return blue - green > 20 && green - red > 0 ? "blue" : "other";
            }),
            last: all("tr").pop().textContent, overflows: page.documentElement.scrollWidth > 1200};)js");
  CHECK(seen.at("names") == json::array{nasty.str(), "bob"});
  CHECK(seen.at("hues") == json::array{"blue", "blue", "other"});
  CHECK(seen.at("injected") == 0);
  CHECK(seen.at("away_from") == 50);
  CHECK(seen.at("queue_starts") == 25);
  CHECK(seen.at("overflows") == false);
  CHECK_THAT(json::serialize(seen.at("hovers")),
             mentions("bob was in party 1 from 21:00:00 until 21:04:00") &&
                 mentions("bob was offline from 21:02:00") && mentions("not_connected"));
  CHECK_THAT(json::serialize(seen.at("target")), mentions("bob lost their seat"));
  CHECK_THAT(json::serialize(seen.at("last")), mentions("</td><script>alert(1)</script>"));
}

TEST_CASE("a report has a lane for a silent teammate, and for whoever took the seat") {
  World world;
  world.gather({"ann", "quiet", "bob"});
  for (const char* player : {"heir", "later"}) world.run(player, Connect{});
  world.wait(1min);
  world.run("ann", Kick{"bob"});
  world.gather({"ann", "heir", "later"});
  world.run("bob", Disconnect{});
  const std::string html = report(*world.log, {.player = "bob", .since = start + 1min}, utc()).html;
  CHECK_THAT(html,
             mentions(R"(title="quiet")") && mentions(R"(title="heir")") && !mentions("later"));
  CHECK_THAT(report(*world.log, {.party = PartyId{1}, .since = start + 1min}, utc()).html,
             mentions(R"(title="quiet")"));
}

TEST_CASE("a report of a large log is bounded and says what it left out") {
  World world;
  simulate(world, 100, 6000);
  const Report all = report(*world.log, {}, utc());
  CHECK_THAT(all.omitted, mentions("other commits") && mentions("less troubled players"));
  CHECK_THAT(all.html, mentions(all.omitted));
  CHECK(all.html.size() < 1'000'000);

  const Time middle = world.commits[3000].at;
  const Report around = report(*world.log, {.since = middle - 1h, .until = middle + 1h}, utc());
  CHECK_THAT(around.html, mentions("id=\"c2600\"") && mentions("id=\"c3400\""));
  for (const Commit& commit : world.commits) {
    if (commit.refusal)
      CHECK(around.html.find("id=\"c" + std::to_string(number(commit.position)) + "\"") !=
            std::string::npos);
  }
  CHECK(report(*world.log, {.player = "player1"}, utc()).omitted.empty());
  CHECK_THAT(report(*world.log, {.player = "nobody"}, utc()).html,
             mentions("never names a player"));
}

}  // namespace partylog::test
