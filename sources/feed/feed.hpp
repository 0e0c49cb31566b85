#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "weir/connector.hpp"

namespace weir {

class FeedQueue;

/// The queues of one session's `feed` tables. Any thread may call it.
class Feeds {
public:
  static constexpr std::string_view connector_name = "feed";

  /// The queue to push into. If the table has been closed, it starts anew.
  std::shared_ptr<FeedQueue> open(const TableSpec& table) { return queue_of(table, true); }
  TableSource source(const TableSpec& table);

private:
  std::shared_ptr<FeedQueue> queue_of(const TableSpec& table, bool reopens);

  std::mutex mutex_;
  /// By database and name. A table that is defined anew, and differently, has another queue.
  std::multimap<std::pair<std::string, std::string>, std::shared_ptr<FeedQueue>> queues_;
};

Connector feed_connector(std::shared_ptr<Feeds> feeds);

/// The connector's options, as a Markdown table.
std::string feed_options_reference();

}  // namespace weir
