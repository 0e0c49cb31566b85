#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "clients/kafka/producer.hpp"

namespace weir::kafka {

/// The records of one writer between two barriers. Its bytes are part of the checkpoint format.
struct Epoch {
  int64_t writer;
  /// Counts the writer's epochs that had records, from 1.
  int64_t number;
  /// Made by `append_record`.
  std::string_view records;

  /// The result points into `bytes`.
  static Epoch parse(std::string_view bytes);
  std::string serialize() const;

  void for_each_record(const std::function<void(const OutgoingRecord&)>& take) const;
};

void append_record(std::string& records, const OutgoingRecord& record);

}  // namespace weir::kafka
