import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Cells to parameters, and results to cells. The JVM's zone is UTC, which skips no reading of the clock. */
final class JdbcValues {
  private static final int ORACLE_BINARY_FLOAT = 100;
  private static final int ORACLE_BINARY_DOUBLE = 101;
  private static final int ORACLE_TIMESTAMP_TZ = -101;
  private static final int ORACLE_TIMESTAMP_LTZ = -102;
  private static final int SQL_SERVER_DATETIMEOFFSET = -155;

  static void bind(PreparedStatement statement, int at, Cell cell) throws SQLException {
    switch (cell.kind()) {
      case NULL -> bindNull(statement, at, cell.kindOfNull());
      case TEXT -> statement.setString(at, cell.text());
      case BYTES -> statement.setBytes(at, cell.bytes());
      case BOOLEAN -> statement.setBoolean(at, cell.isTrue());
      case INTEGER -> statement.setLong(at, cell.integer());
      case DECIMAL -> statement.setBigDecimal(at, cell.decimal());
      case FLOAT -> statement.setFloat(at, (float) cell.real());
      case DOUBLE -> statement.setDouble(at, cell.real());
      case DATE -> statement.setDate(at, java.sql.Date.valueOf(checked(cell).toLocalDate()));
      case TIME -> statement.setTime(at, new Time(cell.moment().toInstant(ZoneOffset.UTC).toEpochMilli()));
      case TIMESTAMP -> statement.setTimestamp(at, Timestamp.valueOf(checked(cell)));
      case INSTANT -> statement.setObject(at, cell.moment().atOffset(ZoneOffset.UTC));
    }
  }

  private static void bindNull(PreparedStatement statement, int at, Kind kind) throws SQLException {
    try {
      statement.setNull(at, typeOf(kind));
    } catch (SQLException mismatch) {
      // Derby converts bytes to a BLOB, but not their NULL. Other drivers cannot tell a parameter's type.
      statement.setNull(at, statement.getParameterMetaData().getParameterType(at));
    }
  }

  /** JDBC's classes would quietly make another day of these. */
  private static LocalDateTime checked(Cell cell) {
    LocalDateTime moment = cell.moment();
    if (moment.getYear() > 1582 || Timestamp.valueOf(moment).toLocalDateTime().equals(moment)) return moment;
    throw Failure.input("JDBC's calendar has no day %s", moment.toLocalDate());
  }

  private static int typeOf(Kind kind) {
    return switch (kind) {
      case NULL, TEXT -> Types.VARCHAR;
      case BYTES -> Types.VARBINARY;
      // Oracle's older drivers know no BOOLEAN.
      case BOOLEAN -> Types.BIT;
      case INTEGER -> Types.BIGINT;
      case DECIMAL -> Types.DECIMAL;
      case FLOAT -> Types.REAL;
      case DOUBLE -> Types.DOUBLE;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case TIMESTAMP -> Types.TIMESTAMP;
      case INSTANT -> Types.TIMESTAMP_WITH_TIMEZONE;
    };
  }

  static Kind[] kindsOf(ResultSetMetaData columns) throws SQLException {
    var kinds = new Kind[columns.getColumnCount()];
    for (int i = 0; i < kinds.length; i++) kinds[i] = kindOf(columns.getColumnType(i + 1));
    return kinds;
  }

  private static Kind kindOf(int type) {
    return switch (type) {
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BYTES;
      case Types.BIT, Types.BOOLEAN -> Kind.BOOLEAN;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Kind.INTEGER;
      case Types.DECIMAL, Types.NUMERIC -> Kind.DECIMAL;
      case Types.REAL, ORACLE_BINARY_FLOAT -> Kind.FLOAT;
      case Types.FLOAT, Types.DOUBLE, ORACLE_BINARY_DOUBLE -> Kind.DOUBLE;
      case Types.DATE -> Kind.DATE;
      case Types.TIME -> Kind.TIME;
      case Types.TIMESTAMP -> Kind.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE, ORACLE_TIMESTAMP_TZ, ORACLE_TIMESTAMP_LTZ, SQL_SERVER_DATETIMEOFFSET ->
          Kind.INSTANT;
      default -> Kind.TEXT;
    };
  }

  /** A number comes as the driver's own class, so that nothing is rounded unseen. */
  static void read(ResultSet row, int at, Kind kind, CellWriter out) throws SQLException {
    Object value = switch (kind) {
      case TEXT -> row.getString(at);
      case BYTES -> row.getBytes(at);
      case DATE -> row.getDate(at);
      case TIME -> row.getTime(at);
      case TIMESTAMP -> row.getTimestamp(at);
      case INSTANT -> row.getObject(at, OffsetDateTime.class);
      default -> row.getObject(at);
    };
    if (value == null) {
      out.addNull(kind);
    } else if (value instanceof java.util.Date || value instanceof OffsetDateTime) {
      out.addMoment(kind, momentOf(value));
    } else if (!out.addPlain(value)) {
      out.add(Kind.TEXT, row.getString(at));
    }
  }

  private static LocalDateTime momentOf(Object value) {
    if (value instanceof Timestamp timestamp) return timestamp.toLocalDateTime();
    if (value instanceof OffsetDateTime zoned) return zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
    return new Timestamp(((java.util.Date) value).getTime()).toLocalDateTime();
  }
}
