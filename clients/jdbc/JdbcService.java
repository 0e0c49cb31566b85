import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One connection through a driver of the user's. driver_connection.cpp makes the requests. */
final class JdbcService implements Service {
  private static final int MOST_CAUSES = 8;
  private static final Pattern URL_PARAMETER = Pattern.compile("(\\w+=)[^;&]+");

  private final Drivers drivers;
  private final Map<String, List<Prepared>> statements = new HashMap<>();
  private String url;
  private String password;
  private int fetchSize;
  private boolean hasTransactions;
  private volatile Connection connection;
  private volatile Prepared running;
  private ResultSet result;
  private Kind[] resultKinds;

  private JdbcService(Drivers drivers) {
    this.drivers = drivers;
  }

  public static void main(String[] arguments) throws IOException {
    var drivers = new Drivers();
    Bridge.serve(() -> new JdbcService(drivers));
  }

  @Override
  public void answer(String verb, CellReader request, CellWriter answer) throws Exception {
    switch (verb) {
      case "connect" -> connect(request);
      case "begin" -> setAutoCommit(false);
      case "commit" -> commit();
      case "execute" -> execute(prepare(request.next().text()), request);
      case "query" -> query(prepare(request.next().text()).get(0), request, answer);
      case "fetch" -> fetch(answer);
      default -> throw new IllegalArgumentException(verb);
    }
  }

  private void connect(CellReader request) throws Exception {
    url = request.next().text();
    String user = request.next().text();
    password = request.next().text();
    String driver = request.next().text();
    fetchSize = request.nextInt();
    boolean autoCommit = request.next().isTrue();
    var login = new Properties();
    if (!user.isEmpty()) login.setProperty("user", user);
    if (!password.isEmpty()) login.setProperty("password", password);
    connection = drivers.connect(request.nextList().stream().map(Cell::text).toList(), driver, url, login);
    hasTransactions = connection.getMetaData().supportsTransactions();
    setAutoCommit(autoCommit);
  }

  private void setAutoCommit(boolean automatic) throws SQLException {
    if (hasTransactions) connection.setAutoCommit(automatic);
  }

  private void commit() throws SQLException {
    if (hasTransactions) connection.commit();
    setAutoCommit(true);
  }

  private List<Prepared> prepare(String sql) throws SQLException {
    if (!statements.containsKey(sql)) statements.put(sql, Prepared.all(connection, sql));
    return statements.get(sql);
  }

  /** Each statement but the first gets the rows for which the one before it changed nothing. */
  private void execute(List<Prepared> attempts, CellReader request) throws SQLException {
    int width = attempts.stream().mapToInt(Prepared::width).max().orElseThrow();
    List<Cell[]> rows = width == 0 ? List.<Cell[]>of(new Cell[0]) : request.rows(width);
    for (int i = 0; i < attempts.size() && !rows.isEmpty(); i++) {
      running = attempts.get(i);
      if (i + 1 < attempts.size()) {
        rows = running.runAndListMisses(rows);
      } else {
        running.run(rows);
      }
    }
  }

  private void query(Prepared query, CellReader request, CellWriter answer) throws SQLException {
    running = query;
    PreparedStatement statement = query.bound(request.next(query.width()));
    statement.setFetchSize(fetchSize);
    result = statement.executeQuery();
    resultKinds = JdbcValues.kindsOf(result.getMetaData());
    fetch(answer);
  }

  /** Rows, their width, and whether more may follow. */
  private void fetch(CellWriter answer) throws SQLException {
    boolean more = true;
    while (!answer.isFull() && (more = result.next())) {
      for (int i = 0; i < resultKinds.length; i++) JdbcValues.read(result, i + 1, resultKinds[i], answer);
    }
    if (!more) result.close();
    answer.addInteger(resultKinds.length).addBoolean(more);
  }

  /** Drivers wrap what went wrong in exceptions that say only where, so the whole chain counts. */
  @Override
  public Failure explain(Throwable thrown) {
    var messages = new LinkedHashSet<String>();
    boolean mayPass = false;
    for (int i = 0; thrown != null && i < MOST_CAUSES; i++, thrown = causeOf(thrown)) {
      String whole = thrown instanceof SQLException ? thrown.getMessage() : thrown.toString();
      String message = withoutSecrets(Objects.toString(whole, "")).lines().findFirst().orElse("").strip();
      if (messages.stream().noneMatch(said -> said.contains(message))) messages.add(message);
      mayPass |= thrown instanceof SQLException failure && mayPass(failure);
    }
    return new Failure(mayPass ? FrameKind.BAD_ENVIRONMENT : FrameKind.BAD_INPUT, String.join(" ", messages));
  }

  private static Throwable causeOf(Throwable thrown) {
    if (thrown instanceof SQLException sql && sql.getNextException() != null) return sql.getNextException();
    return thrown.getCause() instanceof SQLException || !(thrown instanceof SQLException) ? thrown.getCause() : null;
  }

  /** The states are those of a lost connection and of a rollback, but not those of a refused login. */
  private static boolean mayPass(SQLException failure) {
    String state = Objects.toString(failure.getSQLState(), "");
    if (state.equals("08004") || state.startsWith("28")) return false;
    return state.startsWith("08")
        || state.startsWith("40")
        || failure instanceof SQLTransientException
        || failure instanceof SQLRecoverableException
        || failure instanceof SQLNonTransientConnectionException;
  }

  /** A driver may repeat the URL in part, and any of its parameters may be a secret. */
  private String withoutSecrets(String message) {
    String shown = message.replace(url, "******");
    for (Matcher parameter = URL_PARAMETER.matcher(url); parameter.find(); ) {
      shown = shown.replace(parameter.group(), parameter.group(1) + "******");
    }
    return password.isEmpty() ? shown : shown.replace(password, "******");
  }

  /** An interrupt would close the files of an embedded database under its other connections. */
  @Override
  public void abandon(Thread answering) {
    try {
      if (running != null) running.cancel();
    } catch (SQLException unsupported) {
      // Aborting is the other way to end it.
    }
    try {
      if (connection != null) connection.abort(Runnable::run);
    } catch (SQLException | AbstractMethodError unsupported) {
      // The connection then closes once the driver returns.
    }
  }

  /** Some drivers commit as they close, and some refuse to close within a transaction. */
  @Override
  public void close() throws SQLException {
    try (Connection closing = connection) {
      if (closing != null && hasTransactions && !closing.getAutoCommit()) closing.rollback();
    }
  }
}
