package dev.bellows.lake.decode;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.function.Function;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;

/** Makes decoders for one pipeline, and keeps what they can share from round to round. */
public final class Decoders {
  private final Decoding decoding;
  private final Allowance allowance = new Allowance();
  private final Function<Types.StructType, Decoder> factory;

  public Decoders(Decoding decoding) {
    this.decoding = decoding;
    AvroValues values = new AvroValues(decoding, allowance);
    if (decoding.format() instanceof Format.RegisteredAvro avro) {
      Registry registry = new Registry(avro.registry());
      factory = columns -> new AvroDecoder(registry, columns, values);
    } else if (decoding.format() instanceof Format.Avro avro) {
      org.apache.avro.Schema schema = avro.parsed();
      factory = columns -> new AvroDecoder(bytes -> schema, columns, values);
    } else {
      ObjectMapper mapper = JsonDecoder.mapper(decoding.maxDepth());
      factory = columns -> new JsonDecoder(mapper, columns, decoding.schemaChanges(), allowance);
    }
  }

  public Rows into(Table table) {
    return new Rows(decoding, factory, allowance, table);
  }
}
