#include "projections/erasure/words.hpp"

#include "tests/support/catch.hpp"

namespace partylog::test {

TEST_CASE("a name is found as a whole word, in any case and form") {
  const auto [name, text, is_found] = GENERATE(table<std::string, std::string, bool>({
      {"Ann", "for ANN!", true},
      {"Ann", "ann's party", true},
      {"Ann", "partner:ann", true},
      {"Ann", "vote_ann", true},
      {"Ann", "Anna", false},
      {"Ann", "ann2", false},
      {" Ann Lee ", "by ann lee.", true},
      {"[TOP] Ann", "gg [top] ann", true},
      {"🔥🔥", "go🔥🔥go", true},
      {"Ян", "привет, ЯН", true},
      {"Ян", "Январь", false},
      {"Mar", "Março", false},
      {"Mar", "Isla Mari\u0301a", false},
      {"Zoe", "Zoe\u0308", false},
      {"Zo\u00eb", "ZOE\u0308", true},
      {"Straße", "STRASSE", true},
      {"Οδυσσεύς", "ΟΔΥΣΣΕΎΣ", true},
      {"Ann", "ＡＮＮ", true},
      {"Ann", "A\u200bnn", true},
      {"王", "王国", false},
      {"王", "国王的城堡", false},
      {"王", "队长:王", true},
      {"王小明", "这是王小明的队伍", true},
      {"Ann", "这是Ann的队伍", true},
      {"アン", "アンケート", false},
      {"アン", "ｱﾝのパーティー", true},
      {"민수", "민수가 이겼다", true},
      {"สมชาย", "ทีมของสมชายครับ", true},
      {"25", "1.25", false},
      {"25", "25.5", false},
      {"25", "250", false},
      {"10", "10:30 on 2027-10-01", false},
      {"123456", "123456-654321", true},
      {"Işık", "IŞIK", true},
      {"İpek", "ipek", true},
      {"25", "[24,25,26]", true},
      {"25", "it was 25.", true},
      {"Ян", R"({"friend":["\u042f\u043d"]})", true},
      {"Ann", R"("line\nAnn")", true},
      {"Ann", "\xff ann \xe9", true},
  }));
  constexpr std::array owner{Words::Owner{7}};
  Words words;
  words.add(name, owner[0]);
  INFO(name << " in " << text);
  CHECK(words.occur_in(text, owner) == is_found);
  CHECK_FALSE(words.occur_in(text, std::array{Words::Owner{8}}));
}

TEST_CASE("a search gives the longest word at each place") {
  Words words;
  words.add("Zoë", {}, Words::Reach::everywhere);
  words.add("zoë lee", {}, Words::Reach::everywhere);
  const std::string text = "ZOË LEE, zoë";
  std::vector<std::string> found;
  for (const Words::Hit& hit : words.find(text, {}))
    found.push_back(text.substr(hit.begin, hit.end - hit.begin));
  CHECK(found == std::vector<std::string>{"ZOË LEE", "zoë"});
}

TEST_CASE("only an id that is no word and no small number is distinctive") {
  for (const char* id : {"u7741zq", "alice-4711", "76561198012345678", "ann@example.org",
                         "0b9c6e1e-7f3a-4c57-9d0e-5a1b2c3d4e5f", "kXqWvNbRtYpLmZcHsGdJfAeUoIwQ"}) {
    INFO(id);
    CHECK(is_distinctive(id));
  }
  for (const char* id : {"25", "100000", "raid", "level10", "winter2026", "capture_the_flag",
                         "Повелитель", "@ann"}) {
    INFO(id);
    CHECK_FALSE(is_distinctive(id));
  }
}

}  // namespace partylog::test
