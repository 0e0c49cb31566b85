import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.kudu.ColumnSchema;
import org.apache.kudu.Schema;
import org.apache.kudu.Type;
import org.apache.kudu.client.KuduPredicate;
import org.apache.kudu.client.PartialRow;
import org.apache.kudu.client.RowResult;
import org.apache.kudu.util.DateUtil;
import org.apache.kudu.util.DecimalUtil;

/** A column as the SQL has it. `type` is the one that it would be created with. */
record DeclaredColumn(
    String name, String sqlType, Kind kind, Type type, int precision, int scale, boolean isKey, boolean isNullable) {
  static DeclaredColumn read(CellReader in) {
    return new DeclaredColumn(in.next().text(), in.next().text(), Kind.of((byte) in.nextInt()),
        Type.valueOf(in.next().text()), in.nextInt(), in.nextInt(), in.next().isTrue(), in.next().isTrue());
  }

  ColumnSchema schema() {
    var builder = new ColumnSchema.ColumnSchemaBuilder(name, type).key(isKey).nullable(isNullable && !isKey);
    if (type == Type.DECIMAL) builder.typeAttributes(DecimalUtil.typeAttributes(precision, scale));
    return builder.build();
  }

  boolean goesWith(Type stored) {
    return switch (kind) {
      case INTEGER -> stored == Type.INT8 || stored == Type.INT16 || stored == Type.INT32 || stored == Type.INT64;
      case FLOAT, DOUBLE -> stored == Type.FLOAT || stored == Type.DOUBLE;
      case TEXT -> stored == Type.STRING || stored == Type.VARCHAR;
      // Flink writes a date as its number of days.
      case DATE -> stored == Type.DATE || stored == Type.INT32;
      default -> stored == type;
    };
  }
}

/** A declared column with Kudu's of that name. A value is what predicates take: a date or time is a number. */
record KuduColumn(DeclaredColumn declared, ColumnSchema stored, int index) {
  private static final long MICROS_PER_SECOND = 1_000_000;

  static KuduColumn of(DeclaredColumn declared, Schema schema) {
    if (!schema.hasColumn(declared.name())) throw Failure.input("the table has no column `%s`", declared.name());
    ColumnSchema stored = schema.getColumn(declared.name());
    if (!declared.goesWith(stored.getType())) {
      throw Failure.input("the column `%s` is %s, but %s on the server", declared.name(), declared.sqlType(),
          typeOf(stored));
    }
    return new KuduColumn(declared, stored, schema.getColumnIndex(declared.name()));
  }

  static List<String> namesOf(List<KuduColumn> columns) {
    return columns.stream().map(column -> column.stored.getName()).toList();
  }

  private static String typeOf(ColumnSchema column) {
    var attributes = column.getTypeAttributes();
    return column.getType().name() + (attributes == null ? "" : attributes.toStringForType(column.getType()));
  }

  /** Null if no row can hold just that. */
  Object valueOf(Cell cell) {
    return switch (stored.getType()) {
      case BOOL -> cell.isTrue();
      case INT8 -> ifExact(cell, (byte) wholeNumber(cell));
      case INT16 -> ifExact(cell, (short) wholeNumber(cell));
      case INT32, DATE -> ifExact(cell, (int) wholeNumber(cell));
      case INT64, UNIXTIME_MICROS -> wholeNumber(cell);
      case FLOAT -> ifInRange(cell.real());
      case DOUBLE -> cell.real();
      case DECIMAL -> fitted(cell.decimal());
      case STRING, VARCHAR -> cell.text();
      default -> cell.bytes();
    };
  }

  private static Number ifExact(Cell cell, Number narrowed) {
    return narrowed.longValue() == wholeNumber(cell) ? narrowed : null;
  }

  private static Float ifInRange(double value) {
    return Float.isInfinite((float) value) && Double.isFinite(value) ? null : (float) value;
  }

  private static long wholeNumber(Cell cell) {
    if (cell.kind() == Kind.INTEGER) return cell.integer();
    LocalDateTime moment = cell.moment();
    return switch (cell.kind()) {
      case DATE -> moment.toLocalDate().toEpochDay();
      case TIME -> moment.toInstant(ZoneOffset.UTC).toEpochMilli();
      default -> moment.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND + moment.getNano() / 1000;
    };
  }

  private BigDecimal fitted(BigDecimal value) {
    BigDecimal scaled = value.setScale(stored.getTypeAttributes().getScale(), RoundingMode.DOWN);
    boolean fits = scaled.compareTo(value) == 0 && scaled.precision() <= stored.getTypeAttributes().getPrecision();
    return fits ? scaled : null;
  }

  Object valueIn(RowResult row, int at) {
    return switch (stored.getType()) {
      case DATE -> row.getInt(at);
      case UNIXTIME_MICROS -> row.getLong(at);
      default -> row.getObject(at);
    };
  }

  void write(PartialRow row, Cell cell) {
    boolean isNull = cell.kind() == Kind.NULL;
    Object value = isNull ? null : valueOf(cell);
    if (value == null ? !(isNull && stored.isNullable()) : wouldBeCut(value)) {
      throw Failure.input("the column `%s` is %s%s on the server, and cannot hold %.80s", stored.getName(),
          typeOf(stored), stored.isNullable() ? "" : " NOT NULL", isNull ? "NULL" : "'" + cell.text() + "'");
    }
    boolean isDate = !isNull && stored.getType() == Type.DATE;
    row.addObject(index, isDate ? sqlDate((Integer) value) : value);
  }

  /** The client takes a date only in a class that would quietly move the days that were dropped in 1582. */
  private static java.sql.Date sqlDate(int days) {
    java.sql.Date date = DateUtil.epochDaysToSqlDate(days);
    if (DateUtil.sqlDateToEpochDays(date) == days) return date;
    throw Failure.input("the calendar of Kudu's client has no day %s", LocalDate.ofEpochDay(days));
  }

  /** Kudu's client counts a character above U+FFFF as two. */
  private boolean wouldBeCut(Object value) {
    return stored.getType() == Type.VARCHAR && ((String) value).length() > stored.getTypeAttributes().getLength();
  }

  void read(RowResult row, int at, CellWriter out) {
    Kind kind = declared.kind();
    if (row.isNull(at)) {
      out.addNull(kind);
    } else if (kind == Kind.DATE) {
      out.addMoment(kind, LocalDate.ofEpochDay(row.getInt(at)).atStartOfDay());
    } else if (kind == Kind.TIME) {
      out.addMoment(kind, LocalDateTime.ofInstant(Instant.ofEpochMilli(row.getInt(at)), ZoneOffset.UTC));
    } else if (stored.getType() == Type.UNIXTIME_MICROS) {
      Instant instant = Instant.EPOCH.plus(row.getLong(at), ChronoUnit.MICROS);
      out.addMoment(Kind.INSTANT, LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
    } else {
      out.addPlain(row.getObject(at));
    }
  }

  /** Null if Kudu might leave out a row that passes once it has been rounded to the declared type. */
  KuduPredicate compare(String comparison, Cell cell) {
    Object value = valueOf(cell);
    if (value == null || (value instanceof BigDecimal decimal && decimal.scale() > declared.scale())) return null;
    var operator = KuduPredicate.ComparisonOp.valueOf(comparison);
    if (value instanceof Integer || value instanceof Long) {
      return KuduPredicate.newComparisonPredicate(stored, operator, ((Number) value).longValue());
    }
    return KuduPredicate.newComparisonPredicate(stored, operator, value);
  }
}
