package dev.bellows.lake.decode;

import dev.bellows.lake.schema.ColumnRole;
import dev.bellows.lake.schema.Names;
import dev.bellows.lake.schema.OwnColumns;
import dev.bellows.lake.schema.Shapes;
import dev.bellows.pages.json.FieldLookup;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A struct, or the table's row. It finds its fields by name, in any case. */
final class StructColumn extends Column {
  static final int ABSENT = -1;

  final String[] names;
  final Column[] columns;
  final boolean ignoresNew;
  final FieldLookup lookup;

  private final List<Types.NestedField> fields;
  private final Map<String, Integer> positions = new HashMap<>();
  private final int[] needingValues;

  StructColumn(
      Types.StructType struct, @Nullable Type declared, boolean ignoresNew, boolean isRow) {
    super(struct);
    this.ignoresNew = ignoresNew;
    fields = struct.fields();
    names = fields.stream().map(Types.NestedField::name).toArray(String[]::new);
    columns =
        fields.stream()
            .map(
                field ->
                    Column.of(
                        ColumnRole.shapeOf(field), Shapes.find(declared, field.name()), ignoresNew))
            .toArray(Column[]::new);
    int[] ofRecords =
        IntStream.range(0, names.length)
            .filter(
                i -> ColumnRole.isData(fields.get(i)) && !(isRow && OwnColumns.isKafkas(names[i])))
            .toArray();
    for (int position : ofRecords) {
      positions.put(names[position], position);
      positions.putIfAbsent(Names.folded(names[position]), position);
    }
    lookup = new FieldLookup(names.length, this::positionOf);
    needingValues =
        IntStream.of(ofRecords)
            .filter(i -> fields.get(i).isRequired() || fields.get(i).writeDefault() != null)
            .toArray();
  }

  int positionOf(String name) {
    Integer exact = positions.get(name);
    return exact != null ? exact : positions.getOrDefault(Names.folded(name), ABSENT);
  }

  Row newRow(Misfits misfits) {
    misfits.spend(names.length);
    Row row = new Row(names.length);
    for (int position : needingValues) {
      row.set(position, fields.get(position).writeDefault());
    }
    return row;
  }

  Row complete(Row row) {
    for (int position : needingValues) {
      if (row.get(position) == null && fields.get(position).isRequired()) {
        throw BadRecord.because(
            "the table requires a value of the type %s for %s"
                .formatted(fields.get(position).type(), names[position]));
      }
    }
    return row;
  }

  /** Takes the value of a field that has no column. */
  void lack(String name, @Nullable Object value, Misfits misfits) {
    if (value != null && !ignoresNew) {
      report(Values.isEmpty(value) ? Misfits.Kind.SLIGHT : Misfits.Kind.NEW, name, value, misfits);
    }
  }

  @Override
  @Nullable Object fit(Object value, Misfits misfits) {
    if (value instanceof Values.Branch branch) {
      return fit(branch, misfits);
    }
    return value instanceof Values.Fields given ? fit(given, misfits) : refuse(value, misfits);
  }

  Row fit(Values.Fields given, Misfits misfits) {
    List<Values.Field> all = given.all();
    int[] places = new int[all.size()];
    Arrays.setAll(places, i -> positionOf(all.get(i).name()));
    // Of two names that differ in case, the column takes the one that is spelled as its own.
    int[] takers = new int[names.length];
    Arrays.fill(takers, ABSENT);
    for (int i = 0; i < places.length; i++) {
      int place = places[i];
      if (place != ABSENT
          && (takers[place] == ABSENT
              || (all.get(i).name().equals(names[place])
                  && !all.get(takers[place]).name().equals(names[place])))) {
        takers[place] = i;
      }
    }
    Row row = newRow(misfits);
    for (int i = 0; i < places.length; i++) {
      String name = all.get(i).name();
      Object value = all.get(i).value();
      int place = places[i];
      if (place == ABSENT) {
        lack(name, value, misfits);
      } else if (takers[place] == i) {
        int since = misfits.count();
        row.set(place, value == null ? null : columns[place].fit(value, misfits));
        misfits.inField(since, names[place]);
      } else if (value != null && !value.equals(all.get(takers[place]).value())) {
        report(
            name.equals(names[place]) ? Misfits.Kind.REPEATED : Misfits.Kind.TWIN,
            name,
            value,
            misfits);
      }
    }
    return complete(row);
  }

  /** Also fills the columns that a record's fields had before it was one choice of several. */
  private Row fit(Values.Branch branch, Misfits misfits) {
    Values.Fields given = new Values.Fields();
    if (branch.value() instanceof Values.Fields members) {
      for (Values.Field member : members.all()) {
        if (positionOf(member.name()) != ABSENT
            && !branch.choices().contains(Names.folded(member.name()))) {
          given.add(member.name(), member.value());
        }
      }
    }
    if (given.all().isEmpty() || positionOf(branch.name()) != ABSENT) {
      given.add(branch.name(), branch.value());
    } else if (!ignoresNew) {
      report(Misfits.Kind.SLIGHT, branch.name(), branch.value(), misfits);
    }
    return fit(given, misfits);
  }

  static void report(Misfits.Kind kind, String name, Object value, Misfits misfits) {
    int since = misfits.count();
    misfits.add(kind, value, null);
    misfits.inField(since, name);
  }
}
