#include "log/codec/packing.hpp"

namespace partylog {
namespace {

using packing::Form;
using packing::Step;

std::uint64_t text_header(Form form, std::size_t number) {
  return number * packing::forms + static_cast<std::uint64_t>(form);
}

}  // namespace

void Packer::restart(ColumnWriter& places) {
  for (const ColumnWriter* column : {&shapes_, &text_, &noise_}) places.put(column->bytes().size());
  context_ = {};
}

void Packer::finish(std::string& out) {
  ColumnWriter sizes;
  for (const ColumnWriter* column : {&shapes_, &text_, &noise_}) sizes.put(column->bytes().size());
  for (ColumnWriter* column : {&sizes, &shapes_, &text_, &noise_}) {
    out += column->bytes();
    column->clear();
  }
  context_ = {};
}

void Packer::put_counter(std::uint64_t number, packing::Context::Seen& seen) {
  Step step = number == seen.highest + 1 ? Step::next : Step::other;
  if (number == seen.last) step = Step::same;
  shapes_.put(static_cast<std::uint64_t>(step));
  if (step == Step::other) noise_.put(packing::zigzag(number - seen.highest));
  seen.note(number);
}

void Packer::put_player(const PlayerId& player) {
  for (std::size_t index = 0; index < context_.players; ++index) {
    if (*players_[index] != player) continue;
    shapes_.put(text_header(Form::reference, index));
    return;
  }
  if (context_.players < players_.size()) players_[context_.players++] = &player;
  put_text(player);
}

void Packer::put_text(std::string_view text) {
  if (const std::optional<HexId> id = HexId::of(text)) {
    shapes_.put(
        text_header(Form::hex_id, (id->has_dashes ? 2U : 0U) + (id->has_capitals ? 1U : 0U)));
    noise_.put(as_text(id->bytes));
  } else {
    shapes_.put(text_header(Form::plain, text.size()));
    text_.put(text);
  }
}

Unpacker::Unpacker(std::string_view& bytes) {
  ColumnReader block{bytes};
  const std::array sizes{block.number(), block.number(), block.number()};
  shapes_.rest = block.take(sizes[0]);
  text_.rest = block.take(sizes[1]);
  noise_.rest = block.take(sizes[2]);
  bytes = block.rest;
}

Unpacker Unpacker::restarted(ColumnReader& places) const {
  Unpacker later = *this;
  for (ColumnReader* column : {&later.shapes_, &later.text_, &later.noise_})
    column->take(places.number());
  return later;
}

void Unpacker::get_rules(Rules& rules) {
  rules = format_1_rules();
  const std::size_t stored = choice_among(packing::rule_count + 1, "an unknown rule");
  std::size_t index = 0;
  for_each_field(rules, [&](auto /*name*/, auto& rule) {
    if (index++ < stored) get(rule);
  });
}

std::uint64_t Unpacker::get_counter(packing::Context::Seen& seen) {
  switch (static_cast<Step>(choice_among(3, "an unknown value"))) {
    case Step::same: break;
    case Step::next: seen.note(seen.highest + 1); break;
    case Step::other: seen.note(seen.highest + packing::unzigzag(noise_.number())); break;
  }
  return seen.last;
}

void Unpacker::get_player(PlayerId& player) {
  const std::uint64_t header = shapes_.number();
  if (static_cast<Form>(header % packing::forms) == Form::reference) {
    if (header / packing::forms >= context_.players) ColumnReader::fail("a reference to no player");
    player = players_[header / packing::forms];
    return;
  }
  player = text_after(header);
  if (context_.players < players_.size()) players_[context_.players++] = player;
}

std::string_view Unpacker::text_after(std::uint64_t header) {
  const auto form = static_cast<Form>(header % packing::forms);
  const std::uint64_t number = header / packing::forms;
  if (form == Form::plain) return text_.take(number);
  if (form != Form::hex_id || number > 3) ColumnReader::fail("an unknown form of text");
  HexId id{.has_capitals = number % 2 == 1, .has_dashes = number >= 2};
  get(id.bytes);
  return id.spell(spelled_);
}

}  // namespace partylog
