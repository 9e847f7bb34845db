package dev.bellows.insight.qualify;

/** What a part of an application's time goes to. Only the first gets shorter with Bellows. */
public enum Bound {
  SQL("sql", "SQL that Bellows runs"),
  IO("io", "I/O"),
  RDD("rdd", "RDD code"),
  PYTHON("python", "Python"),
  UNSUPPORTED("unsupported", "SQL that stays on Spark"),
  DRIVER("driver", "the driver");

  private final String key;
  private final String title;

  Bound(String key, String title) {
    this.key = key;
    this.title = title;
  }

  /** Its lasting name in JSON and CSV. */
  public String key() {
    return key;
  }

  public String title() {
    return title;
  }
}
