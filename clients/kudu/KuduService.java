import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kudu.ColumnSchema;
import org.apache.kudu.Schema;
import org.apache.kudu.client.CreateTableOptions;
import org.apache.kudu.client.KuduClient;
import org.apache.kudu.client.KuduException;
import org.apache.kudu.client.KuduPredicate;
import org.apache.kudu.client.KuduScanner;
import org.apache.kudu.client.KuduSession;
import org.apache.kudu.client.KuduTable;
import org.apache.kudu.client.Operation;
import org.apache.kudu.client.OperationResponse;
import org.apache.kudu.client.RowResult;
import org.apache.kudu.client.SessionConfiguration;
import org.apache.kudu.client.Status;

/** One table, through Kudu's own client. table.cpp, the sink and the scan make the requests. */
final class KuduService implements Service {
  /** A server hangs up on a message of over 50 MB, and the client then tries it again until it times out. */
  private static final int FLUSH_BYTES = 8 << 20;

  private KuduClient client;
  private KuduTable table;
  private List<KuduColumn> columns;
  private List<KuduColumn> key;
  /** By tablet. With event time, several are read in turns. */
  private final Map<String, TabletScan> scans = new HashMap<>();

  public static void main(String[] arguments) throws IOException {
    Bridge.serve(KuduService::new);
  }

  @Override
  public void answer(String verb, CellReader request, CellWriter answer) throws Exception {
    switch (verb) {
      case "open" -> open(request);
      case "write" -> write(request);
      case "find" -> find(request, answer);
      case "tablets" -> TabletScan.listTablets(client, table, readTests(request), answer);
      case "scan" -> scan(request);
      case "fetch" -> fetch(request.next().text(), request.nextInt(), answer);
      default -> throw new IllegalArgumentException(verb);
    }
  }

  private void open(CellReader request) throws KuduException {
    var builder = new KuduClient.KuduClientBuilder(request.next().text());
    long timeout = request.next().integer();
    client = builder.defaultOperationTimeoutMs(timeout).defaultAdminOperationTimeoutMs(timeout).workerCount(2).build();
    String name = request.next().text();
    var layout = new CreateTableOptions().setNumReplicas(request.nextInt());
    int buckets = request.nextInt();
    layout.addHashPartitions(request.nextList().stream().map(Cell::text).toList(), buckets);
    var declared = new ArrayList<DeclaredColumn>();
    while (request.hasNext()) declared.add(DeclaredColumn.read(request));

    if (!client.tableExists(name)) create(name, declared, layout);
    table = client.openTable(name);
    columns = declared.stream().map(column -> KuduColumn.of(column, table.getSchema())).toList();
    key = columns.stream().filter(column -> column.declared().isKey()).toList();
    List<String> stored = table.getSchema().getPrimaryKeyColumns().stream().map(ColumnSchema::getName).toList();
    if (!key.isEmpty() && !Set.copyOf(stored).equals(Set.copyOf(KuduColumn.namesOf(key)))) {
      throw Failure.input("the primary key must be that of the table `%s`: (%s)", name, String.join(", ", stored));
    }
  }

  private void create(String name, List<DeclaredColumn> declared, CreateTableOptions layout) throws KuduException {
    var schema = new ArrayList<ColumnSchema>();
    declared.stream().filter(DeclaredColumn::isKey).forEach(column -> schema.add(column.schema()));
    if (schema.isEmpty()) throw Failure.input("there is no table `%s`; declare a primary key to create it", name);
    declared.stream().filter(column -> !column.isKey()).forEach(column -> schema.add(column.schema()));
    try {
      client.createTable(name, new Schema(schema), layout);
    } catch (KuduException refusal) {
      // Another partition may have come first.
      if (!refusal.getStatus().isAlreadyPresent()) throw refusal;
    }
  }

  /** Each change is whether its row stays, and then that row or only its key. */
  private void write(CellReader request) throws KuduException {
    while (request.hasNext()) writeSome(request);
  }

