#include "options.hpp"

#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>

#include "commands.hpp"
#include "common/command_line.hpp"
#include "persist/json_suggestion.hpp"

namespace command {
namespace {

constexpr const char* footer =
    R"(A FILE is a binary save, a replay (its start) or a world as JSON; - is standard input.
`weft COMMAND --help` lists a command's options.

Exit codes:
  0  success
  1  diff found a difference, or verify a bad file
  2  a mistake on the command line
  3  a file could not be read or written
  4  a file is damaged, not a save, too new or too large)";

/// CLI11 would say only that a command is required.
bool complain_of_unknown_command(CLI::App& app, std::string_view word) {
  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_name() == word) return false;
    names.emplace_back(command->get_name());
  }
  std::cerr << "weft: \"" << word << "\" is not a command" << weft::detail::suggest(word, names)
            << "\nRun with --help for the commands.\n";
  return true;
}

}  // namespace

std::variant<Options, Status> parse_options(int argc, const char* const* argv) {
  Options options;
  CLI::App app("Looks into Weft's saves, without the game's code.", "weft");
  app.require_subcommand(1);
  app.set_version_flag("--version", "weft " WEFT_VERSION);

  constexpr std::uint64_t most = std::uint64_t{1} << 40U;
  std::uint64_t mebibytes = options.max_bytes >> 20U;
  const auto add_command = [&](const char* name, Status (*run)(const Options&), const char* job) {
    CLI::App* command = app.add_subcommand(name, job);
    command->callback([&options, run] { options.run = run; });
    apps::add_number(*command, "--max-size", mebibytes, 1, most,
                     "Refuse a file that holds over N MiB")
        ->capture_default_str();
    command->add_flag("--progress", options.progress, "Show progress even off a terminal");
    return command;
  };
  const auto add_file = [&](CLI::App* command, const char* name, const char* description) {
    const auto take = [&](const std::string& path) { options.files.push_back(path); };
    command->add_option_function<std::string>(name, take, description)->required()->type_name("");
  };

  add_file(add_command("info", info, "Summarise a save: its tick, hash, types and counts"), "FILE",
           "The save");

  CLI::App* dumping = add_command("dump", dump, "Print a whole save as JSON");
  add_file(dumping, "FILE", "The save");
  dumping->add_option("-o,--output", options.output, "Write here instead")->type_name("FILE");

  CLI::App* querying = add_command("query", query, "Print the entities with some components");
  add_file(querying, "FILE", "The save");
  querying->add_option("COMPONENT,--with", options.with, "It must have all of these")
      ->type_name("NAME");
  querying->add_option("--without", options.without, "It must have none of these")
      ->type_name("NAME");
  CLI::Option* count = querying->add_flag("--count", options.count, "Print only how many");
  querying->add_flag("--ids", options.ids, "Print only ids, a line each")->excludes(count);
  apps::add_number(*querying, "--limit", options.limit, 0, most,
                   "Stop after N entities; 0 is no limit");

  CLI::App* comparing = add_command("diff", diff, "List how two saves differ");
  add_file(comparing, "A", "One save");
  add_file(comparing, "B", "The other");
  std::uint64_t differences = 100;
  apps::add_number(*comparing, "--limit", differences, 0, most, "List at most N; 0 is no limit")
      ->capture_default_str();

  CLI::App* converting = add_command("convert", convert, "Write a save as JSON or as binary");
  add_file(converting, "FILE", "The save");
  converting->add_option("OUTPUT", options.output, "Replaced in one step; - is standard output")
      ->required()
      ->type_name("");
  std::string form;
  converting->add_option("--to", form, "By default, json if OUTPUT ends in .json")
      ->check(CLI::IsMember({"json", "binary"}));
  apps::add_number(*converting, "--compression", options.compression, 0, 19,
                   "A zstd level; 0 is none")
      ->capture_default_str();

  add_command("verify", verify, "Check that files are whole and sound")
      ->add_option("FILE", options.files, "The saves")
      ->required()
      ->type_name("");
#if defined(WEFT_HAS_INSPECTOR)
  CLI::App* inspecting = add_command("inspect", inspect, "Serve a web page that shows a save");
  add_file(inspecting, "FILE", "The save");
  apps::add_number(*inspecting, "--port", options.port, 0, 65535, "By default, any that is free");
#endif
  app.footer(footer);

  if (argc < 2) {
    std::cerr << app.help();
    return Status::usage;
  }
  if (argv[1][0] != '-' && complain_of_unknown_command(app, argv[1])) return Status::usage;
  if (const std::optional<int> status = apps::parse(app, argc, argv)) {
    return static_cast<Status>(*status);
  }
  options.max_bytes = mebibytes << 20U;
  if (comparing->parsed()) options.limit = differences;
  const std::string extension = std::filesystem::path(options.output).extension().string();
  options.to_json = form.empty() ? extension == ".json" || extension == ".JSON" : form == "json";
  return options;
}

}  // namespace command
