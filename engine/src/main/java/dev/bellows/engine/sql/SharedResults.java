package dev.bellows.engine.sql;

import com.google.protobuf.ByteString;
import dev.bellows.engine.plan.ValueType;
import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Computes an aggregate or a shared relation once however often a plan holds it, as Spark does by
 * reusing its shuffle. The result goes into a temporary table, whose true size then guides the
 * joins that read it.
 */
final class SharedResults {
  private final Set<ByteString> toStore;
  private final Map<ByteString, Select> written = new HashMap<>();
  private final Set<ByteString> repeated = new HashSet<>();
  private final List<String> steps = new ArrayList<>();

  /** Takes what an earlier writing of the same plan found to be {@link #repeated}. */
  SharedResults(Set<ByteString> toStore) {
    this.toStore = toStore;
  }

  /** Unless these were known from the start, the SQL is wrong and must be written again. */
  Set<ByteString> repeated() {
    return repeated;
  }

  List<String> steps() {
    return List.copyOf(steps);
  }

  Select once(Rel rel, Function<Rel, Select> spell, Function<ValueType, Sql> newColumn) {
    if (!rel.hasExchange() && !isGrouped(rel)) {
      return spell.apply(rel);
    }
    ByteString identity = rel.toByteString();
    Select select = written.get(identity);
    if (select != null) {
      repeated.add(identity);
    } else {
      select = spell.apply(rel);
      if (toStore.contains(identity)) {
        select = store(renamed(select, newColumn));
      }
      written.put(identity, select);
    }
    return toStore.contains(identity) ? renamed(select, newColumn) : select;
  }

  private Select store(Select select) {
    String table = "shared" + steps.size();
    steps.add("CREATE TEMPORARY TABLE " + table + " AS FROM " + select.from());
    return new Select(table, select.columns(), List.of(), select.rows());
  }

  /** Leaves out the columns that are not in use, and gives the others names of their own. */
  private static Select renamed(Select select, Function<ValueType, Sql> newColumn) {
    List<String> items = new ArrayList<>();
    List<Sql> columns = new ArrayList<>();
    for (Sql column : select.columns()) {
      Sql name = newColumn.apply(column.type());
      columns.add(name);
      items.add(column + " AS " + name);
    }
    String from = "(" + SqlWriter.selectList(items) + " FROM " + select.from() + ")";
    return new Select(from, columns, List.of(), select.rows());
  }

  private static boolean isGrouped(Rel rel) {
    Rel below = rel;
    while (below.hasFilter() || below.hasProject()) {
      below = below.hasFilter() ? below.getFilter().getInput() : below.getProject().getInput();
    }
    return below.hasAggregate();
  }
}