  private void writeSome(CellReader request) throws KuduException {
    KuduSession session = client.newSession();
    session.setFlushMode(SessionConfiguration.FlushMode.MANUAL_FLUSH);
    session.setMutationBufferSpace(Integer.MAX_VALUE);
    for (int start = request.position(); request.hasNext() && request.position() - start < FLUSH_BYTES; ) {
      boolean stays = request.next().isTrue();
      Operation operation = stays ? table.newUpsert() : table.newDelete();
      for (KuduColumn column : stays ? columns : key) column.write(operation.getRow(), request.next());
      session.apply(operation);
    }
    for (OperationResponse response : session.close()) {
      if (!response.hasRowError()) continue;
      Status status = response.getRowError().getErrorStatus();
      // A row that came and went within one flush was never written.
      boolean deletes = response.getRowError().getOperation() instanceof org.apache.kudu.client.Delete;
      if (!(deletes && status.isNotFound())) throw failure(status, status.toString());
    }
  }

  /** Gives each row after the position of the key that found it. Kudu may give more: every mix of the values. */
  private void find(CellReader request, CellWriter answer) throws KuduException {
    List<KuduColumn> by = readColumns(request);
    List<KuduColumn> wanted = readColumns(request);
    var positions = new HashMap<List<Object>, List<Integer>>();
    var keys = new ArrayList<Object[]>();
    for (int position = 0; request.hasNext(); position++) {
      Object[] values = by.stream().map(column -> column.valueOf(request.next())).toArray();
      if (Arrays.asList(values).contains(null)) continue;
      keys.add(values);
      positions.computeIfAbsent(comparable(values), absent -> new ArrayList<>(1)).add(position);
    }
    if (keys.isEmpty()) return;

    var builder = client.newScannerBuilder(table);
    for (int i = 0; i < by.size(); i++) {
      var values = new ArrayList<>();
      for (Object[] sought : keys) values.add(sought[i]);
      builder.addPredicate(KuduPredicate.newInListPredicate(by.get(i).stored(), values));
    }
    var projection = new Projection(wanted, KuduColumn.namesOf(by));
    KuduScanner scanner = builder.setProjectedColumnNames(projection.names()).build();
    while (scanner.hasMoreRows()) {
      for (RowResult row : scanner.nextRows()) {
        Object[] values = by.stream().map(column -> column.valueIn(row, projection.indexOf(column))).toArray();
        for (int position : positions.getOrDefault(comparable(values), List.of())) {
          projection.read(row, answer.addInteger(position));
        }
      }
    }
  }

  private static List<Object> comparable(Object[] values) {
    return Arrays.stream(values).map(value -> value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value).toList();
  }

  private void scan(CellReader request) throws IOException {
    String tablet = request.next().text();
    byte[] lastKey = request.next().bytes();
    scans.put(tablet, new TabletScan(client, table, tablet, lastKey, readColumns(request), readTests(request)));
  }

  private void fetch(String tablet, int most, CellWriter answer) throws KuduException {
    if (!scans.get(tablet).fetch(most, answer)) scans.remove(tablet);
  }

  private List<KuduColumn> readColumns(CellReader request) {
    return request.nextList().stream().map(cell -> columns.get((int) cell.integer())).toList();
  }

  private List<KuduPredicate> readTests(CellReader request) {
    return request.rows(3).stream()
        .map(test -> columns.get((int) test[0].integer()).compare(test[1].text(), test[2]))
        .filter(Objects::nonNull)
        .toList();
  }

  @Override
  public Failure explain(Throwable thrown) {
    if (thrown instanceof KuduException refusal) return failure(refusal.getStatus(), refusal.getMessage());
    return Failure.input("%s", thrown);
  }

  private static Failure failure(Status status, String message) {
    boolean lasts = status.isInvalidArgument() || status.isNotFound() || status.isNotAuthorized()
        || status.isNotSupported() || status.isConfigurationError();
    // A time-out goes on to list every attempt.
    String brief = message.replaceFirst("(?s),? Trace(s:| Summary).*", "");
    return new Failure(lasts ? FrameKind.BAD_INPUT : FrameKind.BAD_ENVIRONMENT, brief);
  }

  @Override
  public void abandon(Thread answering) {
    answering.interrupt();
  }

  @Override
  public void close() throws KuduException {
    try (KuduClient closing = client) {
      for (TabletScan scan : scans.values()) scan.close();
    }
  }
}
