package dev.bellows.lake.decode;

import static java.util.Objects.requireNonNull;

/** Why a record cannot be a row. It has no stack trace, since a topic may hold nothing else. */
public final class BadRecord extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MOST_CHARACTERS = 500;

  private final String field;
  private final String what;
  private final boolean mayFitWiderTable;

  private BadRecord(String field, String what, boolean mayFitWiderTable) {
    super(brief(field.isEmpty() ? what : field + ": " + what), null, false, false);
    this.field = field;
    this.what = what;
    this.mayFitWiderTable = mayFitWiderTable;
  }

  static BadRecord because(String what) {
    return new BadRecord("", what, false);
  }

  /** For a new field, or a value that needs a wider type. */
  static BadRecord misfit(String what) {
    return new BadRecord("", what, true);
  }

  static BadRecord unknownField(String name) {
    return misfit("the table has no such column").within(name);
  }

  BadRecord within(String name) {
    return new BadRecord(
        brief(field.isEmpty() ? name : name + "." + field), what, mayFitWiderTable);
  }

  boolean mayFitWiderTable() {
    return mayFitWiderTable;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }

  private static String brief(String text) {
    return text.length() <= MOST_CHARACTERS ? text : text.substring(0, MOST_CHARACTERS) + "...";
  }
}
