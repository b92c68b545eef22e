#include "log/store/rocks/derived_files.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "log/store/rocks/disk/files.hpp"
#include "log/store/rocks/sorted_database.hpp"

namespace partylog::rocks {
namespace {

constexpr std::string_view store_prefix = "search-";
/// A folder without this file is no database, or not yet one.
constexpr std::string_view current_file = "CURRENT";

}  // namespace

std::vector<std::string> DerivedFiles::names() const {
  std::vector<std::string> names = entries_of(files_.derived());
  std::erase_if(names, [](const std::string& name) {
    return name.starts_with('.') || name.starts_with(store_prefix);
  });
  std::ranges::sort(names);
  return names;
}

std::string DerivedFiles::get_part(const std::string& name, ByteRange range) const {
  const std::string path = (files_.derived() / name).string();
  std::uint64_t size = 0;
  std::unique_ptr<rocksdb::SequentialFile> file;
  rocksdb::Status status = files_.env().NewSequentialFile(path, &file, {});
  if (status.ok()) status = files_.env().GetFileSize(path, &size);
  const std::size_t offset = std::min<std::size_t>(range.offset, size);
  std::string bytes(std::min<std::size_t>(range.size, size - offset), '\0');
  rocksdb::Slice read;
  if (status.ok()) status = file->Skip(offset);
  if (status.ok()) status = file->Read(bytes.size(), &read, bytes.data());
  if (is_io_failure(status)) files_.check_read(status);
  bytes.resize(read.size());
  return bytes;
}

void DerivedFiles::put(const std::string& name, std::string_view bytes) {
  const std::scoped_lock lock{put_mutex_};
  files_.require_in_place();
  files_.check_write(files_.env().CreateDirIfMissing(files_.derived().string()));
  files_.check_write(replace_file(files_.env(), files_.derived() / name, bytes));
}

void DerivedFiles::remove(const std::string& name) { remove_file(files_.derived() / name); }

std::vector<StoreNumber> DerivedFiles::stores() const {
  std::vector<StoreNumber> numbers;
  for (const std::string& name : entries_of(files_.derived())) {
    if (!name.starts_with(store_prefix)) continue;
    std::int64_t number = 0;
    std::from_chars(name.data() + store_prefix.size(), name.data() + name.size(), number);
    if (path_of(StoreNumber{number}).filename() == name) numbers.push_back(StoreNumber{number});
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::unique_ptr<SortedStore> DerivedFiles::read_store(StoreNumber number) {
  if (std::ranges::count(entries_of(path_of(number)), current_file) == 0) return nullptr;
  return std::make_unique<SortedDatabase>(files_, path_of(number), SortedDatabase::Use::read);
}

std::unique_ptr<SortedStore> DerivedFiles::write_store(StoreNumber number) {
  files_.require_in_place();
  // A new database must not take in the files of one that was half removed.
  if (std::ranges::count(entries_of(path_of(number)), current_file) == 0) remove_store(number);
  files_.check_write(files_.env().CreateDirIfMissing(files_.derived().string()));
  return std::make_unique<SortedDatabase>(files_, path_of(number), SortedDatabase::Use::write);
}

void DerivedFiles::remove_store(StoreNumber number) {
  const std::filesystem::path folder = path_of(number);
  remove_file(folder / current_file);
  for (const std::string& name : entries_of(folder)) remove_file(folder / name);
  const rocksdb::Status status = files_.env().DeleteDir(folder.string());
  if (is_io_failure(status)) files_.check_write(status);
}

void DerivedFiles::make_removals_final() {
  const std::scoped_lock lock{put_mutex_};
  remove_file(files_.derived() / Directory::draft);
  const rocksdb::Status status = sync_entries(files_.env(), files_.derived());
  if (is_io_failure(status)) files_.check_write(status);
}

std::vector<std::string> DerivedFiles::entries_of(const std::filesystem::path& folder) const {
  std::vector<std::string> names;
  const rocksdb::Status status = files_.env().GetChildren(folder.string(), &names);
  if (is_io_failure(status)) files_.check_read(status);
  return names;
}

std::filesystem::path DerivedFiles::path_of(StoreNumber number) const {
  return files_.derived() / fmt::format("{}{}", store_prefix, static_cast<std::int64_t>(number));
}

void DerivedFiles::remove_file(const std::filesystem::path& file) const {
  files_.require_in_place();
  const rocksdb::Status status = files_.env().DeleteFile(file.string());
  if (is_io_failure(status)) files_.check_write(status);
}

}  // namespace partylog::rocks
