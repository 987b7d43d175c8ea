#include "persist/files.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <memory>
#include <system_error>
#include <utility>

#if defined(_WIN32)
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

#include "persist/refuse.hpp"
#include "weft/persist/image.hpp"

namespace weft::detail {
namespace {

namespace fs = std::filesystem;

std::error_code last_system_error() noexcept { return {errno, std::generic_category()}; }

[[noreturn]] void fail_file(std::string_view verb, const fs::path& path, std::error_code error) {
  const std::u8string name = path.u8string();
  refuse(ErrorKind::file, "cannot ", verb, " ",
         std::string_view(reinterpret_cast<const char*>(name.data()), name.size()), ": ",
         error.message());
}

/// One that is `fresh` is made for writing, and must not exist.
std::FILE* open_file(const fs::path& path, bool fresh) noexcept {
#if defined(_WIN32)
  return _wfopen(path.c_str(), fresh ? L"wbx" : L"rb");
#else
  return std::fopen(path.c_str(), fresh ? "wbxe" : "rbe");
#endif
}

bool sync_file(std::FILE* file) noexcept {
  if (std::fflush(file) != 0) return false;
#if defined(_WIN32)
  return _commit(_fileno(file)) == 0;
#else
#if defined(F_FULLFSYNC)
  if (fcntl(fileno(file), F_FULLFSYNC) == 0) return true;
#endif
  return fsync(fileno(file)) == 0;
#endif
}

/// Makes a rename last. Some file systems cannot, and the file is whole either way.
void sync_directory([[maybe_unused]] const fs::path& directory) noexcept {
#if !defined(_WIN32)
  const int descriptor = open(directory.empty() ? "." : directory.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
#endif
}

/// Through any symbolic links, which are kept, even if the last leads to no file yet.
fs::path final_target(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int links = 0; fs::is_symlink(path, error); ++links) {
    if (links == most_links) {
      fail_file("write", path, std::make_error_code(std::errc::too_many_symbolic_link_levels));
    }
    const fs::path next = fs::read_symlink(path, error);
    if (error) fail_file("write", path, error);
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

ReplacementFile::ReplacementFile(const fs::path& path) : path_(final_target(path)) {
  std::error_code ignored;
  const fs::file_status old = fs::status(path_, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    fail_file("write", path,
              std::make_error_code(fs::is_directory(old) ? std::errc::is_a_directory
                                                         : std::errc::operation_not_supported));
  }
  // Short, because the file's own name may be as long as a name can be.
  auto number =
      static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
  for (int attempts = 0; file_ == nullptr; ++attempts) {
    number = mix(number + reinterpret_cast<std::uintptr_t>(this));
    temporary_ = path_.parent_path() / joined(".weft-", number >> 16, ".tmp");
    file_ = open_file(temporary_, true);
    if (file_ == nullptr && (errno != EEXIST || attempts == 100)) {
      fail_file("write", path, last_system_error());
    }
  }
  if (fs::exists(old)) fs::permissions(temporary_, old.permissions(), ignored);
}

ReplacementFile::~ReplacementFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void ReplacementFile::write(std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
    fail_file("write", path_, last_system_error());
  }
}

void ReplacementFile::commit() {
  if (!sync_file(file_) || std::fclose(std::exchange(file_, nullptr)) != 0) {
    fail_file("write", path_, last_system_error());
  }
  std::error_code error;
  fs::rename(temporary_, path_, error);
  if (error) fail_file("replace", path_, error);
  temporary_.clear();
  sync_directory(path_.parent_path());
}

void replace_file(const fs::path& path, std::span<const std::byte> bytes) {
  ReplacementFile file(path);
  file.write(bytes);
  file.commit();
}

std::vector<std::byte> read_file(const fs::path& path, std::uint64_t max_bytes) {
  struct Closer {
    void operator()(std::FILE* file) const noexcept { std::fclose(file); }
  };
  const std::unique_ptr<std::FILE, Closer> file(open_file(path, false));
  if (!file) fail_file("read", path, last_system_error());
  const auto check_size = [&](std::uint64_t size) {
    if (size <= max_bytes) return;
    refuse(ErrorKind::limit, "the file has more than the ", max_bytes,
           " bytes of LoadOptions::max_bytes");
  };
  // A pipe has no size, and a file may grow.
  std::error_code error;
  const std::uint64_t stated = fs::file_size(path, error);
  if (!error) check_size(stated);
  std::vector<std::byte> bytes;
  for (std::size_t step = error ? 1U << 16 : static_cast<std::size_t>(stated) + 1;;
       step = 1U << 20) {
    const std::size_t had = bytes.size();
    bytes.resize(had + step);
    const std::size_t got = std::fread(bytes.data() + had, 1, step, file.get());
    if (std::ferror(file.get()) != 0) fail_file("read", path, last_system_error());
    bytes.resize(had + got);
    check_size(bytes.size());
    if (got < step) return bytes;
  }
}

}  // namespace weft::detail
