package dev.bellows.engine.sql;

/** What queries and the function that knows their deleted rows must agree on. */
public final class DeletionSql {
  /** It takes the key of a split and the position of a row. */
  public static final String FUNCTION = "is_deleted";

  private DeletionSql() {}

  /** The keys of an input's splits are consecutive. */
  static long key(int input, int split) {
    return (long) input << Integer.SIZE | split;
  }

  public static int inputOf(long key) {
    return (int) (key >> Integer.SIZE);
  }

  public static int splitOf(long key) {
    return (int) key;
  }
}
