import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.*;
import org.apache.iceberg.catalog.*;
import org.apache.iceberg.data.*;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.*;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.io.*;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;

/**
 * Does to a table what another engine would. A request is a POST of JSON to /library/VERB, with the `table` and,
 * unless it is the REST server's, its Hadoop `warehouse`. With `s3`, the properties of a client, it can only read.
 */
public class Library extends HttpServlet {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern TERM = Pattern.compile("(\\w+)\\((?:(\\d+), )?(.+)\\)");

  private final Catalog rest;
  private final Configuration hadoop = new Configuration();

  Library(Catalog rest) {
    this.rest = rest;
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
    try {
      Object answer = obey(request.getPathInfo().substring(1), JSON.readTree(request.getInputStream()));
      JSON.writeValue(response.getOutputStream(), answer);
    } catch (Exception failure) {
      response.setStatus(500);
      failure.printStackTrace(response.getWriter());
    }
  }

  private Object obey(String verb, JsonNode request) throws IOException {
    TableIdentifier name = TableIdentifier.parse(request.get("table").asText());
    if (verb.equals("create")) create(catalog(request), name, request);
    Table table = request.has("s3") ? onS3(name, request) : catalog(request).loadTable(name);
    String branch = request.path("branch").asText("main");
    switch (verb) {
      case "create" -> {}
      case "rows" -> {
        return rows(table, branch, filter(request));
      }
      case "files" -> {
        return files(table, filter(request));
      }
      case "metadata" -> {
        return JSON.readTree(TableMetadataParser.toJson(((HasTableOperations) table).operations().current()));
      }
      case "manifests" -> {
        return table.currentSnapshot().allManifests(table.io()).stream().map(ManifestFile::path).toList();
      }
      case "audit" -> {
        return new Audit(table).faults();
      }
      case "append" -> append(table, request.get("row"));
      case "alter" -> alter(table, request);
      case "rewrite-manifests" -> table.rewriteManifests().clusterBy(file -> 0).commit();
      case "expire" -> table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
      case "drop" -> catalog(request).dropTable(name, false);
      default -> throw new IllegalArgumentException(verb);
    }
    return true;
  }

  private Catalog catalog(JsonNode request) {
    return request.has("warehouse") ? new HadoopCatalog(hadoop, request.get("warehouse").asText()) : rest;
  }

  /** Hadoop's own client of S3 is too large to fetch, so the table is opened at the version that its hint names. */
  private Table onS3(TableIdentifier name, JsonNode request) throws IOException {
    FileIO io = CatalogUtil.loadFileIO(ResolvingFileIO.class.getName(), texts(request.get("s3")), hadoop);
    String metadata;
    if (request.has("warehouse")) {
      String folder = request.get("warehouse").asText() + "/" + name.toString().replace('.', '/') + "/metadata/";
      try (InputStream hint = io.newInputFile(folder + "version-hint.text").newStream()) {
        metadata = folder + "v" + new String(hint.readAllBytes()) + ".metadata.json";
      }
    } else {
      metadata = ((HasTableOperations) rest.loadTable(name)).operations().current().metadataFileLocation();
    }
    return new BaseTable(new StaticTableOperations(metadata, io), name.toString());
  }

  private static void create(Catalog catalog, TableIdentifier name, JsonNode request) {
    SupportsNamespaces spaces = (SupportsNamespaces) catalog;
    if (!spaces.namespaceExists(name.namespace())) spaces.createNamespace(name.namespace());
    Schema schema = SchemaParser.fromJson(request.get("schema"));
    PartitionSpec spec = PartitionSpec.unpartitioned();
    if (request.has("spec")) spec = PartitionSpecParser.fromJson(schema, request.get("spec"));
    catalog.createTable(name, schema, spec, texts(request.path("properties")));
  }

