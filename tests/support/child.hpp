#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace weft::test {

/// A program that runs beside a test, and is killed if it outlives this.
class Child {
 public:
  explicit Child(std::vector<std::string> arguments) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw std::runtime_error("there is no pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {1, 2}) posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    const int failure = posix_spawn(&id_, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure != 0) throw std::runtime_error("cannot run " + arguments[0]);
    output_ = fdopen(ends[0], "r");
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    kill();
    std::fclose(output_);
  }

  /// Gives the rest of the next line that has these words. Throws if it ends first.
  std::string await(const std::string& words) {
    for (char line[1024]; std::fgets(line, sizeof(line), output_) != nullptr;) {
      const std::string text = line;
      printed += text;
      const std::size_t at = text.find(words);
      if (at != text.npos)
        return text.substr(at + words.size(), text.size() - at - words.size() - 1);
    }
    throw std::runtime_error("it never printed '" + words + "', but:\n" + printed);
  }

  /// Waits for its end, and gives its status.
  int finish() {
    for (int letter = 0; (letter = std::fgetc(output_)) != EOF;)
      printed += static_cast<char>(letter);
    int status = -1;
    waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  void kill() {
    if (id_ == 0) return;
    ::kill(id_, SIGKILL);
    finish();
  }

  std::string printed;

 private:
  pid_t id_ = 0;
  std::FILE* output_ = nullptr;
};

}  // namespace weft::test
