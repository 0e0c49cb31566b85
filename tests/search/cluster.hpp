#pragma once

#include <string>

#include "tests/support/sql.hpp"

/// The Elasticsearch or OpenSearch that tests/servers/run has started.
namespace weir::test {

/// Its name there.
std::string search_server();

/// The answer's body. Throws unless it is a success.
std::string ask_search(const std::string& method, const std::string& path, const std::string& body = "");

/// The indexes whose names start with a fresh prefix. They are deleted with this.
class Indexes {
public:
  Indexes();
  Indexes(const Indexes&) = delete;
  Indexes& operator=(const Indexes&) = delete;
  ~Indexes();

  const std::string& prefix() const { return prefix_; }
  /// Of a table `t` that writes to the prefix and then `index`.
  std::string ddl(const std::string& columns, const std::string& index = "i",
                  const std::string& options = "") const;
  /// `i/id {"a":1}`, sorted, without the prefix, and with the members in the order of their names.
  Lines documents() const;
  /// `i/id`.
  Lines names() const;

private:
  std::string prefix_;
};

}  // namespace weir::test
