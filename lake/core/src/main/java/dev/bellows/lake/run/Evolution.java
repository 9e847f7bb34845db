package dev.bellows.lake.run;

import dev.bellows.lake.decode.Shapes;
import dev.bellows.lake.table.Tables;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives the table the columns that workers asked for. */
final class Evolution {
  private static final Logger LOG = LoggerFactory.getLogger(Evolution.class);

  private Evolution() {}

  static boolean isWanted(Written part) {
    return part.wanted() != null;
  }

  static void apply(Table table, List<Written> parts) {
    List<Types.StructType> wishes =
        parts.stream().flatMap(part -> Stream.ofNullable(part.wanted())).toList();
    if (wishes.isEmpty()) {
      return;
    }
    Types.StructType wanted = wishes.get(0);
    for (Types.StructType wish : wishes) {
      try {
        wanted = Shapes.schema(Shapes.union(wanted, wish)).asStruct();
      } catch (IllegalArgumentException | ValidationException e) {
        // Its records meet the new columns in the next round, and become dead letters if need be.
        LOG.debug("Two workers' new columns do not go together", e);
      }
    }
    table.refresh();
    Tables.extend(table, wanted);
    LOG.info(
        "The table now has the columns {}.",
        table.schema().columns().stream()
            .map(Types.NestedField::name)
            .collect(Collectors.joining(", ")));
  }
}
