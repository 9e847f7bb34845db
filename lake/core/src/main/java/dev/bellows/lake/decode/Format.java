package dev.bellows.lake.decode;

import dev.bellows.lake.IngestException;
import dev.bellows.lake.pipeline.Options;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import org.apache.avro.AvroRuntimeException;
import org.apache.iceberg.types.Types;

/** What the bytes of a record are. */
public sealed interface Format extends Serializable {
  /** The columns that every record has, with the declared types where there are any. */
  default Types.StructType knownColumns(Types.StructType declared) {
    return declared;
  }

  record Json() implements Format {}

  /** A zero byte, the id of a schema in four bytes, and a datum. */
  record RegisteredAvro(Options registry) implements Format {}

  /** A bare datum. */
  record Avro(String schema) implements Format {
    public static Avro read(Path file) {
      try {
        Avro format = new Avro(parser().parse(file.toFile()).toString());
        Shapes.schema(format.knownColumns(Types.StructType.of()));
        return format;
      } catch (IOException | AvroRuntimeException | BadRecord e) {
        throw new IllegalArgumentException(
            "cannot use " + file + ": " + IngestException.rootMessage(e), e);
      }
    }

    org.apache.avro.Schema parsed() {
      return parser().parse(schema);
    }

    /** Defaults play no part in reading a record by its own schema, and many are invalid. */
    static org.apache.avro.Schema.Parser parser() {
      return new org.apache.avro.Schema.Parser().setValidateDefaults(false);
    }

    @Override
    public Types.StructType knownColumns(Types.StructType declared) {
      return AvroShapes.ofRecord(parsed(), declared);
    }
  }
}
