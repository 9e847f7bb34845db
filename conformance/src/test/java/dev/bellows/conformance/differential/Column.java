package dev.bellows.conformance.differential;

/** Its name is unique within a query. */
record Column(String name, Kind kind) {
  @Override
  public String toString() {
    return name;
  }
}
