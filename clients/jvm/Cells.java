import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** As in cells.hpp. An instant is a timestamp in UTC, with a `Z`. */
enum Kind {
  NULL, TEXT, BYTES, BOOLEAN, INTEGER, DECIMAL, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP, INSTANT;

  private static final Kind[] ALL = values();

  static Kind of(byte number) {
    return ALL[number];
  }
}

/** A value as text, in a stretch of a request. */
record Cell(Kind kind, byte[] data, int start, int end) {
  /** What a NULL would be if it were none. */
  Kind kindOfNull() {
    return Kind.of(data[start]);
  }

  String text() {
    return new String(data, start, end - start, StandardCharsets.UTF_8);
  }

  byte[] bytes() {
    return Arrays.copyOfRange(data, start, end);
  }

  boolean isTrue() {
    return data[start] == '1';
  }

  long integer() {
    return Long.parseLong(text());
  }

  BigDecimal decimal() {
    return new BigDecimal(text());
  }

  double real() {
    return kind == Kind.FLOAT ? Float.parseFloat(text()) : Double.parseDouble(text());
  }

  /** A date is at midnight, and a time on the first day of 1970. Java's own parsers are far slower. */
  LocalDateTime moment() {
    int[] parts = {1970, 1, 1, 0, 0, 0, 0};
    int part = kind == Kind.TIME ? 3 : 0;
    int digits = 0;
    for (int i = start; i < end; i++) {
      if (Character.isDigit(data[i])) {
        parts[part] = (digits++ == 0 ? 0 : parts[part] * 10) + data[i] - '0';
      } else if (i > start && i < end - 1) {
        part++;
        digits = 0;
      }
    }
    for (; part == 6 && digits < 9; digits++) parts[6] *= 10;
    int year = data[start] == '-' ? -parts[0] : parts[0];
    return LocalDateTime.of(year, parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]);
  }
}

final class CellReader {
  private final ByteBuffer bytes;

  CellReader(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  boolean hasNext() {
    return bytes.hasRemaining();
  }

  /** How many bytes have been read. */
  int position() {
    return bytes.position();
  }

  Cell next() {
    Kind kind = Kind.of(bytes.get());
    int size = bytes.getInt();
    int start = bytes.position();
    bytes.position(start + size + 1);
    return new Cell(kind, bytes.array(), start, start + size);
  }

  int nextInt() {
    return Math.toIntExact(next().integer());
  }

  /** A count, and so many cells. */
  List<Cell> nextList() {
    return Arrays.asList(next(nextInt()));
  }

  Cell[] next(int count) {
    var cells = new Cell[count];
    for (int i = 0; i < count; i++) cells[i] = next();
    return cells;
  }

  /** All that is left. */
  List<Cell[]> rows(int width) {
    var rows = new ArrayList<Cell[]>();
    while (hasNext()) rows.add(next(width));
    return rows;
  }
}

final class CellWriter {
  private static final int FULL_BYTES = 1 << 20;

  private ByteBuffer bytes = ByteBuffer.allocate(256).order(ByteOrder.nativeOrder());
  private final StringBuilder text = new StringBuilder();

  /** Whether further rows should wait for another answer. */
  boolean isFull() {
    return bytes.position() >= FULL_BYTES;
  }

  ByteBuffer bytes() {
    return bytes.flip();
  }

  CellWriter add(Kind kind, byte[] value) {
    int size = 1 + Integer.BYTES + value.length + 1;
    if (bytes.remaining() < size) {
      int capacity = Math.max(bytes.position() + size, 2 * bytes.capacity());
      bytes = ByteBuffer.allocate(capacity).order(bytes.order()).put(bytes.flip());
    }
    bytes.put((byte) kind.ordinal()).putInt(value.length).put(value).put((byte) 0);
    return this;
  }

  CellWriter add(Kind kind, String value) {
    return add(kind, value.getBytes(StandardCharsets.UTF_8));
  }

  CellWriter addNull(Kind kind) {
    return add(Kind.NULL, new byte[] {(byte) kind.ordinal()});
  }

  CellWriter addText(String value) {
    return add(Kind.TEXT, value);
  }

  CellWriter addBoolean(boolean value) {
    return add(Kind.BOOLEAN, value ? "1" : "0");
  }

  CellWriter addInteger(long value) {
    return add(Kind.INTEGER, Long.toString(value));
  }

  /** False if it is no boolean, number, string or array of bytes. */
  boolean addPlain(Object value) {
    if (value instanceof String string) {
      addText(string);
    } else if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
      add(Kind.INTEGER, value.toString());
    } else if (value instanceof BigDecimal decimal) {
      add(Kind.DECIMAL, decimal.toPlainString());
    } else if (value instanceof Double || value instanceof Float) {
      add(value instanceof Float ? Kind.FLOAT : Kind.DOUBLE, value.toString());
    } else if (value instanceof Boolean truth) {
      addBoolean(truth);
    } else if (value instanceof byte[] array) {
      add(Kind.BYTES, array);
    } else {
      return false;
    }
    return true;
  }

  /** The part of the moment that the kind has. */
  CellWriter addMoment(Kind kind, LocalDateTime moment) {
    text.setLength(0);
    if (kind != Kind.TIME) appendDate(moment.toLocalDate());
    if (kind == Kind.TIMESTAMP || kind == Kind.INSTANT) text.append(' ');
    if (kind != Kind.DATE) appendTime(moment.toLocalTime());
    if (kind == Kind.INSTANT) text.append('Z');
    return add(kind, text.toString());
  }

  private void appendDate(LocalDate date) {
    if (date.getYear() < 0) text.append('-');
    appendPadded(Math.abs(date.getYear()), 1000).append('-');
    appendPadded(date.getMonthValue(), 10).append('-');
    appendPadded(date.getDayOfMonth(), 10);
  }

  private void appendTime(LocalTime time) {
    appendPadded(time.getHour(), 10).append(':');
    appendPadded(time.getMinute(), 10).append(':');
    appendPadded(time.getSecond(), 10);
    if (time.getNano() == 0) return;
    text.append('.');
    appendPadded(time.getNano(), 100_000_000);
  }

  /** With as many digits as `least` has. */
  private StringBuilder appendPadded(int number, int least) {
    for (; least > Math.max(number, 1); least /= 10) text.append('0');
    return text.append(number);
  }
}
