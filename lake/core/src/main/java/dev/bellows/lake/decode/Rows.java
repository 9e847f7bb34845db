package dev.bellows.lake.decode;

import dev.bellows.lake.IngestException;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into the rows of a table, and gathers the columns that the table lacks for them.
 */
public final class Rows {
  private final Decoding decoding;
  private final Function<Types.StructType, Decoder> factory;
  private final Allowance allowance;
  private final Table table;
  private final Types.StructType stored;
  private final Decoder decoder;
  private Types.StructType wanted;
  private Decoder wider;

  Rows(
      Decoding decoding,
      Function<Types.StructType, Decoder> factory,
      Allowance allowance,
      Table table) {
    this.decoding = decoding;
    this.factory = factory;
    this.allowance = allowance;
    this.table = table;
    stored = table.schema().asStruct();
    decoder = factory.apply(stored);
    wanted = stored;
    wider = decoder;
  }

  /**
   * Null if the record must wait until the table has the {@link #wanted} columns.
   *
   * @throws BadRecord if it is a dead letter
   */
  public @Nullable Row decode(byte @Nullable [] bytes) {
    if (bytes == null) {
      throw BadRecord.because("the record has no value");
    }
    if (bytes.length > decoding.maxBytes()) {
      throw BadRecord.because(
          "past a limit: %d bytes, where %d are allowed"
              .formatted(bytes.length, decoding.maxBytes()));
    }
    try {
      allowance.renew();
      return decoder.decode(bytes);
    } catch (BadRecord e) {
      if (!e.mayFitWiderTable() || decoding.schemaChanges() != Decoding.SchemaChanges.EVOLVE) {
        throw e;
      }
      grow(bytes);
      return null;
    }
  }

  /** The fields of the last row and of the structs in it. */
  public long lastFields() {
    return allowance.spent();
  }

  public Optional<Types.StructType> wanted() {
    return wanted.equals(stored) ? Optional.empty() : Optional.of(wanted);
  }

  /** A record that is bad for another reason too changes nothing. */
  private void grow(byte[] bytes) {
    try {
      Types.StructType grown = Shapes.union(wanted, decoder.shapeOf(bytes));
      Decoder trial = grown.equals(wanted) ? wider : decoderOf(Shapes.schema(grown));
      allowance.renew();
      trial.decode(bytes);
      wanted = grown;
      wider = trial;
    } catch (IllegalArgumentException | ValidationException e) {
      throw BadRecord.because(IngestException.rootMessage(e));
    }
  }

  private Decoder decoderOf(Schema grown) {
    for (PartitionSpec spec : table.specs().values()) {
      for (PartitionField field : spec.fields()) {
        if (grown.findField(field.name()) != null
            && table.schema().findField(field.name()) == null) {
          throw BadRecord.because("this name is that of a partition").within(field.name());
        }
      }
    }
    return factory.apply(grown.asStruct());
  }
}
