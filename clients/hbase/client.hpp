#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "clients/hbase/connection.hpp"
#include "clients/hbase/locator.hpp"

namespace weir::hbase {

/// Reads and writes many rows of a table at once, on all the servers that have them.
class Client {
public:
  explicit Client(Locator locator) : locator_{std::move(locator)} {}

  /// For each key, the cells of its row, if it has any.
  std::vector<std::string> get(std::span<const std::string_view> keys, Families families);
  /// Applies them in any order, some perhaps twice. Returns once all are in the servers' logs.
  void mutate(std::span<const Mutation> mutations);

private:
  /// One action for each of some keys, numbered by their positions.
  struct Work {
    std::span<const std::string_view> keys;
    size_t most_per_call = 0;
    std::function<Request(std::span<const RegionActions>)> request;
    std::function<void(const Outcomes::Done&)> on_done;
  };

  void perform(const Work& work);
  /// Sends the actions of `numbers`, and marks those that succeed. Throws unless all do.
  void attempt(const Work& work, std::span<const uint32_t> numbers, std::vector<bool>& done);

  Locator locator_;
  std::map<HostPort, Connection> connections_;
};

}  // namespace weir::hbase
