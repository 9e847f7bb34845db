package dev.bellows.programs;

/** Types of any width or precision that steps treat alike. */
enum ColumnType {
  INTEGER,
  DECIMAL,
  DOUBLE,
  STRING,
  BOOLEAN
}
