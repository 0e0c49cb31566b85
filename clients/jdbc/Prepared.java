import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A statement in the notation of driver_connection.hpp, prepared in the database's own. */
final class Prepared {
  private static final Pattern TOKEN = Pattern.compile("(?:'[^']*')++|(?:\"[^\"]*\")++|(?:`[^`]*`)++|\\?\\d+|;|\\z");

  private final PreparedStatement statement;
  /** For each parameter, the cell of a row that it takes. */
  private final int[] cells;
  private boolean batches;

  private Prepared(Connection connection, String sql, List<Integer> cells) throws SQLException {
    this.statement = connection.prepareStatement(sql);
    this.cells = cells.stream().mapToInt(Integer::intValue).toArray();
    this.batches = !cells.isEmpty() && connection.getMetaData().supportsBatchUpdates();
  }

  static List<Prepared> all(Connection connection, String sql) throws SQLException {
    var all = new ArrayList<Prepared>();
    var text = new StringBuilder();
    var cells = new ArrayList<Integer>();
    for (Matcher tokens = TOKEN.matcher(sql); tokens.find(); ) {
      String token = tokens.group();
      tokens.appendReplacement(text, "");
      switch (token.isEmpty() ? ';' : token.charAt(0)) {
        case '\'' -> text.append(token);
        case '?' -> {
          text.append('?');
          cells.add(Integer.valueOf(token.substring(1)));
        }
        case ';' -> {
          all.add(new Prepared(connection, text.toString(), cells));
          text.setLength(0);
          cells.clear();
        }
        default -> text.append(requoted(token, connection.getMetaData()));
      }
    }
    return all;
  }

  private static String requoted(String token, DatabaseMetaData database) throws SQLException {
    String given = token.substring(0, 1);
    String name = token.substring(1, token.length() - 1).replace(given + given, given);
    if (given.equals("`") && database.storesUpperCaseIdentifiers()) name = name.toUpperCase(Locale.ROOT);
    if (given.equals("`") && database.storesLowerCaseIdentifiers()) name = name.toLowerCase(Locale.ROOT);
    // SQLite takes a name in double quotes for a string, if no column has it.
    String mark = database.getDatabaseProductName().equals("SQLite") ? "`" : database.getIdentifierQuoteString();
    if (!mark.isBlank()) return mark + name.replace(mark, mark + mark) + mark;
    if (name.matches("\\w+")) return name;
    throw Failure.input("the driver has no way to quote the name `%s`", name);
  }

  /** Of the rows that it takes. */
  int width() {
    int width = 0;
    for (int cell : cells) width = Math.max(width, cell + 1);
    return width;
  }

  PreparedStatement bound(Cell[] row) throws SQLException {
    for (int i = 0; i < cells.length; i++) JdbcValues.bind(statement, i + 1, row[cells[i]]);
    return statement;
  }

  /** Gives the driver's count of changes for each row. */
  int[] run(List<Cell[]> rows) throws SQLException {
    if (batches) {
      for (Cell[] row : rows) bound(row).addBatch();
      return statement.executeBatch();
    }
    var counts = new int[rows.size()];
    for (int i = 0; i < counts.length; i++) counts[i] = bound(rows.get(i)).executeUpdate();
    return counts;
  }

  /** Gives the rows for which it changed nothing. It must be harmless to run twice. */
  List<Cell[]> runAndListMisses(List<Cell[]> rows) throws SQLException {
    int[] counts = run(rows);
    var misses = new ArrayList<Cell[]>();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] == 0) misses.add(rows.get(i));
      if (counts[i] >= 0) continue;
      // A driver need not count within a batch.
      if (!batches) throw Failure.input("the driver does not say whether an UPDATE has found its row");
      batches = false;
      return runAndListMisses(rows);
    }
    return misses;
  }

  void cancel() throws SQLException {
    statement.cancel();
  }
}