  private static void alter(Table table, JsonNode request) {
    texts(request.path("properties")).forEach((key, value) -> table.updateProperties().set(key, value).commit());
    request.path("drop").forEach(column -> table.updateSchema().deleteColumn(column.asText()).commit());
    texts(request.path("rename")).forEach((from, to) -> table.updateSchema().renameColumn(from, to).commit());
    texts(request.path("add"))
        .forEach((column, type) -> table.updateSchema().addColumn(column, Types.fromPrimitiveString(type)).commit());
    texts(request.path("widen"))
        .forEach((column, type) -> table.updateSchema().updateColumn(column, Types.fromPrimitiveString(type)).commit());
    request.path("partition").forEach(term -> table.updateSpec().addField(term(term.asText())).commit());
    for (JsonNode tag : request.path("tag"))
      table.manageSnapshots().createTag(tag.asText(), table.currentSnapshot().snapshotId()).commit();
  }

  /** `identity(column)` or `bucket(4, column)`. */
  private static Term term(String text) {
    Matcher parts = TERM.matcher(text);
    if (!parts.matches()) throw new IllegalArgumentException(text);
    if (parts.group(1).equals("identity")) return Expressions.ref(parts.group(3));
    return Expressions.bucket(parts.group(3), Integer.parseInt(parts.group(2)));
  }

  /** One row of numbers and strings. */
  private static void append(Table table, JsonNode values) throws IOException {
    Record row = GenericRecord.create(table.schema());
    for (Types.NestedField column : table.schema().columns())
      row.setField(column.name(), SingleValueParser.fromJson(column.type(), values.get(column.name())));
    PartitionKey partition = new PartitionKey(table.spec(), table.schema());
    partition.partition(row);
    DataWriter<Record> writer =
        new GenericAppenderFactory(table.schema(), table.spec())
            .newDataWriter(
                OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(), FileFormat.PARQUET, partition);
    try (writer) {
      writer.write(row);
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
  }

  private static List<Object> rows(Table table, String branch, Expression filter) throws IOException {
    List<Object> rows = new ArrayList<>();
    IcebergGenerics.ScanBuilder scan = IcebergGenerics.read(table).where(filter);
    if (!branch.equals("main")) scan.useSnapshot(table.snapshot(branch).snapshotId());
    try (CloseableIterable<Record> records = scan.build()) {
      // Where there are position deletes, the reader adds a column.
      records.forEach(record -> rows.add(((List<?>) plain(record)).subList(0, table.schema().columns().size())));
    }
    return rows;
  }

  /** Those that a scan would have to read. */
  private static List<String> files(Table table, Expression filter) throws IOException {
    List<String> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().filter(filter).planFiles()) {
      tasks.forEach(task -> files.add(task.file().location()));
    }
    return files;
  }

  private static Expression filter(JsonNode request) {
    if (!request.has("filter")) return Expressions.alwaysTrue();
    return ExpressionParser.fromJson(request.get("filter").toString());
  }

  /** Structs become lists, and maps lists of pairs. What JSON lacks becomes Java's text, and bytes hexadecimal. */
  private static Object plain(Object value) {
    if (value == null || value instanceof Boolean || value instanceof Integer || value instanceof Long) return value;
    if (value instanceof BigDecimal decimal) return decimal.toPlainString();
    if (value instanceof ByteBuffer bytes) return plain(ByteBuffers.toByteArray(bytes));
    if (value instanceof byte[] bytes) return HexFormat.of().formatHex(bytes);
    List<Object> parts = new ArrayList<>();
    if (value instanceof Record record) {
      for (int i = 0; i < record.size(); ++i) parts.add(plain(record.get(i)));
    } else if (value instanceof List<?> list) {
      list.forEach(element -> parts.add(plain(element)));
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((key, mapped) -> parts.add(Arrays.asList(plain(key), plain(mapped))));
    } else {
      return value.toString();
    }
    return parts;
  }

  private static Map<String, String> texts(JsonNode object) {
    Map<String, String> texts = new LinkedHashMap<>();
    object.properties().forEach(entry -> texts.put(entry.getKey(), entry.getValue().asText()));
    return texts;
  }
}
