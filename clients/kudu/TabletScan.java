import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kudu.ColumnSchema;
import org.apache.kudu.client.KuduClient;
import org.apache.kudu.client.KuduException;
import org.apache.kudu.client.KuduPredicate;
import org.apache.kudu.client.KuduScanToken;
import org.apache.kudu.client.KuduScanner;
import org.apache.kudu.client.KuduTable;
import org.apache.kudu.client.PartialRow;
import org.apache.kudu.client.RowResult;
import org.apache.kudu.client.RowResultIterator;

/** The columns that weir wants, and others that are needed here. Kudu takes none twice. */
final class Projection {
  private final List<KuduColumn> wanted;
  private final List<String> names;

  Projection(List<KuduColumn> wanted, List<String> others) {
    this.wanted = wanted;
    this.names = Stream.concat(KuduColumn.namesOf(wanted).stream(), others.stream()).distinct().toList();
  }

  List<String> names() {
    return names;
  }

  int indexOf(KuduColumn column) {
    return names.indexOf(column.stored().getName());
  }

  void read(RowResult row, CellWriter out) {
    for (int i = 0; i < wanted.size(); i++) wanted.get(i).read(row, i, out);
  }
}

/** Reads a tablet in the order of its keys, so that the last key says where to resume. */
final class TabletScan {
  private final KuduTable table;
  private final List<String> key;
  private final Projection projection;
  private final KuduScanner scanner;
  private RowResultIterator rows = RowResultIterator.empty();
  private byte[] lastKey;
  /** Kudu's lower bound is inclusive. */
  private boolean mayRepeatLastKey;

  static void listTablets(KuduClient client, KuduTable table, List<KuduPredicate> tests, CellWriter out) {
    for (KuduScanToken token : tokens(client, table, tests).build()) out.addText(tabletOf(token));
  }

  /** `lastKey` is empty at the start. */
  @SuppressWarnings("deprecation") // The other way to set a bound takes no encoded key.
  TabletScan(KuduClient client, KuduTable table, String tablet, byte[] lastKey, List<KuduColumn> columns,
      List<KuduPredicate> tests) throws IOException {
    this.table = table;
    this.lastKey = lastKey;
    key = table.getSchema().getPrimaryKeyColumns().stream().map(ColumnSchema::getName).toList();
    projection = new Projection(columns, key);
    mayRepeatLastKey = lastKey.length > 0;
    var builder = tokens(client, table, tests).setProjectedColumnNames(projection.names()).setFaultTolerant(true);
    if (mayRepeatLastKey) builder.lowerBoundRaw(lastKey);
    scanner = builder.build().stream()
        .filter(token -> tabletOf(token).equals(tablet))
        .findAny()
        .orElseThrow(() -> Failure.input("the table `%s` no longer has the tablet %s", table.getName(), tablet))
        .intoScanner(client);
  }

  private static KuduScanToken.KuduScanTokenBuilder tokens(
      KuduClient client, KuduTable table, List<KuduPredicate> tests) {
    var builder = client.newScanTokenBuilder(table);
    tests.forEach(builder::addPredicate);
    return builder;
  }

  private static String tabletOf(KuduScanToken token) {
    return new String(token.getTablet().getTabletId(), StandardCharsets.UTF_8);
  }

  /** Writes rows, their count, the last key, and whether more may follow, which it also returns. */
  boolean fetch(int most, CellWriter out) throws KuduException {
    while (!rows.hasNext() && scanner.hasMoreRows()) rows = scanner.nextRows();
    int count = 0;
    RowResult row = null;
    while (count < most && !out.isFull() && rows.hasNext()) {
      row = rows.next();
      boolean repeats = mayRepeatLastKey && Arrays.equals(keyOf(row), lastKey);
      mayRepeatLastKey = false;
      if (repeats) continue;
      projection.read(row, out);
      count++;
    }
    if (row != null) lastKey = keyOf(row);
    boolean more = rows.hasNext() || scanner.hasMoreRows();
    out.addInteger(count).add(Kind.BYTES, lastKey).addBoolean(more);
    return more;
  }

  private byte[] keyOf(RowResult row) {
    PartialRow values = table.getSchema().newPartialRow();
    for (String name : key) values.addObject(name, row.getObject(name));
    return values.encodePrimaryKey();
  }

  void close() throws KuduException {
    scanner.close();
  }
}
