package dev.bellows.lake.decode;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.util.IdentityHashMap;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Types;

/** Reads Avro records, each by the schema that it was written with. */
final class AvroDecoder implements Decoder {
  /** Where a record's schema is to be found. */
  interface Schemas {
    Schema of(byte[] bytes);

    /** The bytes before the datum. */
    default int headerBytes() {
      return 0;
    }
  }

  private final Schemas schemas;
  private final Types.StructType columns;
  private final AvroValues values;
  private final IdentityHashMap<Schema, AvroValues.Value> readers = new IdentityHashMap<>();

  AvroDecoder(Schemas schemas, Types.StructType columns, AvroValues values) {
    this.schemas = schemas;
    this.columns = columns;
    this.values = values;
  }

  @Override
  public Row decode(byte[] bytes) {
    AvroValues.Value reader = readers.computeIfAbsent(schemas.of(bytes), this::reader);
    try {
      AvroInput input = new AvroInput(bytes, schemas.headerBytes());
      Row row = (Row) requireNonNull(reader.read(input));
      if (!input.decoder().isEnd()) {
        throw new IOException("more follows the record");
      }
      return row;
    } catch (IOException | AvroRuntimeException e) {
      throw BadRecord.because(
          "not Avro of this schema: "
              + (e instanceof EOFException ? "it ends too soon" : e.toString()));
    }
  }

  @Override
  public Types.StructType shapeOf(byte[] bytes) {
    return AvroShapes.ofRecord(schemas.of(bytes), columns);
  }

  private AvroValues.Value reader(Schema schema) {
    // Refuses what is no record, or holds itself.
    AvroShapes.ofRecord(schema, columns);
    return values.row(schema, columns);
  }
}
