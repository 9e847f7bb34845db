package dev.bellows.lake.decode;

/** Counts the fields of one record's structs, since even an empty object has room for them all. */
final class Allowance {
  private static final long MOST_FIELDS = 4_000_000;

  private long fields;

  void renew() {
    fields = 0;
  }

  void spend(int more) {
    fields += more;
    if (fields > MOST_FIELDS) {
      throw BadRecord.because("past a limit: its objects have room for over 4 million fields");
    }
  }

  long spent() {
    return fields;
  }
}
