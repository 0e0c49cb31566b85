#pragma once

#include "tests/sql/random/choices.hpp"
#include "tests/sql/random/relation.hpp"

namespace weir::test {

/// A table in the sections of a case.
struct TableText {
  std::string files;
  std::string ddl;
};

class RandomTable {
public:
  /// It is a changelog if `time` is `none` or `versioned`.
  RandomTable(Choices& choices, Dialect dialect, std::string name, Time::Kind time);

  const Relation& relation() const { return relation_; }

  /// Chooses the rows, which have few values unless there are to be `many`.
  void fill(bool many);
  /// Rows in several files come in no fixed order.
  void spread_over(int file_count) { file_count_ = file_count; }
  TableText as_stream() const;
  /// The rows that are left in the end, for batch mode.
  TableText as_bounded() const;

private:
  using Row = std::vector<std::string>;

  bool is_changelog() const;
  bool wants_more(int count);
  Row random_row();
  std::string time_field(int millis) const;
  void append_rows();
  void change_rows();
  TableText text(const Words& lines, int file_count, const std::string& key, const std::string& format) const;

  Choices* choices_;
  Relation relation_;
  Words types_;
  /// Whether the first column is a primary key.
  bool has_key_ = false;
  bool is_csv_ = false;
  int file_count_ = 1;
  bool many_ = false;
  Words events_;
  std::vector<Row> rows_;
};

}  // namespace weir::test
