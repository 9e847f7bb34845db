package dev.bellows.lake.decode;

import dev.bellows.lake.schema.Shapes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The values of one record that no column holds exactly. A misfit learns its path on the way out of
 * each struct, list and map, so values that fit pay nothing for it.
 */
final class Misfits {
  /** Even an empty object has room for all the fields of its struct. */
  private static final long MOST_FIELDS = 4_000_000;

  private static final long MOST_PATH_CHARACTERS = 16 << 20;
  private static final int FIELDS_PER_MISFIT = 8;

  enum Kind {
    /** Of a field that the table lacks. */
    NEW(true, true),
    /** A wider type would hold it. */
    WIDER(true, true),
    WRONG(false, true),
    /** Another value has taken its column. */
    REPEATED(false, true),
    /** Its name differs only in case from another that has taken the column. */
    TWIN(false, true),
    /** Its column holds the nearest value. */
    INEXACT(false, false),
    /** Of a field that the table lacks, but no cause to reject a record. */
    SLIGHT(true, false);

    private final boolean asksForChange;
    private final boolean isRejected;

    Kind(boolean asksForChange, boolean isRejected) {
      this.asksForChange = asksForChange;
      this.isRejected = isRejected;
    }
  }

  /** One step of a path, with those after it. The name is a String, or the Integer of an item. */
  private record Step(Type.TypeID container, Object name, @Nullable Step inner) {}

  private static final class Misfit {
    final Kind kind;
    final Object value;
    final @Nullable Type column;
    @Nullable Step path;

    Misfit(Kind kind, Object value, @Nullable Type column) {
      this.kind = kind;
      this.value = value;
      this.column = column;
    }
  }

  private final List<Misfit> found = new ArrayList<>();
  private int count;
  private long fields;

  void clear() {
    if (count > 0) {
      found.clear();
      count = 0;
    }
    fields = 0;
  }

  int count() {
    return count;
  }

  /** Counts the room that the record takes on the heap, in fields. */
  void spend(int more) {
    fields += more;
    if (fields > MOST_FIELDS) {
      throw BadRecord.because("past a limit: its objects have room for over 4 million fields");
    }
  }

  long spent() {
    return fields;
  }

  void add(Kind kind, Object value, @Nullable Type column) {
    spend(FIELDS_PER_MISFIT);
    found.add(new Misfit(kind, value, column));
    count++;
  }

  /** Says that the misfits since there were so many are in this field of a struct. */
  void inField(int since, String name) {
    within(since, Type.TypeID.STRUCT, name);
  }

  void inItem(int since, int index) {
    if (since < count) {
      within(since, Type.TypeID.LIST, index);
    }
  }

  void inEntry(int since, String key) {
    within(since, Type.TypeID.MAP, key);
  }

  private void within(int since, Type.TypeID container, Object name) {
    for (int i = since; i < count; i++) {
      Misfit misfit = found.get(i);
      misfit.path = new Step(container, name, misfit.path);
      spend(1);
    }
  }

  /** For {@code schema-changes: reject}. */
  void reject() {
    for (Misfit misfit : found) {
      if (misfit.kind.isRejected) {
        String what =
            switch (misfit.kind) {
              case NEW -> "the table has no such column";
              case REPEATED, TWIN -> "the field is given twice";
              default ->
                  "expected %s, found '%s'"
                      .formatted(describe(misfit.column), Values.json(misfit.value));
            };
        throw BadRecord.because(path("", misfit) + ": " + what);
      }
    }
  }

  private static String describe(@Nullable Type type) {
    return type instanceof Types.StructType ? "an object" : String.valueOf(type);
  }

  /** The shape that would hold those that a change of the table can help. */
  Types.StructType shape() {
    List<Type> shapes = new ArrayList<>(List.of(Types.StructType.of()));
    for (Misfit misfit : found) {
      if (misfit.kind.asksForChange) {
        Type column = misfit.column;
        shapes.add(
            wrap(
                misfit.path,
                column != null && Shapes.isNumber(column)
                    ? Inference.ofWiderNumber(Values.plain(misfit.value), column)
                    : Inference.of(misfit.value)));
      }
    }
    return Shapes.mergeAll(shapes).asStructType();
  }

  private static Type wrap(@Nullable Step step, Type leaf) {
    if (step == null) {
      return leaf;
    }
    Type inner = wrap(step.inner(), leaf);
    return switch (step.container()) {
      case LIST -> Shapes.list(inner);
      case MAP -> Shapes.map(inner);
      default -> Types.StructType.of(Shapes.field(step.name().toString(), inner));
    };
  }

  /** Adds each as JSON, under its path from this one. A path's second value ends in #2. */
  void rescue(String base, Map<String, String> rescued) {
    long characters = 0;
    String last = "";
    int number = 1;
    for (Misfit misfit : found) {
      String path = path(base, misfit);
      characters += path.length();
      if (characters > MOST_PATH_CHARACTERS) {
        throw BadRecord.because("past a limit: the paths of its misfit fields take over 16 MB");
      }
      // A long run of one path goes on from the last number.
      number = path.equals(last) ? number + 1 : misfit.kind == Kind.REPEATED ? 2 : 1;
      String json = Values.json(misfit.value);
      while (rescued.putIfAbsent(number == 1 ? path : path + "#" + number, json) != null) {
        spend(1);
        number++;
      }
      last = path;
    }
    spend((int) (characters / FIELDS_PER_MISFIT));
  }

  private static String path(String base, Misfit misfit) {
    String path = base;
    for (Step step = misfit.path; step != null; step = step.inner()) {
      path =
          step.name() instanceof Integer index
              ? Paths.item(path, index)
              : Paths.field(path, step.name().toString());
    }
    return path;
  }
}
