package dev.bellows.translate;

/** Functions of JSON and variants. */
final class JsonFunctions {
  private JsonFunctions() {}

  static void addTo(FunctionEntries table) {}
}
