#include "projections/index/name_list.hpp"

#include <algorithm>

#include "log/text/text.hpp"
#include "projections/index/layout.hpp"

namespace partylog {
namespace {

/// A row has this before each form. No UTF-8 holds it.
constexpr char before_form = '\xff';

/// As `string_view::find`, which is slow where the first byte of `part` is common.
std::size_t find_part(std::string_view text, std::string_view part, std::size_t at) {
  constexpr std::size_t stride = 32;
  const std::size_t reach = stride + part.size() - 1;
  for (; at + reach <= text.size(); at += stride) {
    const std::string_view stretch{&text[at], reach};
    // Without a branch, so that it becomes a few vector instructions.
    std::uint8_t may_have = 0;
    for (std::size_t index = 0; index < stride; ++index) {
      may_have |= static_cast<std::uint8_t>(
          static_cast<int>(stretch[index] == part.front()) &
          static_cast<int>(stretch[index + part.size() - 1] == part.back()));
    }
    if (may_have == 0) continue;
    if (const std::size_t found = stretch.find(part); found != std::string_view::npos)
      return at + found;
  }
  return text.find(part, at);
}

/// The form that holds the byte at `at`, or follows it.
std::string_view form_around(std::string_view forms, std::size_t at) {
  const std::size_t before = forms.rfind(before_form, at);
  if (before == std::string_view::npos) throw Undecodable("the index has a name without a start");
  forms.remove_prefix(before + 1);
  return forms.substr(0, forms.find(before_form));
}

void search_rows(const std::vector<KeyValue>& rows, std::string_view part,
                 const name_list::Visitor& visit) {
  for (const auto& [key, forms] : rows) {
    for (std::size_t at = 0; (at = find_part(forms, part, at)) != std::string_view::npos;) {
      const std::string_view form = form_around(forms, at);
      visit(form);
      at = static_cast<std::size_t>(form.data() - forms.data()) + form.size();
    }
  }
}

std::vector<KeyValue> rows_of_bucket(SortedStore& store, std::uint8_t bucket) {
  return store.scan(index_layout::name_list(bucket), SIZE_MAX);
}

/// In one write, so that a reader of the bucket misses no name.
void replace_bucket(SortedStore& store, std::uint8_t bucket, const std::vector<KeyValue>& old,
                    std::vector<std::string_view> forms) {
  std::ranges::sort(forms);
  forms.erase(std::ranges::unique(forms).begin(), forms.end());
  // A reader would need fresh memory for each row that is much larger.
  constexpr std::size_t row_bytes = std::size_t{32} << 10;
  std::vector<KeyValue> rows;
  for (const std::string_view form : forms) {
    if (rows.empty() || rows.back().value.size() >= row_bytes)
      rows.push_back({index_layout::key_of_merged_names(bucket, rows.size()), ""});
    (rows.back().value += before_form) += form;
  }
  const std::size_t merged = rows.size();
  for (const KeyValue& row : old) {
    if (!std::ranges::binary_search(std::span{rows}.first(merged), row.key, {}, &KeyValue::key))
      rows.push_back({row.key, ""});
  }
  store.write(rows);
}

}  // namespace

void NewNames::add(std::string_view name) {
  const std::string form = search_form(name);
  (by_bucket_[index_layout::name_bucket_of(salt_, form)] += before_form) += form;
}

std::vector<KeyValue> NewNames::rows(std::int64_t segment) && {
  std::vector<KeyValue> rows;
  rows.reserve(by_bucket_.size());
  for (auto& [bucket, forms] : by_bucket_)
    rows.push_back({index_layout::key_of_new_names(bucket, segment), std::move(forms)});
  return rows;
}

void NewNames::replace_list(SortedStore& store) && {
  for (std::uint8_t bucket = 0; bucket < index_layout::name_buckets; ++bucket) {
    const KeyValue names{{}, std::move(by_bucket_[bucket])};
    const std::vector<KeyValue> old = rows_of_bucket(store, bucket);
    if (!old.empty() || !names.value.empty())
      replace_bucket(store, bucket, old, name_list::forms_in(names));
  }
  store.compact(index_layout::name_list());
}

namespace name_list {

void search(SortedStore& store, std::string_view salt, std::string_view part, Where where,
            const Visitor& visit) {
  if (where == Where::start) {
    const std::uint8_t bucket = index_layout::name_bucket_of(salt, part);
    search_rows(rows_of_bucket(store, bucket), before_form + std::string{part}, visit);
    return;
  }
  // Each scan has whole buckets, since a merge may come between two.
  constexpr std::uint8_t buckets_at_once = 4;
  // The last rows stay until the next are read, so that the allocator keeps their memory.
  std::vector<KeyValue> rows;
  for (std::uint8_t first = 0; first < index_layout::name_buckets; first += buckets_at_once) {
    const auto last = static_cast<std::uint8_t>(first + buckets_at_once - 1);
    const KeyRange range{index_layout::name_list(first).from, index_layout::name_list(last).to};
    rows = store.scan(range, SIZE_MAX);
    search_rows(rows, part, visit);
  }
}

std::vector<std::string_view> forms_in(const KeyValue& row) {
  std::vector<std::string_view> forms;
  for (std::size_t at = 0; at < row.value.size(); at += 1 + forms.back().size())
    forms.push_back(form_around(row.value, at));
  return forms;
}

void merge_bucket(SortedStore& store, std::int64_t segment) {
  const auto bucket = static_cast<std::uint8_t>(segment % index_layout::name_buckets);
  const std::vector<KeyValue> rows = rows_of_bucket(store, bucket);
  // It waits until the new rows cost a reader a quarter of the merged ones, which bounds how often
  // a name is written again.
  constexpr std::size_t row_cost = 128;
  const std::string first_merged = index_layout::key_of_merged_names(bucket, 0);
  std::size_t merged = 0;
  std::size_t unmerged = 0;
  for (const auto& [key, value] : rows)
    (key < first_merged ? unmerged : merged) += row_cost + value.size();
  if (unmerged <= merged / 4) return;
  std::vector<std::string_view> forms;
  for (const KeyValue& row : rows) std::ranges::copy(forms_in(row), std::back_inserter(forms));
  replace_bucket(store, bucket, rows, std::move(forms));
}

}  // namespace name_list
}  // namespace partylog
