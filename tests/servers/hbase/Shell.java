import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Reads a command from each line, and runs it with HBase's own client. The answer ends with an empty line.
 *
 * <pre>
 * create TABLE FAMILY,... [KEY...]   afresh; keeps three versions, and starts a region at each key
 * put TABLE CELL...
 * cells TABLE                        the newest version of each cell
 * times TABLE                        the timestamps of those
 * count TABLE                        how many rows
 * split TABLE KEY                    returns once the new regions are open
 * move TABLE                         takes each region to another server
 * disable TABLE
 * </pre>
 *
 * A cell is KEY/FAMILY/QUALIFIER/VALUE. Bytes are ASCII, or escaped as \xFF.
 */
public class Shell {
  public static void main(String[] arguments) throws Exception {
    var settings = HBaseConfiguration.create();
    settings.set("hbase.zookeeper.quorum", arguments[0]);
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; System.out.println()) {
      var words = Arrays.asList(line.split(" "));
      // The server may have been restarted since the last command.
      try (var connection = ConnectionFactory.createConnection(settings);
          var admin = connection.getAdmin();
          var table = connection.getTable(TableName.valueOf(words.get(1)))) {
        run(admin, table, words.get(0), words.subList(2, words.size()));
      }
    }
  }

  static void run(Admin admin, Table table, String command, List<String> words) throws Exception {
    switch (command) {
      case "create" -> create(admin, table.getName(), words.get(0), words.subList(1, words.size()));
      case "put" -> table.put(words.stream().map(Shell::put).toList());
      case "cells" -> cells(table).forEach(cell -> System.out.println(spell(cell)));
      case "times" -> cells(table).forEach(cell -> System.out.println(cell.getTimestamp()));
      case "count" -> System.out.println(count(table));
      case "split" -> split(admin, table.getName(), Bytes.toBytesBinary(words.get(0)));
      case "move" -> move(admin, table.getName());
      case "disable" -> admin.disableTable(table.getName());
      default -> throw new IllegalArgumentException(command);
    }
  }

  static void create(Admin admin, TableName name, String families, List<String> keys) throws Exception {
    String namespace = name.getNamespaceAsString();
    if (!Arrays.asList(admin.listNamespaces()).contains(namespace)) {
      admin.createNamespace(NamespaceDescriptor.create(namespace).build());
    }
    if (admin.tableExists(name)) {
      admin.disableTable(name);
      admin.deleteTable(name);
    }
    var table = TableDescriptorBuilder.newBuilder(name);
    for (String family : families.split(",")) {
      table.setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(family)).setMaxVersions(3).build());
    }
    if (keys.isEmpty()) {
      admin.createTable(table.build());
    } else {
      admin.createTable(table.build(), keys.stream().map(Bytes::toBytesBinary).toArray(byte[][]::new));
    }
  }

  static Put put(String cell) {
    byte[][] parts = Arrays.stream(cell.split("/", -1)).map(Bytes::toBytesBinary).toArray(byte[][]::new);
    return new Put(parts[0]).addColumn(parts[1], parts[2], parts[3]);
  }

  static List<Cell> cells(Table table) throws Exception {
    var cells = new ArrayList<Cell>();
    try (var rows = table.getScanner(new Scan())) {
      rows.forEach(row -> cells.addAll(row.listCells()));
    }
    return cells;
  }

  static long count(Table table) throws Exception {
    long count = 0;
    try (var rows = table.getScanner(new Scan())) {
      while (rows.next() != null) ++count;
    }
    return count;
  }

  static String spell(Cell cell) {
    return String.join("/", spell(CellUtil.cloneRow(cell)), spell(CellUtil.cloneFamily(cell)),
        spell(CellUtil.cloneQualifier(cell)), spell(CellUtil.cloneValue(cell)));
  }

  static String spell(byte[] bytes) {
    return Bytes.toStringBinary(bytes).replace(" ", "\\x20").replace("/", "\\x2F");
  }

  static void split(Admin admin, TableName name, byte[] key) throws Exception {
    for (RegionInfo region : admin.getRegions(name)) {
      if (region.containsRow(key)) admin.splitRegionAsync(region.getRegionName(), key).get();
    }
  }

  static void move(Admin admin, TableName name) throws Exception {
    for (RegionInfo region : admin.getRegions(name)) admin.move(region.getEncodedNameAsBytes());
  }
}
