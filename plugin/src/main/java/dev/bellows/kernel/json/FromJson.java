package dev.bellows.kernel.json;

import dev.bellows.columnar.ValueSink;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.json.JsonRecordParser;
import dev.bellows.json.JsonRecordParser.Outcome;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Kernel;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** {@code from_json}. */
public final class FromJson implements Kernel {
  private static final int NONE = -1;

  private final JsonRecordParser parser;
  private final boolean isPermissive;

  /** Where the result has each field that is parsed. Empty for an array or a map. */
  private final int[] fields;

  /** The field for a corrupt record's text. */
  private final int corruptField;

  private final Bytes text = new Bytes();
  private final ValueSink[] columns;
  private @Nullable VectorSink sink;

  public FromJson(JsonToStructs call) {
    JSONOptions options = CallOptions.of(call.options(), call.timeZoneId());
    String mode = options.parseMode().name();
    isPermissive = mode.equals("PERMISSIVE");
    if (!isPermissive && !mode.equals("FAILFAST")) {
      throw new UnsupportedPlanException("from_json in the mode " + mode);
    }
    DataType schema = call.dataType();
    StructField[] all = schema instanceof StructType struct ? struct.fields() : new StructField[0];
    String corrupt = options.columnNameOfCorruptRecord();
    List<String> names = List.of(new StructType(all).fieldNames());
    corruptField = names.indexOf(corrupt);
    if (corruptField != NONE
        && (corruptField != names.lastIndexOf(corrupt)
            || !all[corruptField].dataType().equals(DataTypes.StringType))) {
      throw new UnsupportedPlanException("the field " + corrupt + " for corrupt records");
    }
    fields = IntStream.range(0, all.length).filter(field -> field != corruptField).toArray();
    columns = new ValueSink[fields.length];
    if (corruptField != NONE) {
      schema =
          new StructType(IntStream.of(fields).mapToObj(i -> all[i]).toArray(StructField[]::new));
    }
    parser = JsonRecordParser.ofStrings(schema, options);
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    byte[] record = text.load(arguments[0], row);
    if (text.length() == 0) {
      result.setNull(row);
      return true;
    }
    if (isPermissive && Character.isLetterOrDigit(record[0])) {
      setCorrupt(row, result);
      return true;
    }
    Outcome outcome = parser.read(record, 0, text.length());
    if (outcome == Outcome.DECLINED || (outcome == Outcome.PARTIAL && !isPermissive)) {
      return false;
    }
    VectorSink whole = sinkOf(result);
    if (corruptField == NONE) {
      parser.write(whole, row);
      return true;
    }
    parser.write(columns, row);
    if (outcome == Outcome.PARTIAL) {
      text.writeTo(result.field(corruptField), row);
    } else {
      result.field(corruptField).setNull(row);
    }
    return true;
  }

  /** For text such as N/A or null, which under no option starts an object or an array. */
  private void setCorrupt(int row, CallbackVector result) {
    for (int field : fields) {
      result.field(field).setNull(row);
    }
    if (corruptField != NONE) {
      text.writeTo(result.field(corruptField), row);
    } else if (fields.length == 0) {
      result.setNull(row);
    }
  }

  private VectorSink sinkOf(CallbackVector result) {
    if (sink == null || !sink.fills(result)) {
      sink = new VectorSink(result);
      for (int i = 0; i < fields.length; i++) {
        columns[i] = sink.part(fields[i]);
      }
    }
    return sink;
  }
}
