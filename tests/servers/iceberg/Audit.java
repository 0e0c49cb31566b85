import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.*;
import org.apache.iceberg.*;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.NaNUtil;

/** Checks all that the current snapshot says of its data files against what they hold. A scan takes it on trust. */
class Audit {
  private final Table table;
  private final Set<String> faults = new TreeSet<>();

  Audit(Table table) {
    this.table = table;
  }

  Set<String> faults() throws IOException {
    long rows = 0;
    for (ManifestFile manifest : table.currentSnapshot().dataManifests(table.io())) {
      check(manifest.length() == table.io().newInputFile(manifest.path()).getLength(), "the size of a manifest");
      long listed = 0;
      try (ManifestReader<DataFile> files = ManifestFiles.read(manifest, table.io(), table.specs())) {
        for (DataFile file : files) {
          checkSummaries(manifest, file);
          checkFile(file);
          check(file.dataSequenceNumber() >= manifest.minSequenceNumber(), "the least sequence number");
          listed += file.recordCount();
        }
      }
      check(listed == manifest.addedRowsCount() + manifest.existingRowsCount(), "the rows of a manifest");
      rows += listed;
    }
    check(table.currentSnapshot().summary().get("total-records").equals(Long.toString(rows)), "total-records");
    return faults;
  }

  private void checkSummaries(ManifestFile manifest, DataFile file) {
    PartitionSpec spec = table.specs().get(file.specId());
    for (int i = 0; i < spec.fields().size(); ++i) {
      ManifestFile.PartitionFieldSummary summary = manifest.partitions().get(i);
      Object value = file.partition().get(i, Object.class);
      String what = "the summary of " + spec.fields().get(i).name();
      Type type = spec.partitionType().fields().get(i).type();
      if (value == null) check(summary.containsNull(), what);
      else if (NaNUtil.isNaN(value)) check(summary.containsNaN(), what);
      else checkBounds(type, value, summary.lowerBound(), summary.upperBound(), what);
    }
  }

  private void checkFile(DataFile file) throws IOException {
    Schema schema = table.schema();
    PartitionSpec spec = table.specs().get(file.specId());
    InputFile input = table.io().newInputFile(file.location());
    check(input.getLength() == file.fileSizeInBytes(), "the size of a file");
    PartitionKey partition = new PartitionKey(spec, schema);
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, Long> nans = new HashMap<>();
    long rows = 0;
    try (CloseableIterable<Record> records =
        Parquet.read(input)
            .project(schema)
            .createReaderFunc(stored -> GenericParquetReaders.buildReader(schema, stored))
            .build()) {
      for (Record record : records) {
        StructLike row = new InternalRecordWrapper(schema.asStruct()).wrap(record);
        partition.partition(row);
        check(Comparators.forType(spec.partitionType()).compare(partition, file.partition()) == 0,
            "the partition " + file.partition() + ", which should be " + partition);
        for (int id : file.valueCounts().keySet()) checkValue(file, id, row, nulls, nans);
        ++rows;
      }
    }
    check(rows == file.recordCount(), "the rows of a file");
    for (int id : file.valueCounts().keySet()) {
      if (schema.findField(id) == null) continue;
      String column = schema.findColumnName(id);
      check(file.valueCounts().get(id) == rows, "the values of " + column);
      check(file.nullValueCounts().get(id).equals(nulls.getOrDefault(id, 0L)), "the NULLs of " + column);
      check(file.nanValueCounts().getOrDefault(id, 0L).equals(nans.getOrDefault(id, 0L)), "the NaNs of " + column);
    }
  }

  private void checkValue(DataFile file, int id, StructLike row, Map<Integer, Long> nulls, Map<Integer, Long> nans) {
    Accessor<StructLike> column = table.schema().accessorForField(id);
    if (column == null) return;
    Object value = column.get(row);
    String what = "the bounds of " + table.schema().findColumnName(id);
    if (value == null) nulls.merge(id, 1L, Long::sum);
    else if (NaNUtil.isNaN(value)) nans.merge(id, 1L, Long::sum);
    else checkBounds(column.type(), value, file.lowerBounds().get(id), file.upperBounds().get(id), what);
  }

  private void checkBounds(Type type, Object value, ByteBuffer lower, ByteBuffer upper, String what) {
    Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
    check(lower == null || order.compare(Conversions.fromByteBuffer(type, lower), value) <= 0, what);
    check(upper == null || order.compare(Conversions.fromByteBuffer(type, upper), value) >= 0, what);
  }

  private void check(boolean holds, String what) {
    if (!holds) faults.add(what);
  }
}
