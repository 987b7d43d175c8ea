// A database: a worker thread queries SQLite, and its rows reach the world through the inbox.
#include <sqlite3.h>

#include <chrono>
#include <cstdio>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <weft/weft.hpp>

#include "modules/console.hpp"

class Database {
 public:
  Database() {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open(":memory:", &opened);
    connection_.reset(opened);  // Even a failed open may give a connection to close.
    check(status);
  }

  void execute(const char* sql) {
    check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
  }

  /// Spawns an entity for each row. `argument` is bound to the one parameter of `sql`.
  void query(const char* sql, const std::string& argument, const weft::Inbox& inbox) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
    check(sqlite3_bind_text(statement, 1, argument.c_str(), -1, SQLITE_STATIC));

    int status = sqlite3_step(statement);
    for (; status == SQLITE_ROW; status = sqlite3_step(statement)) {
      console::Row row;
      for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        const unsigned char* text = sqlite3_column_text(statement, column);
        row.cells.emplace_back(text != nullptr ? reinterpret_cast<const char*>(text) : "NULL");
      }
      inbox.spawn(std::move(row));
    }
    check(status, SQLITE_DONE);
  }

 private:
  void check(int status, int expected = SQLITE_OK) const {
    if (status != expected) throw std::runtime_error(sqlite3_errmsg(connection_.get()));
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, sqlite3_close};
};

void search(const char* sql, const std::string& argument, const weft::Inbox& inbox) {
  Database database;
  database.execute(R"(
    CREATE TABLE ships (name TEXT, port TEXT, crew INTEGER);
    INSERT INTO ships VALUES ('Petrel', 'St John''s', 12), ('Curlew', 'Bergen', 30),
                             ('Auk', 'St John''s', 7), ('Fulmar', 'St John''s', NULL);)");
  database.query(sql, argument, inbox);
}

void show(weft::World& world, const char* sql, const std::string& argument) {
  const weft::Schedule<console::Module> schedule;
  std::future<void> worker = std::async(std::launch::async, search, sql, argument, world.inbox());

  // Ticks go on while the worker runs. One more after it has finished takes its last rows.
  for (bool finished = false; !finished;) {
    finished = worker.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready;
    world.drain();
    schedule.run(world);
  }

  try {
    worker.get();
  } catch (const std::runtime_error& error) {
    std::printf("the query failed: %s\n", error.what());
  }
}

int main() {
  weft::World world;
  show(world, "SELECT name, port, crew FROM ships WHERE port = ? ORDER BY name", "St John's");
  show(world, "SELECT name FROM whales WHERE sea = ?", "Labrador");
}
