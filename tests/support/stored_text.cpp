#include "tests/support/stored_text.hpp"

#include <fstream>

#include <rocksdb/sst_file_reader.h>

#include "log/codec/compression.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

/// Packing puts a tag, or a count, before each eight bytes. Without those, text is whole again.
std::string without_packing(std::string bytes) {
  std::erase_if(bytes, [](unsigned char byte) { return byte < ' ' || byte > '~'; });
  return bytes;
}

std::string text_in_table(const std::filesystem::path& path) {
  std::string text;
  rocksdb::SstFileReader table{{}};
  if (!table.Open(path.string()).ok()) return text;
  const std::unique_ptr<rocksdb::Iterator> row{table.NewIterator({})};
  for (row->SeekToFirst(); row->Valid(); row->Next())
    text += row->key().ToString() + row->value().ToString();
  return text;
}

}  // namespace

std::string expanded(const std::string& bytes) {
  constexpr std::string_view magic = "\x28\xb5\x2f\xfd";
  std::string text = bytes;
  for (std::size_t at = 0; (at = bytes.find(magic, at)) != std::string::npos; ++at) {
    const std::string_view rest = std::string_view{bytes}.substr(at);
    try {
      if (const auto size = first_frame_size(rest)) text += decompress(rest.substr(0, *size));
    } catch (const Undecodable&) {  // NOLINT(bugprone-empty-catch): it only began like one.
    }
  }
  return text;
}

std::string stored_text(Log& log) {
  std::string text;
  for (const Commit& commit : read_all(log)) text += exactly(commit);
  if (const Base base = base_of(log); !base.snapshot.empty())
    text += without_packing(expanded(base.snapshot));
  for (const std::string& name : log.derived().names()) {
    if (const std::string bytes = log.derived().get(name); !bytes.empty())
      text += without_packing(expanded(bytes));
  }
  for (const StoreNumber number : log.derived().stores()) {
    const auto store = log.derived().read_store(number);
    for (const KeyValue& row :
         store ? store->scan({"", "\xff"}, SIZE_MAX) : std::vector<KeyValue>{})
      text += without_packing(row.key + row.value);
  }
  return text;
}

std::string text_in_files(const std::filesystem::path& directory) {
  std::string text;
  for (const std::filesystem::path& file :
       std::filesystem::recursive_directory_iterator{directory}) {
    if (is_directory(file)) continue;
    std::ifstream in{file, std::ios::binary};
    text += expanded({std::istreambuf_iterator<char>{in}, {}}) + expanded(text_in_table(file));
  }
  return without_packing(text);
}

}  // namespace partylog::test
