#pragma once

#include <string_view>

namespace weir::cli {

/// What HELP prints. It fits a screen of 24 lines and 80 columns.
inline constexpr std::string_view help_text = R"(Statements end with ; and may take several lines.
  SELECT ...                Show a query's result, live if it keeps changing
  INSERT INTO t SELECT ...  Fill a table; in the background if it never ends
  SHOW JOBS, STOP JOB 'id'  List the jobs; stop one, and commit what it wrote
  CREATE, ALTER, DROP       Define a TABLE, a VIEW or a DATABASE
  SHOW TABLES, DESCRIBE t   Also VIEWS, DATABASES, FUNCTIONS and CREATE TABLE t
  EXPLAIN [ANALYZE] ...     Show how a statement runs
  USE db                    Choose a database
  SET 'key' = 'value'       Change a setting; RESET undoes it, SET lists them
  HELP, CLEAR, EXIT, QUIT   These need no ;

SET 'sql-client.execution.result-mode' chooses how a query is shown:
  'table'      The current rows, in pages (the default)
  'changelog'  Every change, in pages
  'tableau'    Every change, printed as it comes

Keys
  Tab        Complete a word       Up, Down  Move in the statement or history
  Alt-Enter  Start another line    Ctrl-R    Search the history
  Ctrl-C     Stop the query        Ctrl-D    Leave, and stop all jobs
)";

}  // namespace weir::cli
